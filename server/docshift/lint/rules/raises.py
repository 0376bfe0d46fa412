"""The rules about the exceptions that a doc lists."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from docshift.analysis.name_pattern import WHOLE_WORD, NamePattern
from docshift.lint.rules.context import RuleContext
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import Threshold
from docshift.syntax.nodes import text
from docshift.syntax.symbols import Symbol

_NOT_WORTH_LISTING = ("NotImplemented", "Assertion", "StopIteration", "StopAsyncIteration")
_ANY_ERROR = {"", "Error", "Exception", "BaseException", "Throwable", "StandardError"}
_CREATED = NamePattern(r"(?:raise|fail|new|throws[^{;]*) [\w.:\\]*\bNAME\b|NAME[(.]")


def check_raises(context: RuleContext) -> Iterator[RuleResult]:
    """Two rules share a code: a doc lists some exceptions, and lists them all."""
    symbol, doc_text = context.symbol, context.doc_text
    raised = [name for name in symbol.raised_names if _is_worth_listing(name, symbol)]
    if not raised or context.is_stub:
        return
    listed = frozenset(_unqualified(entry.type) for entry in context.doc.raises)
    mentioned = listed.union(re.findall(r"\b[A-Z]\w+(?:Error|Exception)\b", doc_text))
    missing = [
        name
        for name in raised
        if not WHOLE_WORD.occurs(_unqualified(name), doc_text)
        if not any(_is_base(each, _unqualified(name)) for each in mentioned)
    ]
    rule = context.has_section("raise-missing")
    if listed:  # The doc passes the first rule, so the second applies.
        yield rule
        rule = RuleResult("raise-missing", Threshold.UNLESS_OFTEN_BROKEN)
    if not missing:
        yield rule
    for name in missing:
        failure = rule.failing(name, f"`{name}` is raised, but not documented")
        yield replace(failure, listed_exceptions=listed)


def _is_worth_listing(raised: str, symbol: Symbol) -> bool:
    """Whether the function itself creates or declares an exception that callers need to know of."""
    name = _unqualified(raised)
    if name.startswith(_NOT_WORTH_LISTING) or name.islower():
        return False
    return _CREATED.occurs(name, text(symbol.node))


def _unqualified(name: str) -> str:
    words = re.findall(r"\w+", name)
    return words[-1] if words else ""


def _is_base(listed: str, raised: str) -> bool:
    """Whether a listed exception seems to be a base class of a raised one, going by their names."""
    base, subclass = getattr(builtins, listed, None), getattr(builtins, raised, None)
    if isinstance(base, type) and isinstance(subclass, type):
        return issubclass(subclass, base)
    return listed in _ANY_ERROR or raised.endswith(listed)
