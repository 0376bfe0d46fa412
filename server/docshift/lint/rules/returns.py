"""The rules about what a doc says that its function returns or yields."""

import re
from collections.abc import Iterator

from docshift.analysis import types
from docshift.comments.doc import Entry
from docshift.config import SECTIONS
from docshift.lint.rules.context import RuleContext
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import Threshold
from docshift.syntax.nodes import parts, text
from docshift.syntax.symbols import Symbol

_ITERATES = re.compile(r"(?i)iter|generat|yield|context|stream|enumera|lazy|view")
_MENTIONS_RESULT = re.compile(r"(?i)\b(returns?|yields?)\b|^(gets?|gives?)\b")
_RESULT_HEADING = re.compile(r"(?im)^[ \t]*(returns?|yields?):?[ \t]*$")


def check_returns(context: RuleContext) -> Iterator[RuleResult]:
    symbol, doc, results = context.symbol, context.doc, context.parsed.language.results
    if symbol.yields:
        if results.documents_yields and symbol.kind != "property":
            yield from _check_generator(context)
    elif doc.yields and not results.yield_calls_block:
        if not context.is_stub and _surely_returns_no_iterator(symbol):
            message = "the doc says that it yields, but it does not"
            wrong_label = symbol.returns and not doc.returns
            yield RuleResult("yield-extra", failed=True, message=message, wrong_label=wrong_label)
    elif symbol.returns and symbol.kind != "property":
        if _needs_returns_entry(context):
            variant, message = _variant(context), "the result is not documented"
            yield context.has_section("return-missing", variant, not doc.returns, message)
    elif doc.returns and not _says_void(doc.returns[0]) and _surely_void(context):
        message = "the doc describes a result, but nothing is returned"
        yield RuleResult("return-extra", failed=True, message=message)

    if symbol.returns and len(doc.returns) == 1:
        yield from _check_return_type(context, doc.returns[0])


def _check_return_type(context: RuleContext, entry: Entry) -> Iterator[RuleResult]:
    symbol = context.symbol
    actual = symbol.return_type or symbol.evident_return_type
    if entry.type and _says_void(entry) and actual not in ("", "Promise"):
        yield RuleResult(
            "return-type",
            Threshold.UNLESS_OFTEN_BROKEN,
            failed=True,
            message=f"the result is `{actual}`, not `{entry.type}`",
            actual_type=actual,
        )
    elif symbol.return_type or types.contradicts(entry.type, actual):
        yield from context.check_type("return-type", "", entry.type, actual)


def _check_generator(context: RuleContext) -> Iterator[RuleResult]:
    symbol, doc = context.symbol, context.doc
    if len(doc.yields) == 1 and not _ITERATES.search(doc.yields[0].type):
        yield from context.check_type("yield-type", "", doc.yields[0].type, symbol.yielded_type)
    if doc.yields or not doc.returns:
        message = "what it yields is not documented"
        yield context.has_section("yield-missing", _variant(context), not doc.yields, message)
    decorated = symbol.start < symbol.node.start_byte
    if not decorated and (doc.returns or doc.yields):
        yield RuleResult(
            "yield-missing",
            Threshold.UNLESS_OFTEN_BROKEN,
            failed=not doc.yields and _describes_a_plain_result(symbol, doc.returns),
            message="it yields, but the doc says that it returns",
            wrong_label=True,
        )


def _describes_a_plain_result(generator: Symbol, returns: list[Entry]) -> bool:
    """Whether a generator's "returns" entries describe something other than an iterator."""
    if generator.return_type and not generator.yielded_type:
        return False  # The declared type may be an alias of an iterator.
    described = " ".join(f"{entry.type} {entry.text}" for entry in returns)
    return not _ITERATES.search(described) and not types.is_void(described)


def _needs_returns_entry(context: RuleContext) -> bool:
    """Whether the code means to return a value, and nothing else documents it."""
    symbol = context.symbol
    if symbol.return_type and context.parsed.language.docs.refines_declared_types:
        return False
    if "{@return" in context.doc_text:
        return False
    typed = symbol.return_type or symbol.evident_return_type
    return bool(typed or re.match(r"return (?!nil\b)", _last_statement(symbol)))


def _variant(context: RuleContext) -> str:
    """A doc whose prose describes the result often has no entry for it, so it is counted apart."""
    doc = context.doc
    starts = (e.lines.start for name in SECTIONS for e in doc.section(name) if e.lines)
    above_entries = "\n".join(context.doc_text.splitlines()[: min(starts, default=None)])
    prose = f"{doc.summary} {_RESULT_HEADING.sub('', above_entries)}"
    return "summarized" if _MENTIONS_RESULT.search(prose) else ""


def _says_void(entry: Entry) -> bool:
    return types.is_void(entry.type or re.split("[;,.]", entry.text)[0])


def _surely_void(context: RuleContext) -> bool:
    symbol, results = context.symbol, context.parsed.language.results
    if symbol.returns or symbol.wrapped or results.implicit_return:
        return False
    if symbol.asynchronous and results.async_wrapper:
        return False
    if results.capitalized_constructors and symbol.name[0].isupper():
        return False
    if symbol.return_type:
        return not re.search(r"(?i)never|noreturn|promise|task|asserts", symbol.return_type)
    abstract = re.match(r"raise\b|throw\b|.*(?i:abstract|implement)", _last_statement(symbol))
    returns_none = re.search(r"\breturn (None|undefined)\b", text(symbol.node))
    return not (context.is_stub or abstract or returns_none)


def _surely_returns_no_iterator(symbol: Symbol) -> bool:
    if actual := symbol.return_type or symbol.evident_return_type:
        return types.is_void(actual) or types.is_plain(actual)
    if not symbol.returns:
        return True
    variable = re.fullmatch(r"return (\w+);?", _last_statement(symbol))
    return bool(variable and re.search(rf"\b{variable[1]} = \[", text(symbol.node)))


def _last_statement(symbol: Symbol) -> str:
    statements = parts(symbol.node.child_by_field_name("body"))
    return text(statements[-1]) if statements else ""
