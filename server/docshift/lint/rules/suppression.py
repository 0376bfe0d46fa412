"""The `docshift: ignore` comments that hide a symbol's failures."""

import re

from docshift.lint.rules.result import RuleResult
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol

_IGNORE = re.compile(rb"docshift: *ignore(?: *\[([^\]\n]*)\])?")


def unsuppressed(parsed: Parsed, symbol: Symbol, failures: list[RuleResult]) -> list[RuleResult]:
    """Drop the failures that a comment names. One that names none hides them all."""
    ignored: set[str] = set()
    for found in _IGNORE.finditer(_heading(parsed, symbol).lower()) if failures else ():
        if found[1] is None:
            return []
        ignored.update(found[1].decode().lower().replace(" ", "").split(","))
    return [f for f in failures if ignored.isdisjoint((f.code, f"{f.code}:{f.subject}".lower()))]


def _heading(parsed: Parsed, symbol: Symbol) -> bytes:
    """Give the lines of the doc and the signature, and a comment line above them."""
    lines, doc, body = parsed.lines, symbol.doc, symbol.node.child_by_field_name("body")
    first = lines.line_at(min(symbol.start, doc.start) if doc else symbol.start)
    if first > 0 and lines.text(first - 1).lstrip().startswith((b"#", b"//", b"/*")):
        first -= 1
    end = max(body.start_byte if body else lines.start(symbol.line - 1), doc.end if doc else 0)
    return parsed.data[lines.start(first) : lines.line_end(end)]
