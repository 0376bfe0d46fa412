"""`docshift check`: report the docs that no longer match their code, or mend them."""

import os
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from docshift.cli.fix import Fixer
from docshift.cli.output import Output
from docshift.cli.targets import Target
from docshift.errors import SourceError
from docshift.syntax.languages import language_of
from docshift.syntax.source import SourceFile, read_source
from docshift.workspace.baseline import FILE, Baseline, read_baseline, write_baseline
from docshift.workspace.overview import Overview
from docshift.workspace.scan import is_excluded, is_generated
from docshift.writer.document import Document
from docshift.writer.findings import Finding, findings


@dataclass
class CheckCommand:
    output: Output
    fixer: Fixer | None
    missing: bool
    baseline: bool
    least_coverage: float
    json: bool
    _counts: Counter[str] = field(default_factory=Counter)
    _overviews: dict[Path, Overview] = field(default_factory=dict)
    _baselines: dict[Path, Baseline] = field(default_factory=dict)

    def run(self, targets: list[Target]) -> None:
        for target in targets:
            try:
                self._check_file(target)
            except SourceError as error:
                self.output.error(f"{target.name}: {error}")
        for root, baseline in self._baselines.items():
            write_baseline(root, (item for item in baseline.items() if (root / item[0]).exists()))
            self.output.note(f"{sum(map(len, baseline.values()))} findings are now in {FILE}.")
        counts = self._counts
        coverage = 100 * counts["documented"] / counts["wanted"] if counts["wanted"] else 100.0
        fixed = self.fixer.summary if self.fixer else ""
        self.output.note(
            f"{counts['found']} finding{'s' * (counts['found'] != 1)}{fixed}."
            f" Coverage is {coverage:.1f}% ({counts['documented']} of {counts['wanted']} symbols)."
        )
        self.output.unsatisfied = counts["found"] > 0
        if coverage < self.least_coverage:
            self.output.error(f"coverage is below {self.least_coverage:g}%")

    def _check_file(self, target: Target) -> None:
        workspace, root = target.workspace, target.workspace.root
        path = workspace.relative(target.path)
        # A hook is handed every file of a commit.
        if language_of(target.path) is None or is_excluded(path, workspace.settings.exclude):
            return
        if root not in self._overviews:
            self._overviews[root] = Overview(workspace)
            read_baseline(root)  # A broken one is reported even while there is nothing to hide.
        overview, found = self._overviews[root], []
        documented, wanted = overview.coverage(path)
        self._counts.update(documented=documented, wanted=wanted)
        lacking = documented < wanted and (self.missing or workspace.settings.missing)
        if lacking or overview.may_be_stale(path):
            source = read_source(target.path)
            if not is_generated(source.raw):
                found = self._findings(target, source)
                if self.fixer and found:
                    found = self.fixer.fix(target, source, found, partial(self._findings, target))
        if self.baseline:
            baseline = self._baselines.get(root) or read_baseline(root)
            self._baselines.setdefault(root, baseline)[path] = [each.key for each in found]
        else:
            self._counts["found"] += len(found)
            for finding in found:
                self._report(target.name, finding)

    def _findings(self, target: Target, source: SourceFile) -> list[Finding]:
        document = Document(target.workspace, target.path, source.parsed, source.encoding)
        found = findings(document, self.missing, not self.baseline)
        asked = [source.parsed.symbol_at(line - 1) for line in target.lines]
        whole = target.named or target.in_folder or self.baseline
        return [each for each in found if whole or any(each.symbol is symbol for symbol in asked)]

    def _report(self, path: str, finding: Finding) -> None:
        symbol, test = finding.symbol, finding.test
        if self.json:
            fields = {"path": path, "line": symbol.line, "code": test.code}
            names = {"symbol": symbol.name, "owner": symbol.owner or None}
            self.output.record(fields | {"message": finding.message} | names)
        elif os.environ.get("GITHUB_ACTIONS") == "true":
            where = f"file={_escaped(path, '%:,')},line={symbol.line},title={test.code}"
            self.output.line(f"::error {where}::{_escaped(finding.message, '%')}")
        else:
            self.output.line(f"{path}:{symbol.line}: {test.code} {finding.message}")


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(c):02X}" if c in f"{special}\r\n" else c for c in text)
