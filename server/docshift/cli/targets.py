"""From the command's arguments to the files and symbols that need a doc."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from docshift.cli.output import Output, shown
from docshift.errors import SettingsError, SourceError
from docshift.syntax.parse import Parsed
from docshift.syntax.source import SourceFile, decode_source, read_bytes
from docshift.syntax.symbols import Symbol
from docshift.workspace.domain import find_root
from docshift.workspace.git import file_at, resolve_commit
from docshift.workspace.scan import is_excluded, is_generated, scan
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


def existing(path: Path) -> Path:
    if not path.exists():
        raise SettingsError(f"{path}: no such file or folder")
    return path.resolve()


def open_workspace(root: Path, output: Output) -> tuple[Workspace, list[str]]:
    """Open and refresh a workspace. Also give a message for each file that cannot be read."""
    workspace = Workspace(root)
    for warning in workspace.settings.warnings:
        output.warn(warning)
    return workspace, workspace.refresh(output.counter("Indexing"))


def find_targets(arguments: list[str], output: Output) -> list[Target]:
    workspaces: dict[Path, Workspace] = {}
    targets: dict[Path, Target] = {}
    for argument in arguments:
        at_line = None if Path(argument).exists() else re.fullmatch(r"(.+?):(\d+)(:\d+)?", argument)
        typed = Path(at_line[1] if at_line else argument)
        try:
            path = existing(typed)
        except SettingsError as error:
            if len(arguments) == 1:
                raise
            output.error(str(error))
            continue
        if at_line and (path.is_dir() or int(at_line[2]) < 1):
            raise SettingsError(f"{argument}: a line needs a file, and lines count from 1")
        if (root := find_root(path)) not in workspaces:
            workspaces[root], _ = open_workspace(root, output)
        workspace = workspaces[root]
        if path.is_dir():
            for file in (root / each for each in scan(root, workspace.settings.exclude, path)):
                targets.setdefault(file, Target(workspace, file, shown(file))).in_folder = True
            continue
        target = targets.setdefault(path, Target(workspace, path, typed.as_posix()))
        if at_line:
            target.lines.add(int(at_line[2]))
        else:
            target.named = True
    return sorted(targets.values(), key=lambda target: target.path)


@dataclass
class Selector:
    """Chooses a file's symbols, as `--all` and `--changed` ask."""

    everything: bool
    ref: str | None
    _commits: dict[Path, str] = field(default_factory=dict)

    def select(self, target: Target) -> tuple[SourceFile | None, list[Symbol], list[str]]:
        """Give the file, the symbols to document, and a message for each line that has none."""
        workspace, raw = target.workspace, read_bytes(target.path)
        path = workspace.relative(target.path)
        if not (target.named or target.lines) and is_generated(raw):
            return None, [], []
        source = decode_source(target.path, raw)
        parsed = source.parsed
        asked = {line: parsed.symbol_at(line - 1) for line in sorted(target.lines)}
        problems = [f"{line}: no function or class here" for line, s in asked.items() if s is None]
        chosen = {_place(symbol): symbol for symbol in asked.values() if symbol}
        if (target.named or target.in_folder) and not is_excluded(path, workspace.settings.exclude):
            for symbol in self._changed(target, parsed):
                usual = workspace.usually_documents(path, parsed.language, symbol, target.named)
                if usual or (self.everything and symbol.kind != "module"):
                    chosen[_place(symbol)] = symbol
        return source, [chosen[at] for at in sorted(chosen) if not chosen[at].documented], problems

    def _changed(self, target: Target, parsed: Parsed) -> Iterator[Symbol]:
        before: set[tuple[str, str]] = set()
        if self.ref is not None:
            root = target.workspace.root
            if root not in self._commits:
                self._commits[root] = resolve_commit(root, self.ref)
            with suppress(SourceError):
                old = decode_source(
                    target.path, file_at(target.path, self._commits[root]) or b""
                ).parsed
                before = {_identity(old, symbol) for symbol in old.documentable}
        return (s for s in parsed.documentable if not before or _identity(parsed, s) not in before)


def _place(symbol: Symbol) -> int:
    return -1 if symbol.kind == "module" else symbol.start


def _identity(parsed: Parsed, symbol: Symbol) -> tuple[str, str]:
    return symbol.qualified_name, " ".join(parsed.code(symbol).split())
