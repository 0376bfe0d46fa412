"""`docshift check`: report the docs that no longer match their code, or fix them."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from docshift.cli.output import Output
from docshift.cli.skipped import counted
from docshift.cli.targets import Target
from docshift.errors import SourceError
from docshift.lint.baseline import (
    FILE,
    Baseline,
    current_baseline,
    read_baseline,
    write_baseline,
)
from docshift.lint.check_summary import CheckSummary
from docshift.lint.reports import Report
from docshift.syntax.languages import language_of
from docshift.syntax.source import SourceFile, decode_source, read_bytes
from docshift.workspace.discovery.domain import repository_root
from docshift.workspace.discovery.folders import GENERATED
from docshift.workspace.discovery.generated import has_generated_name, is_generated
from docshift.workspace.discovery.scan import EXCLUDED

if TYPE_CHECKING:
    from docshift.cli.fix import Fixer
    from docshift.lint.findings import Finding


@dataclass
class CheckCommand:
    output: Output
    fixer: "Fixer | None"
    missing: bool
    baseline: bool
    least_coverage: float
    json: bool
    _counts: Counter[str] = field(default_factory=Counter)
    _summaries: dict[Path, CheckSummary] = field(default_factory=dict)
    _baselines: dict[Path, Baseline] = field(default_factory=dict)

    def run(self, targets: list[Target]) -> None:
        for target in targets:
            try:
                self._check_file(target)
            except SourceError as error:
                self.output.error(f"{target.name}: {error}")
        for root, baseline in self._baselines.items():
            write_baseline(root, baseline)
            total = sum(map(len, baseline.values()))
            self.output.note(f"{FILE} now holds {counted(total, 'finding')}.")
        for root in self._summaries if self._counts["found"] else ():
            if (root / FILE).is_file() and (current := current_baseline(root)).untraced:
                self.output.warn(current.warning)
        self.output.report_skipped()
        self._summarize()

    def _summarize(self) -> None:
        found, documented, wanted = (self._counts[key] for key in ("found", "documented", "wanted"))
        self.output.unsatisfied = found > 0
        count = counted(found, "finding") + (self.fixer.summary if self.fixer else "")
        if not self._counts["files"]:
            self.output.note("No file was checked.")
        elif not wanted:
            self.output.note(f"{count}. There is no symbol to measure coverage on.")
        else:
            percent = 1000 * documented // wanted / 10  # rounded down, so that 100% means all
            self.output.note(
                f"{count}. Coverage is {percent}% ({documented} of {counted(wanted, 'symbol')})."
            )
            if 100 * documented / wanted < self.least_coverage:
                self.output.error(f"coverage is below {self.least_coverage:g}%")

    def _check_file(self, target: Target) -> None:
        workspace, path = target.workspace, target.workspace.relative(target.path)
        if language_of(target.path) is None:  # A hook is handed every file of a commit.
            return self.output.skip(target.path, "in no supported language")
        if target.is_excluded:
            return target.skip(EXCLUDED, self.output)
        if has_generated_name(path):
            return target.skip(GENERATED, self.output)
        summary, source = self._summary(target), None
        missing = self.missing or workspace.settings.missing
        found: Sequence[Report] | None = summary.reports(path, missing, not self.baseline)
        if found is None or (found and (self.fixer or not self._covers_all_of(target))):
            if is_generated(raw := read_bytes(target.path)):
                return target.skip(GENERATED, self.output)
            source = decode_source(target.path, raw)
            found = self._findings(target, source)
            if self.fixer and found:
                found = self.fixer.fix(target, source, found, partial(self._findings, target))
        documented, wanted = summary.coverage(path, source.parsed if source else None)
        self._counts.update(files=1, documented=documented, wanted=wanted)
        if self.baseline:
            self._baselines[workspace.root][path] = [each.key for each in found]
        else:
            self._counts["found"] += len(found)
            for finding in (
                () if self.fixer and self.fixer.preview else found
            ):  # Keep the diff clean.
                self._report(target, finding)
        return None

    def _summary(self, target: Target) -> CheckSummary:
        if (root := target.workspace.root) not in self._summaries:
            self._summaries[root] = CheckSummary(target.workspace)
            # A broken baseline is reported even while there is nothing to hide.
            read_baseline(root)
            if self.baseline:
                self._baselines[root] = current_baseline(root).to_update()
        return self._summaries[root]

    def _findings(self, target: Target, source: SourceFile) -> list["Finding"]:
        # These are slow to import, and many checks are answered by the index alone.
        from docshift.lint.findings import findings
        from docshift.workspace.document import Document

        document = Document(target.workspace, target.path, source.parsed, source.encoding)
        found = findings(document, self.missing, not self.baseline)
        asked = [source.parsed.symbol_at(line - 1) for line in target.lines]
        whole = self._covers_all_of(target)
        return [each for each in found if whole or any(each.symbol is symbol for symbol in asked)]

    def _covers_all_of(self, target: Target) -> bool:
        return target.named or target.in_folder or self.baseline

    def _report(self, target: Target, finding: Report) -> None:
        path, symbol, result = target.name, finding.symbol, finding.result
        if self.json:
            fields = {"path": path, "line": symbol.line, "code": result.code}
            names = {"symbol": symbol.name, "owner": symbol.owner or None}
            self.output.record(fields | {"message": finding.message} | names)
        elif os.environ.get("GITHUB_ACTIONS") == "true":
            path = target.path.relative_to(_checkout(target.workspace.root)).as_posix()
            where = f"file={_escaped(path, '%:,')},line={symbol.line},title={result.code}"
            self.output.line(f"::error {where}::{_escaped(finding.message, '%')}")
        else:
            self.output.line(f"{path}:{symbol.line}: {result.code} {finding.message}")


def _checkout(root: Path) -> Path:
    """Give the folder that GitHub takes paths from. Without git, Actions checks out an archive."""
    archive = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    return repository_root(root) or (archive if root.is_relative_to(archive) else root)


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(c):02X}" if c in f"{special}\r\n" else c for c in text)
