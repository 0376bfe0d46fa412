"""`docshift write`: draft each file's docs, then save or show them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from docshift.cli.output import Output
from docshift.cli.records import record
from docshift.cli.skipped import counted
from docshift.cli.targets import Selector, Target
from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.syntax.source import SourceFile
from docshift.syntax.symbols import Symbol
from docshift.threads import Workers
from docshift.workspace.document import Document
from docshift.writer.drafts import DocDraft
from docshift.writer.edits import apply_valid
from docshift.writer.generator import only

_HINT = " `--all` adds the kinds of symbol that this repository leaves out."


@dataclass(frozen=True)
class _Begun:
    """A file whose docs the generator has been given."""

    target: Target
    source: SourceFile
    symbols: list[Symbol]
    results: Iterator[DocDraft | SourceError]


@dataclass
class WriteCommand:
    engine: Engine
    selector: Selector
    output: Output
    diff: bool
    json: bool
    _drafted: int = 0
    _written: int = 0

    def run(self, targets: list[Target]) -> None:
        # Each file is read again just before it is written, so only a few are in memory.
        counts = [len(self._select(target)[1]) for target in targets]
        pending = [target for target, count in zip(targets, counts, strict=True) if count]
        self.output.report_skipped()
        if not pending:
            looked_at = (each for each in targets if each.path not in self.output.skipped.files)
            chosen = any(target.named or target.in_folder for target in looked_at)
            hint = chosen and not self.selector.everything
            if not self.output.failed:
                self.output.note("Nothing to document." + _HINT * hint)
            return
        total = sum(counts)
        with self.engine.workers(progress=self.output.downloading) as workers:
            for file in self._begin(pending, workers):
                self._finish(file, total)
        verb = "Drafted" if self.diff or self.json else "Wrote"
        self.output.note(f"{verb} {counted(self._written, 'doc')}.")

    def _select(self, target: Target) -> tuple[SourceFile | None, list[Symbol]]:
        try:
            source, symbols, problems = self.selector.select(target, self.output)
            if source and symbols and not (self.diff or self.json):
                source.check_writable()
        except SourceError as error:
            self.output.error(f"{target.name}: {error}")
            return None, []
        for problem in problems:
            self.output.error(f"{target.name}:{problem}")
        return source, symbols

    def _begin(self, targets: list[Target], workers: Workers) -> Iterator[_Begun]:
        """Yield each file once later ones are begun, so that no lane is idle at its end."""
        begun: deque[_Begun] = deque()
        for target in targets:
            source, symbols = self._select(target)
            if source:
                document = Document(target.workspace, target.path, source.parsed, source.encoding)
                results = self.engine.docs(document, workers=workers).draft_all(symbols)
                begun.append(_Begun(target, source, symbols, results))
            while begun and sum(len(file.symbols) for file in list(begun)[1:]) >= workers.count:
                yield begun.popleft()
        yield from begun

    def _finish(self, file: _Begun, total: int) -> None:
        target, source, results, drafts = file.target, file.source, file.results, []
        try:
            for symbol in file.symbols:
                self.output.counter("Writing")(self._drafted, total)
                self._drafted += 1
                try:
                    draft = only([next(results)])
                    source.check_storable(draft.edit.text)
                    drafts.append(draft)
                except SourceError as error:
                    self._decline(target, symbol, str(error))
        finally:  # An interrupt or a lost model keeps the docs finished so far.
            try:
                self._deliver(target, source, drafts)
            except SourceError as error:
                self.output.error(f"{target.name}: {error}")

    def _deliver(self, target: Target, source: SourceFile, drafts: list[DocDraft]) -> None:
        result, refused = apply_valid(source.parsed, [draft.edit for draft in drafts])
        for number, reason in refused.items():
            self._decline(target, drafts[number].edit.symbol, reason)
        kept = [draft for number, draft in enumerate(drafts) if number not in refused]
        # A diff or a record may be applied later, so its docs enter the ledger too.
        target.workspace.ledger.record((d.edit.symbol.qualified_name, d.edit.content) for d in kept)
        if self.json:
            for draft in kept:
                doc = {"summary": draft.doc.summary, "doc": draft.edit.content}
                self.output.record({**record(target.name, draft), **doc})
        elif self.diff:
            self.output.diff(target.name, source.raw, source.encode(result.text))
        elif kept:
            source.replace(result.text)
            self.output.note(
                f"{target.name}: {', '.join(d.edit.symbol.qualified_name for d in kept)}"
            )
        self._written += len(kept)

    def _decline(self, target: Target, symbol: Symbol, reason: str) -> None:
        self.output.error(f"{target.name}:{symbol.line}: no doc for `{symbol.name}`: {reason}")
