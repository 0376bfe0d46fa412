"""Exact global efficiency, by a breadth-first search from 64 nodes at once in the bits of a word.

Many such searches, over many graphs, lie end to end in one array and advance together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

import numpy as np

from docshift.workspace.index.parallel import map_on_cores
from shift_harness.structure.graph import Graph, build_graph

_BITS = 64
_NODES_AT_ONCE = 2**14  # which fit a core's cache
_SHORT_ROWS = 6  # Up to this many neighbours of each node are gathered a column at a time.
_FUNCTIONS_PER_JOB = 500
_PARALLEL_ABOVE = 10**6  # characters of code


@dataclass(frozen=True)
class Measure:
    flow: str = "previous"
    nodes: str = "leaves"  # or "all"
    mean_of: str = "inverse"  # or "distance", as the paper's equation has it


@dataclass(frozen=True)
class Network:
    size: int
    edges: np.ndarray  # two nodes a row
    ends: np.ndarray  # the nodes whose pairs count

    @classmethod
    def of(cls, graph: Graph, nodes: str) -> "Network":
        edges = np.fromiter(chain.from_iterable(graph.edges), np.intp).reshape(-1, 2)
        ends = np.array(graph.leaves, np.intp) if nodes == "leaves" else np.arange(len(graph.nodes))
        return cls(len(graph.nodes), edges, ends)


def measure_all(functions: Sequence[tuple[str, str]], measure: Measure) -> np.ndarray:
    """Give a row of efficiency and number of leaves for each code and language."""
    step, work = _FUNCTIONS_PER_JOB, partial(_measure_some, measure)
    jobs = [functions[n : n + step] for n in range(0, len(functions), step)]
    large = sum(len(code) for code, _ in functions) > _PARALLEL_ABOVE
    return np.concatenate(list((map_on_cores if large else map)(work, jobs)))


def _measure_some(measure: Measure, functions: Sequence[tuple[str, str]]) -> np.ndarray:
    graphs = (build_graph(code, language, measure.flow) for code, language in functions)
    networks, lengths = zip(
        *((Network.of(graph, measure.nodes), len(graph.leaves)) for graph in graphs), strict=True
    )
    return np.column_stack([efficiencies(networks, measure.mean_of), lengths])


def efficiencies(networks: Sequence[Network], mean_of: str = "inverse") -> np.ndarray:
    totals = np.zeros(len(networks))
    for batch in _batches(networks):
        sums = _search([(networks[number], first) for number, first in batch], mean_of)
        np.add.at(totals, [number for number, _ in batch], sums)
    ends = np.array([len(network.ends) for network in networks])
    return np.asarray(totals / np.maximum(ends * (ends - 1), 1))


def _batches(networks: Sequence[Network]) -> Iterator[list[tuple[int, int]]]:
    """List searches, each a network and its first source. Similar sizes finish together."""
    batch, nodes = [], 0
    for number in sorted(range(len(networks)), key=lambda n: networks[n].size):
        for first in range(0, len(networks[number].ends), _BITS):
            batch.append((number, first))
            nodes += networks[number].size
            if nodes >= _NODES_AT_ONCE:
                yield batch
                batch, nodes = [], 0
    if batch:
        yield batch


def _search(searches: Sequence[tuple[Network, int]], mean_of: str) -> np.ndarray:
    """Sum, for each search, over the pairs of one of its sources and another end."""
    networks = [network for network, _ in searches]
    sizes = np.array([(each.size, len(each.edges), len(each.ends)) for each in networks])
    starts, size = sizes.cumsum(0) - sizes, sizes[:, 0].sum()
    edges = np.concatenate([each.edges for each in networks])
    edges += starts[:, :1].repeat(sizes[:, 1], 0)
    ends = np.concatenate([each.ends for each in networks]) + starts[:, 0].repeat(sizes[:, 2])
    firsts = starts[:, 2] + [first for _, first in searches]
    bits = np.arange(len(ends)) - firsts.repeat(sizes[:, 2])
    sources = (bits >= 0) & (bits < _BITS)
    reached = np.zeros(size, np.uint64)
    reached[ends[sources]] = np.uint64(1) << bits[sources].astype(np.uint64)

    neighbours, known, sums = (
        _Neighbours(edges, size),
        sources.astype(np.uint8),
        np.zeros(len(ends)),
    )
    wanted = np.add.reduceat(sources, starts[:, 2], dtype=np.intp) @ sizes[:, 2]
    for distance in count(1):
        if known.sum() == wanted:  # This always happens, because the graph is connected.
            break
        reached = neighbours.spread(reached)
        found = np.bitwise_count(reached.take(ends))
        sums += (found - known) * (1 / distance if mean_of == "inverse" else float(distance))
        known = found
    return np.add.reduceat(sums, starts[:, 2])


class _Neighbours:
    def __init__(self, edges: np.ndarray, size: int) -> None:
        heads, tails = edges.ravel(), edges[:, ::-1].ravel()
        order = heads.argsort(kind="stable")
        heads, tails = heads[order], tails[order]
        degrees = np.bincount(heads, minlength=size)
        ranks = np.arange(len(heads)) - (degrees.cumsum() - degrees)[heads]
        short = ranks < _SHORT_ROWS
        self._columns = np.tile(np.arange(size), (_SHORT_ROWS, 1))  # A node pads its own row.
        self._columns[ranks[short], heads[short]] = tails[short]
        self._rest = heads[~short], tails[~short]

    def spread(self, reached: np.ndarray) -> np.ndarray:
        wider = np.bitwise_or.reduce(reached.take(self._columns)) | reached
        np.bitwise_or.at(wider, self._rest[0], reached.take(self._rest[1]))
        return np.asarray(wider)
