"""`graph`."""

import re
from pathlib import Path

from tree_sitter import Node, Parser

from docshift.cli.output import Output
from docshift.errors import SettingsError, SourceError
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import text
from docshift.syntax.source import read_bytes, read_source
from shift_harness.corpus.fragment import grammar
from shift_harness.structure.drawing import draw
from shift_harness.structure.efficiency import Network, efficiencies
from shift_harness.structure.graph import build_graph

_FUNCTION = re.compile("function|method|constructor|func_literal")


def draw_function(output: Output, target: str, flow: str, out: Path | None, as_json: bool) -> None:
    name, _, line = target.rpartition(":")
    if not (line.isdecimal() and int(line) and Path(name).is_file()):
        raise SettingsError(f"{target}: name a file and a line of a function, as in app.py:12")
    if out and out.exists():
        raise SettingsError(f"{out}: exists already")
    try:
        root, lines, language = _tree(Path(name))
        graph = build_graph(text(_function_at(root, lines, int(line) - 1)), language, flow)
    except SourceError as error:
        raise SourceError(f"{target}: {error}") from error
    efficiency = float(efficiencies([Network.of(graph, "leaves")])[0])
    picture = draw(graph, f"{Path(name).name}:{line}, global efficiency {efficiency:.4f}")
    if out:
        out.write_text(picture, "utf-8")
    if out or as_json:
        counts = {"nodes": len(graph.nodes), "leaves": len(graph.leaves), "edges": len(graph.edges)}
        (output.record if as_json else output.table)({**counts, "efficiency": efficiency})
    else:
        for each in picture.splitlines():
            output.line(each)


def _tree(path: Path) -> tuple[Node, Lines, str]:
    if path.suffix.lower() in (".c", ".h"):
        data = read_bytes(path).decode("utf-8-sig", "replace").encode()
        return Parser(grammar("c")).parse(data).root_node, Lines(data), "c"
    parsed = read_source(path).parsed
    return parsed.root, parsed.lines, parsed.language.name


def _function_at(root: Node, lines: Lines, row: int) -> Node:
    """Find the function that starts on a row, or else the innermost that holds it."""
    around, start, end = [root], lines.start(row), lines.start(row + 1)
    for node in around:
        around += [n for n in node.children if n.start_byte < end and n.end_byte > start]
    found = [n for n in around if _FUNCTION.search(n.type) and n.child_by_field_name("body")]
    if not found:
        raise SourceError("no function is there")
    return next((node for node in found if node.start_byte >= start), found[-1])
