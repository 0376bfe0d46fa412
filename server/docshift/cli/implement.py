"""`docshift implement`: write each named stub's body, then save or show it."""

from dataclasses import dataclass

from docshift.cli.output import Output
from docshift.cli.records import record
from docshift.cli.targets import Target
from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.syntax.source import SourceFile, read_source
from docshift.workspace.document import Document
from docshift.writer.bodies.checks import apply_body, require_stub


@dataclass
class ImplementCommand:
    engine: Engine
    output: Output
    diff: bool
    json: bool

    def run(self, targets: list[Target]) -> None:
        for target in targets:
            try:
                self._implement_file(target, read_source(target.path))
            except SourceError as error:
                self.output.error(f"{target.name}: {error}")

    def _implement_file(self, target: Target, source: SourceFile) -> None:
        if not (self.diff or self.json):
            source.check_writable()
        parsed = source.parsed
        # From the bottom up, so that the lines still to do stay where they were.
        for done, line in enumerate(sorted(target.lines, reverse=True)):
            self.output.counter("Implementing")(done, len(target.lines))
            if (symbol := parsed.symbol_at(line - 1)) is None:
                self.output.error(f"{target.name}:{line}: no function here")
                continue
            try:
                require_stub(parsed, symbol)
                self.engine.connect(self.output.downloading)
                document = Document(target.workspace, target.path, parsed, source.encoding)
                draft = self.engine.bodies(document).draft(symbol)
                source.check_storable(draft.edit.text)
                parsed, _ = apply_body(parsed, draft.edit)
            except SourceError as error:
                self.output.error(f"{target.name}:{line}: no body for `{symbol.name}`: {error}")
                continue
            if self.json:
                self.output.record({**record(target.name, draft), "body": draft.text})
        if self.json or parsed is source.parsed:
            return
        if self.diff:
            self.output.diff(target.name, source.raw, source.encode(parsed.text))
        else:
            source.replace(parsed.text)
            self.output.note(f"{target.name}: written, but not run. Read it before you trust it.")
