"""From the command's arguments to the files and symbols that need a doc."""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from docshift.cli.output import Output, shown
from docshift.errors import SettingsError
from docshift.syntax.source import SourceFile, decode_source, read_bytes
from docshift.syntax.symbols import Symbol
from docshift.workspace.discovery.changes import Changes
from docshift.workspace.discovery.domain import find_root
from docshift.workspace.discovery.folders import GENERATED
from docshift.workspace.discovery.generated import is_generated
from docshift.workspace.discovery.scan import EXCLUDED, Skip, is_excluded, scan
from docshift.workspace.workspace import Workspace


@dataclass
class Target:
    """One file, and every way in which the arguments named it."""

    workspace: Workspace
    path: Path
    name: str  # for messages
    lines: set[int] = field(default_factory=set)
    in_folder: bool = False
    named: bool = False

    @property
    def is_excluded(self) -> bool:
        return is_excluded(self.workspace.relative(self.path), self.workspace.settings.exclude)

    def skip(self, reason: str, output: Output) -> None:
        output.skip(self.path, reason, self.name if self.named or self.lines else "")


def existing(path: Path) -> Path:
    if not path.exists():
        raise SettingsError(f"{path}: no such file or folder")
    return path.resolve()


def open_workspace(root: Path, output: Output) -> tuple[Workspace, list[str]]:
    """Open and refresh a workspace. Also give a message for each file that cannot be read."""
    workspace = Workspace(root)
    for warning in (*workspace.domain.warnings, *workspace.settings.warnings):
        output.warn(warning)
    return workspace, workspace.refresh(output.counter("Indexing"))


def split_line(argument: str) -> tuple[Path, int | None]:
    """Read a path, FILE:LINE or FILE:LINE:COLUMN."""
    at_line = None if Path(argument).exists() else re.fullmatch(r"(.+?):(\d+)(:\d+)?", argument)
    return (Path(at_line[1]), int(at_line[2])) if at_line else (Path(argument), None)


def find_targets(arguments: list[str], output: Output) -> list[Target]:
    workspaces: dict[Path, Workspace] = {}
    targets: dict[Path, Target] = {}
    for argument in arguments:
        typed, line = split_line(argument)
        try:
            path = existing(typed)
        except SettingsError as error:
            if len(arguments) == 1:
                raise
            output.error(str(error))
            continue
        if line is not None and (path.is_dir() or line < 1):
            raise SettingsError(f"{argument}: a line needs a file, and lines count from 1")
        if (root := find_root(path)) not in workspaces:
            workspaces[root], _ = open_workspace(root, output)
        workspace = workspaces[root]
        if path.is_dir():
            found = scan(root, workspace.settings.exclude, path, partial(_count_skip, root, output))
            for file in (root / each for each in found):
                targets.setdefault(file, Target(workspace, file, shown(file))).in_folder = True
            continue
        target = targets.setdefault(path, Target(workspace, path, typed.as_posix()))
        if line:
            target.lines.add(line)
        else:
            target.named = True
    for path in targets:  # One argument may name what another left out.
        output.skipped.files.pop(path, None)
    return sorted(targets.values(), key=lambda target: target.path)


def _count_skip(root: Path, output: Output, skip: Skip) -> None:
    path = root / skip.path
    if skip.unreadable:
        output.error(f"{shown(path)}: cannot read this folder: {skip.reason}")
    elif skip.is_folder:
        output.skipped.folders[path] = (skip.reason, shown(path))
    else:
        output.skip(path, skip.reason)


@dataclass
class Selector:
    """Chooses a file's symbols, as `--all` and `--changed` ask."""

    everything: bool
    ref: str | None
    _changes: dict[Path, Changes] = field(default_factory=dict)

    def select(
        self, target: Target, output: Output
    ) -> tuple[SourceFile | None, list[Symbol], list[str]]:
        """Give the file, the symbols to document, and a message for each line that has none."""
        if target.is_excluded and not target.lines:
            target.skip(EXCLUDED, output)
            return None, [], []
        workspace, raw = target.workspace, read_bytes(target.path)
        path = workspace.relative(target.path)
        if not (target.named or target.lines) and is_generated(raw):
            target.skip(GENERATED, output)
            return None, [], []
        source = decode_source(target.path, raw)
        parsed = source.parsed
        asked = {line: parsed.symbol_at(line - 1) for line in sorted(target.lines)}
        problems = [f"{line}: no function or class here" for line, s in asked.items() if s is None]
        chosen = {_place(symbol): symbol for symbol in asked.values() if symbol}
        if (target.named or target.in_folder) and not target.is_excluded:
            for symbol in self._changed(target, source):
                usual = workspace.usually_documents(path, parsed.language, symbol, target.named)
                if usual or (self.everything and symbol.kind != "module"):
                    chosen[_place(symbol)] = symbol
        return source, [chosen[at] for at in sorted(chosen) if not chosen[at].documented], problems

    def _changed(self, target: Target, source: SourceFile) -> list[Symbol]:
        if self.ref is None:
            return source.parsed.documentable
        if (root := target.workspace.root) not in self._changes:
            self._changes[root] = Changes(root, self.ref)
        return self._changes[root].changed_symbols(source)


def _place(symbol: Symbol) -> int:
    return -1 if symbol.kind == "module" else symbol.start
