"""A function's U-AST: its syntax tree, with edges between adjacent leaves and along data flow."""

from dataclasses import dataclass
from itertools import pairwise

from tree_sitter import Node

from docshift.analysis.flow import data_flow, is_leaf
from shift_harness.corpus.fragment import parse_fragment
from shift_harness.structure.swap import is_identifier

Edge = tuple[int, int]


@dataclass(frozen=True)
class Graph:
    """Nodes are numbered in preorder. Comments are left out, and a string is one leaf."""

    nodes: list[Node]
    leaves: list[int]
    tree: list[Edge]  # from parent to child
    adjacent: list[Edge]
    flow: list[Edge]

    @property
    def edges(self) -> list[Edge]:
        return self.tree + self.adjacent + self.flow


def build_graph(code: str, language: str, flow: str = "previous") -> Graph:
    """Data flow joins a name to its `previous` occurrence, or is `def-use`. `raw` is the tree."""
    data = code.encode("utf-8", "replace")
    root, offset = parse_fragment(data, language)
    tops = [n for n in root.named_children if not n.is_extra and n.start_byte >= offset]
    root = tops[0] if len(tops) == 1 else root
    nodes: list[Node] = []
    leaves, tree, pending = [], [], [(root, -1)]
    while pending:
        node, parent = pending.pop()
        if "comment" in node.type:
            continue
        number = len(nodes)
        nodes.append(node)
        tree.append((parent, number))
        if is_leaf(node):
            leaves.append(number)
        else:
            pending += [(child, number) for child in reversed(node.children)]
    if flow == "raw":
        return Graph(nodes, leaves, tree[1:], [], [])
    links = _def_use(root, leaves) if flow == "def-use" else _previous(nodes, leaves)
    return Graph(nodes, leaves, tree[1:], list(pairwise(leaves)), links)


def _previous(nodes: list[Node], leaves: list[int]) -> list[Edge]:
    last: dict[bytes | None, int] = {}
    edges = []
    for number in leaves:
        if is_identifier(nodes[number]):
            if (name := nodes[number].text) in last:
                edges.append((last[name], number))
            last[name] = number
    return edges


def _def_use(root: Node, leaves: list[int]) -> list[Edge]:
    flows = data_flow(root)[1].items()
    return [(leaves[a], leaves[b]) for b, flow in flows for a in sorted(flow.sources) if a != b]
