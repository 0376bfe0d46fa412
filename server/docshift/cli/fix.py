"""`docshift check --fix`: fix a file's findings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from docshift.cli.output import Output
from docshift.cli.targets import Target
from docshift.errors import SourceError
from docshift.syntax.source import SourceFile, read_source
from docshift.writer.document import Document
from docshift.writer.findings import Finding

if TYPE_CHECKING:
    from docshift.writer.pipeline import Writer


@dataclass
class Fixer:
    output: Output
    model: tuple[str | None, str | None]  # its name and its endpoint
    _fixed: int = 0

    @property
    def summary(self) -> str:
        return f", {self._fixed} fixed"

    def fix(
        self,
        target: Target,
        source: SourceFile,
        found: list[Finding],
        find: Callable[[SourceFile], list[Finding]],
    ) -> list[Finding]:
        """Fix what can be fixed, and give the findings that remain."""
        from docshift.writer.edits import apply_what_holds

        document = Document(target.workspace, target.path, source.parsed, source.encoding)
        drafts = []
        try:
            source.check_writable()
            for _, group in groupby(found, lambda finding: id(finding.symbol)):
                (first, *rest), progress = group, self.output.downloading
                symbol, failures = first.symbol, [each.test for each in (first, *rest)]
                try:
                    if symbol.documented:
                        drafts.append(self._writer.mend(document, symbol, failures, progress))
                    else:
                        self._writer.prepare(progress)
                        drafts.append(new := self._writer.draft(document, symbol))
                        target.workspace.ledger.record([(symbol.qualified_name, new.text)])
                except SourceError as error:
                    self.output.note(f"{target.name}:{symbol.line}: not fixed: {error}")
            result, _ = apply_what_holds(source.parsed, [draft.edit for draft in drafts])
            if result.text != source.parsed.text:
                source.replace(result.text)
        except SourceError as error:
            self.output.error(f"{target.name}: {error}")
            return found
        left = find(read_source(target.path))
        for finding in (each for each in found if each.key not in {other.key for other in left}):
            self._fixed += 1
            self.output.note(f"{target.name}:{finding.symbol.line}: fixed {finding.message}")
        return left

    @cached_property
    def _writer(self) -> "Writer":
        from docshift.models.choice import choose_model
        from docshift.writer.pipeline import Writer

        return Writer(choose_model(*self.model), warn=self.output.warn)
