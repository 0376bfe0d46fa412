"""A U-AST as an SVG picture."""

from html import escape
from itertools import accumulate

from docshift.syntax.nodes import text
from shift_harness.structure.graph import Graph

_LETTER, _GAP, _ROW = 7.3, 18, 46  # pixels
_LONGEST_LABEL = 24
_STYLE = (
    "text{font:12px monospace;text-anchor:middle;paint-order:stroke;stroke:#fff;stroke-width:5px}"
    "path{fill:none;stroke:#999}.inner{fill:#555;font-size:10px}"
    ".adjacent{stroke:#3b7dd8;stroke-width:2}.flow{stroke:#e08a1e;stroke-width:1.5}"
)


def draw(graph: Graph, caption: str) -> str:
    """Put the leaves in a row, the tree above them, and data flow as arcs below."""
    labels = [node.type for node in graph.nodes]
    for leaf in graph.leaves:
        labels[leaf] = text(graph.nodes[leaf])[:_LONGEST_LABEL]
    half = {leaf: len(labels[leaf]) * _LETTER / 2 + 2 for leaf in graph.leaves}
    rights = list(accumulate((2 * width + _GAP for width in half.values()), initial=40.0))
    x = {leaf: right - half[leaf] for leaf, right in zip(half, rights[1:], strict=True)}
    spans, heights = {leaf: (at, at) for leaf, at in x.items()}, [0] * len(labels)
    for parent, child in reversed(graph.tree):
        low, high = spans.setdefault(child, (0, 0))
        spans[parent] = low, spans.get(parent, (low, high))[1]
        x[parent], heights[parent] = (
            sum(spans[parent]) / 2,
            max(heights[parent], heights[child] + 1),
        )
    floor = 60 + _ROW * max(heights, default=0)
    y = [floor - _ROW * height for height in heights]
    sags = [16 + abs(x[a] - x[b]) ** 0.5 * 4 for a, b in graph.flow]
    width, height = max(rights[-1] + 60, len(caption) * _LETTER + 40), floor + max([0, *sags]) + 30
    shapes = [
        *(f'<path d="M{x[a]:.0f} {y[a]}L{x.get(b, 0):.0f} {y[b] - 6}"/>' for a, b in graph.tree),
        *(
            f'<path class="adjacent" d="M{x[a] + half[a]:.0f} {floor}H{x[b] - half[b]:.0f}"/>'
            for a, b in graph.adjacent
        ),
        *(
            f'<path class="flow" d="M{x[a]:.0f} {floor + 9}q{(x[b] - x[a]) / 2:.0f} {2 * sag:.0f}'
            f' {x[b] - x[a]:.0f} 0"/>'
            for (a, b), sag in zip(graph.flow, sags, strict=True)
        ),
        *(
            _text(x.get(n, 0), y[n] + 4, label, "leaf" if n in half else "inner")
            for n, label in enumerate(labels)
        ),
        _text(width / 2, 22, caption, "caption"),
    ]
    size = f'width="{width:.0f}" height="{height:.0f}"'
    top = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{_STYLE}</style>'
    return "\n".join([top, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"])


def _text(x: float, y: float, label: str, kind: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in label)
    return f'<text class="{kind}" x="{x:.0f}" y="{y}">{escape(printable)}</text>'
