"""The rules that compare a doc with its code.

Every rule that applies to a doc gives a result, passed or failed, and the index counts them all.
Whether a failure is reported then depends on those counts: see `lint/thresholds.py`.
"""

import re

from docshift.comments.doc import Doc
from docshift.comments.formats.styles import STYLES
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.lint.rules.context import RuleContext
from docshift.lint.rules.params import SUSPECT, check_params
from docshift.lint.rules.raises import check_raises
from docshift.lint.rules.result import RuleResult
from docshift.lint.rules.returns import check_returns
from docshift.lint.rules.suppression import unsuppressed
from docshift.lint.thresholds import Threshold
from docshift.syntax.limits import MAX_ENTRIES
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

# The doc also describes something else, or takes part of its text from another doc.
_NOT_SELF_CONTAINED = re.compile(
    r"(?i)@(callback|typedef|event|overload|inheritdoc|override|type)\b|<inheritdoc|<include"
    r"|@\w+ \(see |# \(see |@!macro|%\(\w+\)s|\{\{\w+\}\}|\$\{\w+\}"
)
_NAME_TAG = re.compile(r"(?m)@(?:name|method|function) +(?:\S*[.#~])?([\w$]+)[ \t\r]*$")


def run_rules(parsed: Parsed, symbol: Symbol, doc: Doc) -> list[RuleResult]:
    overloaded = symbol.line <= parsed.lines.line_at(symbol.node.start_byte)
    if symbol.doc is None or symbol.broken or overloaded or symbol.doc_use == "grammar":
        return []
    if sum(len(doc.section(name)) for name in SECTIONS) > MAX_ENTRIES:
        raise SourceError(f"line {symbol.line}: a doc passes the limit of {MAX_ENTRIES:,} entries")
    only_prose = all(STYLES[style].plain for style in parsed.language.styles)
    if only_prose or symbol.kind in ("namespace", "module"):
        return []
    if _NOT_SELF_CONTAINED.search(symbol.doc.text):
        return []
    if (named := _NAME_TAG.search(symbol.doc.text)) and named[1] != symbol.name:
        return []

    context = RuleContext(parsed, symbol, doc, symbol.doc.text)
    results: list[RuleResult] = []
    if symbol.kind not in ("class", "property") or (doc.params and symbol.params):
        results += check_params(context)
    if symbol.kind not in ("class", "constructor", "setter"):
        results += check_returns(context)
    if symbol.kind != "class":
        results += check_raises(context)
    return results


def reportable(parsed: Parsed, symbol: Symbol, results: list[RuleResult]) -> list[RuleResult]:
    """Keep the failures that some counts, settings or history would make findings."""
    failures = [each for each in results if each.failed and each.threshold is not Threshold.NEVER]
    if any(each.code == SUSPECT for each in failures):
        return failures  # A comment applies to what history makes of a suspect.
    return unsuppressed(parsed, symbol, failures)
