"""The docs of a file that no longer match their code, by its repository's standards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from docshift.comments.convention.observe import read_doc
from docshift.lint.baseline import accepted
from docshift.lint.history.evidence import Evidence
from docshift.lint.rules import (
    SUSPECT,
    RuleResult,
    extra_result,
    renamed_result,
    run_rules,
)
from docshift.lint.thresholds import is_enforced
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document

_IGNORE = re.compile(rb"(?i)docshift: *ignore(?: *\[([^\]\n]*)\])?")
_UNDOCUMENTED = RuleResult("doc-missing", "fact", failed=True, message="it has no doc")


@dataclass(frozen=True)
class Finding:
    symbol: Symbol
    result: RuleResult

    @property
    def key(self) -> str:
        """Name it without its line, so that a baseline outlives edits."""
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
        Finding(symbol, test)
        for symbol in symbols or document.parsed.documentable
        for test in _failed_tests(document, symbol, missing)
    ]
    if not (found and baseline):
        return found
    known = accepted(document.workspace.root, document.relative_path)
    return [finding for finding in found if finding.key not in known]


def _failed_tests(
    document: Document, symbol: Symbol, missing: bool = False
) -> Iterator[RuleResult]:
    workspace, parsed, language = document.workspace, document.parsed, document.parsed.language
    repo_stats, settings = workspace.repo_stats(language), workspace.settings
    if symbol.documented:
        failed = [t for t in run_rules(parsed, symbol, read_doc(symbol, language)[0]) if t.failed]
    elif missing or settings.missing:
        wanted = repo_stats.kind(document.relative_path, symbol) in workspace.kinds(language)
        failed = [_UNDOCUMENTED] * wanted
    else:
        failed = []
    for test in _with_suspects_settled(document, symbol, failed):
        if test.code == "raise-missing" and repo_stats.lineage((test.subject,)) & {
            *test.other.split()
        }:
            continue  # The doc lists a base of it.
        if is_enforced(test.vote_key, repo_stats.votes(), settings) and not _silenced(
            parsed, symbol, test
        ):
            yield test


def _with_suspects_settled(
    document: Document, symbol: Symbol, failed: list[RuleResult]
) -> list[RuleResult]:
    """Report an entry that may be true only if a recent change renamed or removed its parameter.

    Reading a file's whole history for every such entry would make each check slow.
    """
    settled = [test for test in failed if test.code != SUSPECT]
    if len(settled) == len(failed):
        return failed
    evidence, reported = Evidence(document, symbol, recent=True), {t.subject for t in settled}
    documented = {entry.name for entry in evidence.now.doc.params}
    for name in (test.subject for test in failed if test.code == SUSPECT):
        if new := evidence.new_name(name):
            if new not in reported and new not in documented:
                settled.append(renamed_result(name, new))
        elif not document.parsed.language.signature(symbol).takes_unnamed_arguments(documented):
            settled += [extra_result(name)] * evidence.was_removed(name)
    return settled


def _silenced(parsed: Parsed, symbol: Symbol, test: RuleResult) -> bool:
    """Look in the doc, the signature, and a comment line above them."""
    lines, doc, body = parsed.lines, symbol.doc, symbol.node.child_by_field_name("body")
    first = lines.line_at(min(symbol.start, doc.start) if doc else symbol.start)
    above = first > 0 and lines.text(first - 1).lstrip().startswith((b"#", b"//", b"/*"))
    end = max(body.start_byte if body else lines.start(symbol.line - 1), doc.end if doc else 0)
    names = {test.code, f"{test.code}:{test.subject}".lower()}
    return any(
        found[1] is None
        or names.intersection(found[1].decode().lower().replace(" ", "").split(","))
        for found in _IGNORE.finditer(parsed.data, lines.start(first - above), lines.line_end(end))
    )
