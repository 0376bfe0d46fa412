"""The docs of a file that no longer match their code, under its repository's thresholds."""

from collections.abc import Iterator
from dataclasses import dataclass

from docshift.comments.convention.observe import read_doc
from docshift.lint.history.evidence import Evidence
from docshift.lint.reports import Report, is_reported, not_in_baseline
from docshift.lint.rules import run_rules
from docshift.lint.rules.params import SUSPECT, extra_param, renamed_param
from docshift.lint.rules.result import RuleResult
from docshift.lint.rules.suppression import unsuppressed
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_UNDOCUMENTED = RuleResult("doc-missing", failed=True, message="it has no doc")


@dataclass(frozen=True)
class Finding(Report):
    """A report with its parsed symbol, which a fix or an editor needs."""

    symbol: Symbol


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
    return not_in_baseline(found, document.workspace, document.relative_path) if baseline else found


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
    for failure in unsuppressed(parsed, symbol, _resolve_suspects(document, symbol, failures)):
        if is_reported(failure, workspace, language):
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
