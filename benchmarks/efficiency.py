"""Time global efficiency beside networkx: python benchmarks/efficiency.py FILE [EVERY]

The file has a Java function a line. networkx gets every EVERYth, and its time is scaled up.
"""

import sys
import time
from pathlib import Path

import networkx
import numpy as np

from shift_harness.structure.efficiency import Measure, Network, efficiencies, measure_all
from shift_harness.structure.graph import build_graph


def by_networkx(graph: networkx.Graph, leaves: list[int]) -> float:
    total = 0.0
    for leaf in leaves:
        distances = networkx.single_source_shortest_path_length(graph, leaf)
        total += sum(1 / distances[other] for other in leaves if other != leaf)
    return total / max(len(leaves) * (len(leaves) - 1), 1)


def main() -> None:
    codes = Path(sys.argv[1]).read_text("utf-8").splitlines()
    every, clock = int(sys.argv[2]) if sys.argv[2:] else 1, time.perf_counter
    started = clock()
    whole = measure_all([(code, "java") for code in codes], Measure())[:, 0]
    print(f"{len(codes)} functions from source, on all cores: {clock() - started:.2f} s")

    networks = [Network.of(build_graph(code, "java"), "leaves") for code in codes]
    started = clock()
    ours = efficiencies(networks)
    seconds = clock() - started
    graphs = [(networkx.Graph(n.edges.tolist()), n.ends.tolist()) for n in networks[::every]]
    started = clock()
    theirs = [by_networkx(*each) for each in graphs]
    peer = (clock() - started) * every
    assert np.allclose(ours[::every], theirs) and np.allclose(ours, whole)
    print(f"from graphs, on one core: {seconds:.3f} s; networkx {peer:.1f} s")
    print(f"{peer / seconds:.0f} times")


if __name__ == "__main__":
    main()
