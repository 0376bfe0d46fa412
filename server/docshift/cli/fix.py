"""`docshift check --fix` and `--diff`: make a file's fixes, then save or show them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from docshift.cli.output import Output
from docshift.cli.targets import Target
from docshift.errors import ModelError, SourceError
from docshift.lint.findings import Finding
from docshift.lint.fixes.plan import Safety, chosen, find_fixes
from docshift.models.interface import CancelCheck, Model, Slot
from docshift.syntax.source import SourceFile, decode_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.document import Document
from docshift.writer.edits import Edit, apply_valid

if TYPE_CHECKING:
    from docshift.engine import Engine


@dataclass
class _Unreachable:
    """Takes the place of a model that has failed, so that each doc does not wait for it again."""

    error: ModelError

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        raise self.error


@dataclass
class Fixer:
    output: Output
    model: tuple[str | None, str | None]  # its name and its endpoint
    unsafe: bool = False
    preview: bool = False
    _made: int = 0
    _withheld: int = 0

    @property
    def summary(self) -> str:
        made = f", {self._made} fix{'es' * (self._made != 1)} {'shown' if self.preview else 'made'}"
        return made + f", {self._withheld} more with --unsafe-fixes" * bool(self._withheld)

    def fix(
        self,
        target: Target,
        source: SourceFile,
        found: list[Finding],
        find: Callable[[SourceFile], list[Finding]],
    ) -> list[Finding]:
        """Make the fixes, and give the findings that the file then has."""
        document = Document(target.workspace, target.path, source.parsed, source.encoding)
        groups = (list(group) for _, group in groupby(found, lambda each: id(each.symbol)))
        try:
            if not self.preview:
                source.check_writable()
            edits = filter(None, (self._edit(target, document, each) for each in groups))
            changes = [change for change in edits if self._is_storable(target, source, change[0])]
            result, refused = apply_valid(source.parsed, [edit for edit, _ in changes])
            raw = source.encode(result.text) if len(refused) < len(changes) else source.raw
            if self.preview:
                self.output.diff(target.name, source.raw, raw)
            elif raw != source.raw:
                source.replace(result.text)
        except SourceError as error:
            self.output.error(f"{target.name}: {error}")
            return found
        for number, (edit, titles) in enumerate(changes):
            if number in refused:
                self._note(target, edit.symbol, f"not fixed: {refused[number]}")
                continue
            self._made += len(titles)
            for title in () if self.preview else titles:
                self._note(target, edit.symbol, title)
        return found if self.preview or raw == source.raw else find(decode_source(target.path, raw))

    def _edit(
        self, target: Target, document: Document, found: list[Finding]
    ) -> tuple[Edit, list[str]] | None:
        """Give the edit of one symbol's doc, and a title for each fix in it."""
        symbol, progress = found[0].symbol, self.output.downloading
        if not symbol.documented:
            return self._new_doc(target, document, symbol)
        options = find_fixes(document, symbol, [each.result for each in found])
        self._withheld += sum(fix.safety is Safety.LIKELY and not self.unsafe for fix in options)
        if not (fixes := chosen(options, self.unsafe)):
            return None
        from docshift.lint.fixes.apply import apply_fixes  # A plain check does without it.

        draft = apply_fixes(self._engine.docs(document, progress=progress).reviser(symbol), fixes)
        for error in dict.fromkeys(draft.refused.values()):
            self._failed(target, symbol, error)
        made = [fix for fix in fixes if fix not in draft.refused]
        titles = [fix.title + " (unsafe)" * (fix.safety is not Safety.SAFE) for fix in made]
        return (draft.edit, titles) if made else None

    def _new_doc(
        self, target: Target, document: Document, symbol: Symbol
    ) -> tuple[Edit, list[str]] | None:
        try:
            self._engine.connect(self.output.downloading)
            draft = self._engine.docs(document).draft(symbol)
        except (SourceError, ModelError) as error:
            self._failed(target, symbol, error)
            return None
        target.workspace.ledger.record([(symbol.qualified_name, draft.text)])
        return draft.edit, ["Write the doc"]

    def _is_storable(self, target: Target, source: SourceFile, edit: Edit) -> bool:
        try:
            source.check_storable(edit.text)
        except SourceError as error:
            self._failed(target, edit.symbol, error)
            return False
        return True

    def _failed(self, target: Target, symbol: Symbol, error: SourceError | ModelError) -> None:
        if isinstance(error, SourceError):
            self._note(target, symbol, f"not fixed: {error}")
        else:
            self.output.error(f"{error}; only the fixes that need no model are made")
            self._engine = self._new_engine(_Unreachable(error))

    def _note(self, target: Target, symbol: Symbol, message: str) -> None:
        self.output.note(f"{target.name}:{symbol.line}: {symbol.qualified_name}: {message}")

    @cached_property
    def _engine(self) -> "Engine":
        return self._new_engine(None)

    def _new_engine(self, model: Model | None) -> "Engine":
        from docshift.engine import Engine
        from docshift.models.choice import choose_model

        return Engine(choose_model(*self.model), model, self.output.warn)
