"""Name a value in terms that a function's caller knows."""

import re
from functools import lru_cache

from docshift.analysis.english.bindings import Binding, Bindings
from docshift.analysis.english.expressions import Expression, read
from docshift.analysis.english.phrases import is_plural, listed
from docshift.analysis.names import self_names
from docshift.analysis.words import words
from docshift.syntax.language import Language
from docshift.syntax.nodes import field_text, parts, text
from docshift.syntax.symbols import Param, Symbol

_LOOKUP = re.compile(r"(get|find|fetch|lookup|look up|query|first|search|select|retrieve|one)\b")
_QUALIFIERS = ("db", "existing", "found", "maybe", "optional", "opt", "the", "my", "model")
_VAGUE = re.compile(
    r".{0,2}|res|ret|rv|tmp|obj|val|cur|idx|pos|err|out|data|results?|values?|old|new|first|last"
    r"|next|prev|current|count|total|index|exists|\w+ed|(is|has|can|should|num) .*|resp\w*"
    r"|(.* )?match"
    r"|.* (index|count|size|length|pos|position|offset|width|height)"
)
_PLUMBING = ("session", "db", "ctx", "context", "tx", "conn")
_LENGTHS = ("len", "length", "size", "count", "strlen")
_PARTS = re.compile(
    r"[_#]+(buffer|cache|capacity|client|connection|file|heap|parent|pool|queue|session|size|socket"
    r"|stack|state|stream|thread)"
)
_GETTER = re.compile(r"[gG]et[A-Z_]\w*|parent\w*|name|type|[kK]ind|value|lower|to(Lower|Upper)Case")
_FIELDS = ("field_declaration", "public_field_definition", "property_declaration")

_bindings_of = lru_cache(maxsize=4)(Bindings)


class Terms:
    """The vocabulary of one function: its parameters, its fields and what it looks up."""

    def __init__(self, language: Language, symbol: Symbol) -> None:
        self.language = language
        self._symbol = symbol
        self._bindings = _bindings_of(symbol.node)
        self._params = {p.name.lstrip("$"): p for top in symbol.params for p in _leaves(top)}
        self._selves = self_names(symbol)

    def is_self(self, value: Expression | None) -> bool:
        return value is not None and value.kind == "name" and value.name in self._selves

    def is_module(self, value: Expression) -> bool:
        """Whether a receiver is a module or a class, such as `os.path`, `strings` or `Objects`."""
        if value.node.type == "predefined_type":
            return True
        root = value.of if value.kind == "member" and value.of else value
        if not self._is_free(root) or root.name.startswith(("@", "_")) or root.name.isupper():
            return False
        return root.name[:1].isupper() or not self.language.scoping.members_in_scope

    def param(self, value: Expression) -> Param | None:
        return self._params.get(value.name.lstrip("$")) if value.kind == "name" else None

    def binding(self, value: Expression) -> Binding | None:
        return self._bindings.reaching(value.node) if value.kind == "name" else None

    def followed(self, value: Expression) -> Expression:
        """Replace a local variable with the expression that was assigned to it."""
        for _ in range(3):
            binding = self.binding(value)
            if not binding or not binding.value or binding.place is not None or self.param(value):
                break
            value = read(binding.value)
            if binding.key:
                return Expression("member", binding.key, binding.node, value)
        return value

    def source(self, value: Expression) -> Expression | None:
        """Give the call whose result, or one of whose results, a value is."""
        if self.param(value):
            return None
        binding = self.binding(value)
        found = read(binding.value) if binding and binding.value and not binding.key else value
        return found if found.kind == "call" or (found.of and found.name == "first") else None

    def noun(self, value: Expression | None) -> str:
        """Give a noun phrase. No value stands for the receiver of a call that names none."""
        if value is None or self.is_self(value):
            owner = " ".join(words(self._symbol.owner))
            is_plain = re.fullmatch(r"\w{3,}", owner) and not is_plural(owner)
            return f"the {owner}" if is_plain else "this instance"
        if (thing := self.looked_up(value)) and not is_plural(thing):
            return f"the {thing}"
        if value.kind in ("null", "boolean", "number"):
            return value.name
        if value.kind == "string":
            return f"`{value.name}`"
        value = self.followed(value)
        if self._bindings.may_have_changed(value.node):
            return ""
        if measured := self.measured(value):
            whole, measure = self.path(measured) and self.noun(measured), value.name.lower()
            return whole and f"the {'length' if 'len' in measure else measure} of {whole}"
        if path := self.path(value):
            return _shown(path)
        name, thing = _property(value), self.looked_up(value.of) if value.of else ""
        is_member = name and thing and not name.startswith("_") and not is_plural(thing)
        return f"the {thing}'s `{name}`" if is_member else ""

    def choices(self, value: Expression) -> str:
        """Give "`a` or `b`" for a short list."""
        nouns = [self.noun(each) for each in value.operands]
        return listed(nouns, "or") if all(nouns) and len(nouns) <= 4 else ""

    def measured(self, value: Expression) -> Expression | None:
        """Give `items` for `len(items)`, `items.length` or `items.size()`."""
        if value.kind not in ("call", "member") or value.name.lower() not in _LENGTHS:
            return None
        if value.of is None:
            return value.operands[0] if len(value.operands) == 1 else None
        is_field = value.kind == "member" and (self.is_self(value.of) or value.name == "count")
        return None if value.operands or is_field else value.of

    def path(self, value: Expression, depth: int = 0) -> str:
        """Give the code of a parameter, field or constant, or of a member of one."""
        written, value = value, self.followed(value)
        if depth and value.kind in ("number", "string"):
            return value.name * (value is written)
        if depth > 2 or self.is_self(value) or self._bindings.may_have_changed(value.node):
            return ""
        if value.kind == "name":
            if self.param(value):
                return value.name
            is_known = value.name.lstrip("_")[:1].isupper() or value.name.startswith("@")
            is_field = self.language.scoping.members_in_scope and self._symbol.owner
            return value.name.lstrip("@") * bool(self._is_free(value) and (is_known or is_field))
        inner = [self.path(each, depth + 1) for each in value.operands]
        if value.kind == "operator":
            is_sum = value.name in ("+", "-", "*", "/", "%") and len(inner) == 2 and not depth
            return f" {value.name} ".join(inner) if is_sum and all(inner) else ""
        if value.of is None or not all(inner):
            return ""
        if value.kind == "member" and self.is_self(value.of):
            return text(value.node) if value.name in self._params else value.name
        whole = self.path(value.of, depth + 1) or value.of.name * self._is_constant(value)
        if value.kind == "index":
            return whole and f"{whole}[{inner[0]}]"
        if value.kind == "call":
            takes_key = value.name == "get" and [e.kind for e in value.operands] == ["string"]
            is_getter = takes_key or (not inner and _GETTER.fullmatch(value.name))
            return f"{whole}.{value.name}({''.join(inner)})" if whole and is_getter else ""
        return whole and f"{whole}.{value.name}"

    def _is_constant(self, member: Expression) -> bool:
        """Whether a member is one of a module or of a global, such as `http.MethodGet`."""
        return member.kind == "member" and member.of is not None and self._is_free(member.of)

    def looked_up(self, value: Expression) -> str:
        """Give "user" for a local variable such as `db_user` that holds a lookup's result."""
        call = self.source(value)
        if value.kind != "name" or self.param(value) or not call or not is_lookup(call):
            return ""
        thing = " ".join(word for word in words(value.name) if word not in _QUALIFIERS)
        return "" if _VAGUE.fullmatch(thing) else thing

    def key(self, call: Expression) -> str:
        """Name what a lookup searches by, if that is one thing which the caller knows."""
        keys = [e for e in call.operands if e.name not in _PLUMBING and not e.name[:1].isupper()]
        return self.noun(keys[0]) if len(keys) == 1 else ""

    def callee(self, call: Expression) -> str:
        """Name a called function, with its module or class if that is how it is called."""
        if call.name.startswith(("_", "#")) or call.name in ("", "getattr", self._symbol.name):
            return ""
        qualified = call.of is not None and call.of.kind == "name" and self.is_module(call.of)
        return f"`{call.of.name}.{call.name}`" if call.of and qualified else f"`{call.name}`"

    def type_of(self, value: Expression) -> str:
        """Give the declared or evident type of a parameter or of a field."""
        if param := self.param(value):
            may_be_null = param.optional and param.default in ("", "None", "null", "nil")
            declared = param.type or param.evident_type
            return f"{declared} | None" if declared and may_be_null else declared
        owner = self._symbol.parent
        if not owner or not (self.is_self(value.of) or self._is_free(value)):
            return ""
        for member in parts(owner.node.child_by_field_name("body")):
            named = member.child_by_field_name("declarator") or member
            if member.type in _FIELDS and field_text(named, "name") == value.name:
                return field_text(member, "type").lstrip(": ")
        return next((each.type for each in owner.attributes if each.name == value.name), "")

    def _is_free(self, value: Expression) -> bool:
        """Whether a name comes from the class, the module or an import."""
        if value.kind != "name" or self.param(value) or self.is_self(value):
            return False
        outer = self._symbol.parent
        if outer and outer.kind not in ("class", "namespace") and not value.name[:1].isupper():
            return False  # It may be a local variable of the enclosing function.
        return value.name.startswith("@") or text(value.node) not in self._bindings


def is_lookup(call: Expression) -> bool:
    """Whether a call searches for something. A getter does not, nor does a `get` with a default."""
    name, arguments = " ".join(words(call.name)), call.operands
    if name == "get" and arguments and not arguments[0].name[:1].isupper():
        return len(arguments) == 1 and arguments[0].kind != "string"
    is_getter = name.startswith("get") and not arguments
    return bool(_LOOKUP.match(name)) and not is_getter and not re.search(r"or (create|def)", name)


def _leaves(param: Param) -> list[Param]:
    return [leaf for child in param.children for leaf in _leaves(child)] or [param]


def _property(value: Expression) -> str:
    """Give the name of a member, or of what a getter gets."""
    if value.kind == "member":
        return value.name
    getter = value.kind == "call" and re.fullmatch(r"get_?([A-Z][a-z]\w*|(?<=_)\w+)", value.name)
    return getter[1][0].lower() + getter[1][1:] if getter and not value.operands else ""


def _shown(path: str) -> str:
    """Put code in backticks. A caller cannot see a private field, but knows the usual parts."""
    if _PARTS.fullmatch(path):
        return f"the {path.lstrip('_#')}"
    return "" if len(path) > 40 or re.search(r"(?<![\w\"'])[_#]", path) else f"`{path}`"
