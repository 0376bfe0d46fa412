"""Name a value in terms that a function's caller knows."""

import re

from docshift.analysis.english.expressions import Expression
from docshift.analysis.english.phrases import is_plural, listed
from docshift.analysis.english.values import Values
from docshift.analysis.words import words
from docshift.syntax.language import Language
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Symbol

_LOOKUP = re.compile(r"(get|find|fetch|lookup|look up|query|first|search|select|retrieve|one)\b")
_QUALIFIERS = ("db", "existing", "found", "maybe", "optional", "opt", "the", "my", "model")
_VAGUE = re.compile(
    r".{0,2}|res|ret|rv|tmp|obj|val|cur|idx|pos|err|out|data|results?|values?|old|new|first|last"
    r"|next|prev|current|count|total|index|exists|\w+ed|(is|has|can|should|num) .*|resp\w*"
    r"|(.* )?match"
    r"|.* (index|count|size|length|pos|position|offset|width|height)"
)
_PLUMBING = ("session", "db", "ctx", "context", "tx", "conn")
_PARTS = re.compile(
    r"[_#]+(buffer|cache|capacity|client|connection|file|heap|parent|pool|queue|session|size|socket"
    r"|stack|state|stream|thread)"
)
_GETTER = re.compile(r"[gG]et[A-Z_]\w*|parent\w*|name|type|[kK]ind|value|lower|to(Lower|Upper)Case")


class Terms:
    """The vocabulary of one function: its parameters, its fields and what it looks up."""

    def __init__(self, language: Language, symbol: Symbol) -> None:
        self.language, self.values = language, Values(language, symbol)
        self._symbol = symbol

    def noun(self, value: Expression | None) -> str:
        """Give a noun phrase. No value stands for the receiver of a call that names none."""
        if value is None or self.values.is_self(value):
            owner = " ".join(words(self._symbol.owner))
            is_plain = re.fullmatch(r"\w{3,}", owner) and not is_plural(owner)
            return f"the {owner}" if is_plain else "this instance"
        if (thing := self.looked_up(value)) and not is_plural(thing):
            return f"the {thing}"
        if value.kind in ("null", "boolean", "number"):
            return value.name
        if value.kind == "string":
            return f"`{value.name}`"
        value = self.values.followed(value)
        if self.values.may_have_changed(value):
            return ""
        if measured := self.values.measured(value):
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

    def path(self, value: Expression, depth: int = 0) -> str:
        """Give the code of a parameter, field or constant, or of a member of one."""
        written, value = value, self.values.followed(value)
        if depth and value.kind in ("number", "string"):
            return value.name * (value is written)
        if depth > 2 or self.values.is_self(value) or self.values.may_have_changed(value):
            return ""
        if value.kind == "name":
            if self.values.param(value):
                return value.name
            is_known = value.name.lstrip("_")[:1].isupper() or value.name.startswith("@")
            is_field = self.language.scoping.members_in_scope and self._symbol.owner
            return value.name.lstrip("@") * bool(
                self.values.is_free(value) and (is_known or is_field)
            )
        inner = [self.path(each, depth + 1) for each in value.operands]
        if value.kind == "operator":
            is_sum = value.name in ("+", "-", "*", "/", "%") and len(inner) == 2 and not depth
            return f" {value.name} ".join(inner) if is_sum and all(inner) else ""
        if value.of is None or not all(inner):
            return ""
        if value.kind == "member" and self.values.is_self(value.of):
            return text(value.node) if self.values.has_param(value.name) else value.name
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
        return member.kind == "member" and member.of is not None and self.values.is_free(member.of)

    def looked_up(self, value: Expression) -> str:
        """Give "user" for a local variable such as `db_user` that holds a lookup's result."""
        call = self.values.source(value)
        if value.kind != "name" or self.values.param(value) or not call or not is_lookup(call):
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
        qualified = (
            call.of is not None and call.of.kind == "name" and self.values.is_module(call.of)
        )
        return f"`{call.of.name}.{call.name}`" if call.of and qualified else f"`{call.name}`"


def is_lookup(call: Expression) -> bool:
    """Whether a call searches for something. A getter does not, nor does a `get` with a default."""
    name, arguments = " ".join(words(call.name)), call.operands
    if name == "get" and arguments and not arguments[0].name[:1].isupper():
        return len(arguments) == 1 and arguments[0].kind != "string"
    is_getter = name.startswith("get") and not arguments
    return bool(_LOOKUP.match(name)) and not is_getter and not re.search(r"or (create|def)", name)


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
