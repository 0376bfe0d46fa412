"""Run each language's own parser.

Each reads paths, and prints a line `F DIGEST` for each file's code without comments, or `F ERROR`.
A line `D NEEDS_DOC NAME DOC` follows for each declaration. Tabs separate the fields.

The TypeScript parser needs `typescript` 5 on NODE_PATH, and the C# one a .NET SDK at DOTNET_ROOT.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from docshift.cache import digest

HERE = Path(__file__).parent
_COMMANDS: dict[str, list[str | Path]] = {
    "javascript": ["node", HERE / "parse.cjs"],
    "typescript": ["node", HERE / "parse.cjs"],
    "java": ["java", HERE / "Parse.java"],
    "go": ["go", "run", HERE / "parse.go"],
    "ruby": ["ruby", HERE / "parse.rb"],
    "php": ["php", HERE / "parse.php"],
}


@dataclass(frozen=True)
class Declaration:
    needs_doc: bool
    name: str  # empty where it has no plain one
    has_doc: bool
    markers: list[str]


@dataclass
class Reading:
    code: str
    declarations: list[Declaration] = field(default_factory=list)


def read_all(files: Sequence[tuple[Path, str]]) -> dict[Path, Reading]:
    languages, found = defaultdict(list), dict[Path, Reading]()
    for path, language in files:
        languages[language].append(path)
    for language, paths in languages.items():
        readings: list[Reading] = []
        for kind, *fields in _rows(language, paths):
            if kind == "F":
                readings.append(Reading(fields[0]))
            else:
                needs, name, doc = fields
                markers = re.findall(r"Mark(\d+) ", doc)
                readings[-1].declarations.append(
                    Declaration(needs == "1", name, bool(doc), markers)
                )
        found |= zip(paths, readings, strict=True)
    return found


def _rows(language: str, paths: list[Path]) -> list[list[str]]:
    if language == "python":
        return [row for path in paths for row in _python(path)]
    with tempfile.TemporaryDirectory() as folder:
        command = _COMMANDS.get(language) or _built_for_c_sharp(Path(folder))
        names = "".join(f"{path}\n" for path in paths).encode()
        output = subprocess.run(command, input=names, stdout=subprocess.PIPE, check=True).stdout
    return [line.decode(errors="replace").split("\t", 3) for line in output.splitlines()]


def _python(path: Path) -> Iterator[list[str]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        yield ["F", "ERROR"]
        return
    rows = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            doc = ast.get_docstring(node)
            overload = any(ast.unparse(each).endswith("overload") for each in node.decorator_list)
            needs = not overload and not isinstance(node, ast.ClassDef)
            rows.append(["D", str(int(needs)), node.name, doc or ""])
            node.body = node.body[doc is not None :]
    yield ["F", digest(ast.dump(tree))]
    yield from rows


def _built_for_c_sharp(folder: Path) -> list[str | Path]:
    root = Path(os.environ["DOTNET_ROOT"])
    roslyn, runtime = (
        max(root.glob("sdk/*/Roslyn/bincore")),
        max(root.glob("shared/*.NETCore.App/*")),
    )
    libraries = [*roslyn.glob("Microsoft.CodeAnalysis*.dll")]
    for library in libraries:
        shutil.copy(library, folder)
    used = [*libraries, *(f for f in runtime.glob("System.*.dll") if "Native" not in f.name)]
    program = folder / "parse.dll"
    options = ["-nologo", f"-out:{program}", *(f"-r:{library}" for library in used)]
    subprocess.run([root / "dotnet", roslyn / "csc.dll", *options, HERE / "Parse.cs"], check=True)
    framework = {"framework": {"name": "Microsoft.NETCore.App", "version": runtime.name}}
    (folder / "parse.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": framework}))
    return [root / "dotnet", program]
