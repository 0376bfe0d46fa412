"""Where a doc and its code differ.

A doc is put to each test that applies to it, and its result is a vote. Whether a failure is a
finding then depends on how the repository's other docs fare: see `workspace/standards.py`.
"""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass

from docshift.analysis import types
from docshift.analysis.parameters import match_params
from docshift.comments.doc import Doc
from docshift.comments.formats.styles import STYLES
from docshift.config import FUNCTION_SECTIONS, SECTIONS
from docshift.errors import SourceError
from docshift.syntax.language import Language
from docshift.syntax.limits import MAX_ENTRIES
from docshift.syntax.nodes import parts, text
from docshift.syntax.parse import Parsed
from docshift.syntax.stubs import find_stub
from docshift.syntax.symbols import Symbol

# The doc is about something else too, or leaves some of the telling to another.
_ELSEWHERE = re.compile(
    r"(?i)@(callback|typedef|event|overload|inheritdoc|override|type)\b|<inheritdoc|<include"
    r"|(@\w+|#) \(see |@!macro|%\(\w+\)s|\{\{\w+\}\}|\$\{\w+\}"
)
_NAMED = re.compile(r"(?m)@(?:name|method|function) +(?:\S*[.#~])?([\w$]+)[ \t\r]*$")
_ANALYSER_TAG = re.compile(r"@(phpstan|psalm)-param")
_ITERATES = re.compile(r"(?i)iter|generat|yield|context|stream|enumera|lazy|view")
_SAYS_RESULT = re.compile(r"(?i)\b(returns?|yields?)\b|^(gets?|gives?)\b")
_RESULT_LABEL = re.compile(r"(?im)^[ \t]*(returns?|yields?):?[ \t]*$")
_NOT_NEWS = ("NotImplemented", "Assertion", "StopIteration", "StopAsyncIteration")
_ANY_ERROR = {"", "Error", "Exception", "BaseException", "Throwable", "StandardError"}
# Not a finding itself: an entry that may be true, unless history shows that its parameter went.
SUSPECT = "param-suspect"


@dataclass(frozen=True, slots=True)
class RuleResult:
    """`strength` says how much agreement among other docs it takes for a failure to count."""

    code: str
    strength: str  # "fact", "usual", "shown", "strict", or "moot" for none
    variant: str = ""  # Docs of another variant are held to another standard.
    failed: bool = False
    subject: str = ""  # the parameter or exception, as the code has it where it does
    other: str = ""  # what the doc has instead; for a type, what the code has
    message: str = ""

    @property
    def vote_key(self) -> str:
        return f"{self.strength} {self.code} {self.variant}"


def renamed_result(old: str, new: str) -> RuleResult:
    message = f"the doc has `{old}`, which is not a parameter, and lacks `{new}`"
    return RuleResult("param-renamed", "fact", "", True, new, old, message)


def extra_result(name: str) -> RuleResult:
    message = f"`{name}` is documented, but is not a parameter"
    return RuleResult("param-extra", "fact", "", True, name, "", message)


def run_rules(parsed: Parsed, symbol: Symbol, doc: Doc) -> list[RuleResult]:
    overloaded = symbol.line <= parsed.lines.line_at(symbol.node.start_byte)
    if symbol.doc is None or symbol.broken or overloaded or symbol.doc_use == "grammar":
        return []
    if sum(len(doc.section(name)) for name in SECTIONS) > MAX_ENTRIES:
        raise SourceError(f"line {symbol.line}: a doc passes the limit of {MAX_ENTRIES:,} entries")
    if _ELSEWHERE.search(symbol.doc.text):
        return []
    if (named := _NAMED.search(symbol.doc.text)) and named[1] != symbol.name:
        return []
    return list(_Examination(parsed, symbol, doc, symbol.doc.text).run())


@dataclass
class _Examination:
    parsed: Parsed
    symbol: Symbol
    doc: Doc
    said: str

    def run(self) -> Iterator[RuleResult]:
        symbol, language = self.symbol, self.parsed.language
        only_prose = all(STYLES[style].plain for style in language.styles)
        if only_prose or symbol.kind in ("namespace", "module"):
            return
        if symbol.kind not in ("class", "property") or (self.doc.params and symbol.params):
            yield from self._params(language)
        if symbol.kind not in ("class", "constructor", "setter"):
            yield from self._result(language)
        if symbol.raises and symbol.kind != "class":
            yield from self._raises()

    def _absent(self, code: str, variant: str = "") -> tuple[str, str, str]:
        """Name the test for a section that a doc may lack altogether."""
        doc, symbol = self.doc, self.symbol
        minor = symbol.private or symbol.overrides or symbol.kind not in ("function", "method")
        others = [n for n in FUNCTION_SECTIONS if doc.section(n)]
        bare = not any(name[:5] != code[:5] for name in others)
        # One without a summary may be there for its types alone.
        strength = "moot" if not doc.summary or symbol.doc_use else "strict" if bare else "shown"
        return code, strength, f"{variant}{' minor' * minor}"

    def _params(self, language: Language) -> Iterator[RuleResult]:
        found = match_params(self.symbol, self.doc, self.said, language, self._is_stub)
        yield from (renamed_result(old, new) for new, old in found.renamed.items())
        yield from map(extra_result, found.extra)
        reported = {*found.extra, *found.renamed.values()}
        # Beside `**kwargs`, several entries without a parameter are most likely its keys.
        fixed = {param.name for param in found.expected if not param.prefix}
        may_be_renamed = fixed.intersection(found.unlisted) if found.strays[1:] else found.unlisted
        if may_be_renamed or self.symbol.wrapped:
            for name in (each for each in found.strays if each not in reported):
                yield RuleResult(SUSPECT, "fact", "", True, name)

        listed = any(not entry.name.startswith("<") for entry in self.doc.params)
        groups: list[tuple[tuple[str, str, str], list[str]]] = []
        if found.pairs or found.missing:
            groups.append((self._absent("param-missing"), [] if listed else found.missing))
        if listed:
            kind = "param-missing", "moot" if found.is_selective else "usual", ""
            groups.append((kind, found.missing))
            if found.has_variadic and not found.strays:
                groups.append((("param-missing", "shown", "variadic"), found.missing_variadic))
        for kind, names in groups:
            if not names:
                yield RuleResult(*kind)
            for name in names:
                yield RuleResult(*kind, True, name, "", f"parameter `{name}` is not documented")

        if len(found.pairs) > 1:
            message = "the parameters are documented in another order"
            # PHPStan's and Psalm's tags usually stand apart from the plain ones.
            lines = self.said.splitlines() if _ANALYSER_TAG.search(self.said) else []
            apart = {number for number, line in enumerate(lines) if _ANALYSER_TAG.search(line)}
            yield RuleResult("param-order", "usual", "", not found.in_order(apart), "", "", message)
        for param, entry in found.pairs:
            if not param.prefix:
                yield from self._type("param-type", param.name, entry.type, param.type)

    def _type(self, code: str, name: str, said: str, declared: str) -> Iterator[RuleResult]:
        if said and declared and not re.fullmatch(r"\*|(?i:any|mixed|object|self|this)", declared):
            message = f"{f'`{name}`' if name else 'the result'} is `{declared}`, not `{said}`"
            if types.contradicts(said, declared):
                yield RuleResult(code, "fact", "", True, name, declared, message)
            elif self.parsed.language.docs.refines_declared_types:
                return  # Its docs refine the declared types.
            elif (same := types.is_same(said, declared)) or types.is_another(said, declared):
                yield RuleResult(code, "strict", "", not same, name, declared, message)

    def _result(self, language: Language) -> Iterator[RuleResult]:
        symbol, doc = self.symbol, self.doc
        told = doc.returns[0] if doc.returns else None
        nothing = bool(told and types.is_nothing(told.type or re.split("[;,.]", told.text)[0]))
        variant = "summarized" * bool(_SAYS_RESULT.search(self._description))
        if symbol.yields:
            yield from self._generator(language, variant)
        elif doc.yields and not language.results.yield_calls_block:
            if not self._is_stub and self._surely_no_iterator:
                message = "the doc says that it yields, but it does not"
                relabel = "returns" if symbol.returns and not told else ""
                yield RuleResult("yield-extra", "fact", "", True, "", relabel, message)
        elif symbol.returns and symbol.kind != "property":
            ends_so = re.match(r"return (?!nil\b)", self._last)
            meant = symbol.return_type or symbol.evident_return_type or ends_so
            if (
                meant
                and "{@return" not in self.said
                and not (language.docs.refines_declared_types and symbol.return_type)
            ):
                message = "the result is not documented"
                yield RuleResult(
                    *self._absent("return-missing", variant), not told, "", "", message
                )
        elif told and not nothing and self._surely_void(language):
            message = "the doc describes a result, but nothing is returned"
            yield RuleResult("return-extra", "fact", "", True, "", "", message)

        if told and symbol.returns and len(doc.returns) == 1:
            known = symbol.return_type or symbol.evident_return_type
            if nothing and known not in ("", "Promise") and told.type:
                message = f"the result is `{known}`, not `{told.type}`"
                yield RuleResult("return-type", "usual", "", True, "", known, message)
            elif symbol.return_type or types.contradicts(told.type, known):
                yield from self._type("return-type", "", told.type, known)

    def _generator(self, language: Language, variant: str) -> Iterator[RuleResult]:
        symbol, doc = self.symbol, self.doc
        if not language.results.documents_yields or symbol.kind == "property":
            return
        if doc.yields:
            said, item = doc.yields[0].type, symbol.yielded_type
            if len(doc.yields) == 1 and not _ITERATES.search(said):
                yield from self._type("yield-type", "", said, item)
        if not doc.returns or doc.yields:
            message = "what it yields is not documented"
            yield RuleResult(
                *self._absent("yield-missing", variant), not doc.yields, "", "", message
            )
        decorators = self.parsed.data[symbol.start : symbol.node.start_byte]
        if not decorators and (doc.returns or doc.yields):
            told = " ".join(f"{entry.type} {entry.text}" for entry in doc.returns)
            wrong = not doc.yields and not _ITERATES.search(told) and not types.is_nothing(told)
            wrong &= not symbol.return_type or bool(symbol.yielded_type)  # An alias may say it.
            message = "it yields, but the doc says that it returns"
            yield RuleResult("yield-missing", "usual", "", wrong, "", "returns", message)

    def _raises(self) -> Iterator[RuleResult]:
        names = list(filter(self._is_news, self.symbol.raised_names))
        if not names or self._is_stub:
            return
        listed = {_short(entry.type) for entry in self.doc.raises}
        mentioned = listed | set(re.findall(r"\b[A-Z]\w+(?:Error|Exception)\b", self.said))
        kind = ("raise-missing", "usual", "") if listed else None
        untold = [
            name
            for name in names
            if not re.search(rf"\b{re.escape(_short(name))}\b", self.said)
            if not any(_covers(each, _short(name)) for each in mentioned)
        ]
        absent = self._absent("raise-missing")
        if listed or not untold:
            yield RuleResult(*absent)
        if kind and not untold:
            yield RuleResult(*kind)
        for name in untold:
            message = f"`{name}` is raised, but not documented"
            yield RuleResult(*(kind or absent), True, name, " ".join(sorted(listed)), message)

    def _is_news(self, raised: str) -> bool:
        """Whether an exception is the function's own to tell of, and not one that it passes on."""
        name, source = _short(raised), text(self.symbol.node)
        made = re.search(
            rf"(?:raise|fail|new|throws[^{{;]*) [\w.:\\]*\b{name}\b|{name}[(.]", source
        )
        return bool(made) and not (name.startswith(_NOT_NEWS) or name.islower())

    @property
    def _description(self) -> str:
        """The summary, and the rest of the prose above the entries."""
        starts = (e.lines.start for name in SECTIONS for e in self.doc.section(name) if e.lines)
        above = "\n".join(self.said.splitlines()[: min(starts, default=None)])
        return f"{self.doc.summary} {_RESULT_LABEL.sub('', above)}"

    @property
    def _is_stub(self) -> bool:
        """Whether it has no real body, so that its doc may be about its heirs."""
        bodiless = self.symbol.node.child_by_field_name("body") is None
        return bodiless or bool(find_stub(self.symbol, self.parsed.lines))

    @property
    def _last(self) -> str:
        statements = parts(self.symbol.node.child_by_field_name("body"))
        return text(statements[-1]) if statements else ""

    def _surely_void(self, language: Language) -> bool:
        symbol = self.symbol
        if symbol.returns or symbol.wrapped or language.results.implicit_return:
            return False
        if symbol.asynchronous and language.results.async_wrapper:
            return False
        if language.results.capitalized_constructors and symbol.name[0].isupper():
            return False
        if symbol.return_type:
            return not re.search(r"(?i)never|noreturn|promise|task|asserts", symbol.return_type)
        gives_up = re.match(r"raise\b|throw\b|.*(?i:abstract|implement)", self._last)
        explicit = re.search(r"\breturn (None|undefined)\b", text(symbol.node))
        return not (self._is_stub or gives_up or explicit)

    @property
    def _surely_no_iterator(self) -> bool:
        known = self.symbol.return_type or self.symbol.evident_return_type
        if known or not self.symbol.returns:
            return not known or types.is_nothing(known) or types.is_plain(known)
        name = re.fullmatch(r"return (\w+);?", self._last)
        return bool(name and re.search(rf"\b{name[1]} = \[", text(self.symbol.node)))


def _short(name: str) -> str:
    words = re.findall(r"\w+", name)
    return words[-1] if words else ""


def _covers(listed: str, raised: str) -> bool:
    """Whether a listed exception is, for all that one file shows, a base of one that is raised."""
    base, heir = getattr(builtins, listed, None), getattr(builtins, raised, None)
    if isinstance(base, type) and isinstance(heir, type):
        return issubclass(heir, base)
    return listed in _ANY_ERROR or raised.endswith(listed)
