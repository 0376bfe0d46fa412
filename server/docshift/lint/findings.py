"""The docs of a file that no longer match their code, under its repository's thresholds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from docshift.comments.convention.observe import read_doc
from docshift.lint.baseline import accepted
from docshift.lint.history.evidence import Evidence
from docshift.lint.rules import run_rules
from docshift.lint.rules.params import SUSPECT, extra_param, renamed_param
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import is_enforced
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_IGNORE = re.compile(rb"(?i)docshift: *ignore(?: *\[([^\]\n]*)\])?")
_UNDOCUMENTED = RuleResult("doc-missing", failed=True, message="it has no doc")


@dataclass(frozen=True)
class Finding:
    symbol: Symbol
    result: RuleResult

    @property
    def key(self) -> str:
        """The finding's identity in a baseline. It has no line number, so it survives edits."""
        return f"{self.symbol.qualified_name} {self.result.code} {self.result.subject}".rstrip()

    @property
    def message(self) -> str:
        return f"{self.symbol.qualified_name}: {self.result.message}"


def findings(
    document: Document,
    missing: bool = False,
    baseline: bool = True,
    symbols: list[Symbol] | None = None,
) -> list[Finding]:
    found = [
        Finding(symbol, result)
        for symbol in symbols or document.parsed.documentable
        for result in _reported_failures(document, symbol, missing)
    ]
    if not (found and baseline):
        return found
    known = accepted(document.workspace.root, document.relative_path)
    return [finding for finding in found if finding.key not in known]


def _reported_failures(document: Document, symbol: Symbol, missing: bool) -> Iterator[RuleResult]:
    workspace, parsed, language = document.workspace, document.parsed, document.parsed.language
    repo_stats, settings = workspace.repo_stats(language), workspace.settings
    failures = []
    if symbol.documented:
        doc, _ = read_doc(symbol, language)
        failures = [result for result in run_rules(parsed, symbol, doc) if result.failed]
    elif missing or settings.missing:
        needs_doc = repo_stats.kind(document.relative_path, symbol) in workspace.kinds(language)
        failures = [_UNDOCUMENTED] if needs_doc else []
    for failure in _resolve_suspects(document, symbol, failures):
        listed = failure.listed_exceptions
        if listed and listed & repo_stats.lineage((failure.subject,)):
            continue  # The doc lists a base class of the exception.
        enforced = is_enforced(failure.vote_key, repo_stats.votes(), settings)
        if enforced and not _is_suppressed(parsed, symbol, failure):
            yield failure


def _resolve_suspects(
    document: Document, symbol: Symbol, failures: list[RuleResult]
) -> list[RuleResult]:
    """Drop each suspect entry, unless a recent change renamed or removed its parameter.

    Reading a file's whole history for every such entry would make each check slow.
    """
    suspects = [failure.subject for failure in failures if failure.code == SUSPECT]
    if not suspects:
        return failures
    resolved = [failure for failure in failures if failure.code != SUSPECT]
    reported = {failure.subject for failure in resolved}
    evidence = Evidence(document, symbol, recent=True)
    documented = {entry.name for entry in evidence.now.doc.params}
    takes_unnamed = document.parsed.language.signature(symbol).takes_unnamed_arguments(documented)
    for name in suspects:
        if new := evidence.new_name(name):
            if new not in reported and new not in documented:
                resolved.append(renamed_param(name, new))
        elif not takes_unnamed and evidence.was_removed(name):
            resolved.append(extra_param(name))
    return resolved


def _is_suppressed(parsed: Parsed, symbol: Symbol, failure: RuleResult) -> bool:
    """Look for `docshift: ignore` in the doc, the signature, and a comment line above them."""
    lines, doc, body = parsed.lines, symbol.doc, symbol.node.child_by_field_name("body")
    first = lines.line_at(min(symbol.start, doc.start) if doc else symbol.start)
    if first > 0 and lines.text(first - 1).lstrip().startswith((b"#", b"//", b"/*")):
        first -= 1
    end = max(body.start_byte if body else lines.start(symbol.line - 1), doc.end if doc else 0)
    names = {failure.code, f"{failure.code}:{failure.subject}".lower()}
    return any(
        found[1] is None
        or names.intersection(found[1].decode().lower().replace(" ", "").split(","))
        for found in _IGNORE.finditer(parsed.data, lines.start(first), lines.line_end(end))
    )
