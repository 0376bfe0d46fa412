"""The swap, the U-AST, global efficiency, and the choice of exemplars."""

import re
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docshift.syntax.nodes import text
from shift_harness.structure import efficiency
from shift_harness.structure.arms import Chooser
from shift_harness.structure.efficiency import Measure, Network, efficiencies, measure_all
from shift_harness.structure.files import Item
from shift_harness.structure.graph import build_graph
from shift_harness.structure.protocol import PRESETS
from shift_harness.structure.swap import swap
from support import make_tree, records, run_harness

# Every identifier is a single letter, and nothing else is.
FUNCTIONS = {
    "c": 'int f(struct s *a, int b) { /* note */ return a->c + g(b, "text"); }',
    "java": 'public F(int a, T b) { /* note */ this.c = a + b.g("text"); }',
    "c_sharp": 'public F(int a, T b) : this() { /* note */ c = a + b.G("text"); }',
    "javascript": 'f(a, {b}) { /* note */ return a.c + g(b, "text"); }',
    "typescript": 'function f(a: T, b: U) { /* note */ return a.c + g(b, "text"); }',
    "python": '    def f(a, b):  # note\n        return a.c + g(b, "text é")',
    "go": 'func (r *T) f(a, b U) V { /* note */ return a.c + g(b, "text") }',
    "ruby": 'def f(a, b) # note\n  @c = a.d + G.g(b, "text")\nend',
    "php": 'public function f($a, T $b) { /* note */ return $a->c + g($b, "text"); }',
}
LETTER = r"\b[A-Za-z]\b"


@pytest.mark.parametrize(("language", "code"), FUNCTIONS.items())
def test_a_swap_permutes_every_identifier_and_nothing_else(language, code):
    results = [swap(code, language, 100, seed) for seed in range(30)]
    for result in results:
        assert re.sub(LETTER, "_", result) == re.sub(LETTER, "_", code)
        assert Counter(re.findall(LETTER, result)) == Counter(re.findall(LETTER, code))
    places = zip(*(re.findall(LETTER, result) for result in results), strict=True)
    assert all(len(set(place)) > 1 for place in places)
    assert swap(code, language, 100, 0) == results[0]
    assert swap(code, language, 0, 0) == code


@given(st.integers(0, 100), st.integers())
def test_a_swap_moves_no_more_than_its_rate(rate, seed):
    names = [f"n{number}" for number in range(100)]
    result = swap(f"[{', '.join(names)}]", "python", rate, seed)[1:-1].split(", ")
    assert rate - 8 <= sum(map(str.__ne__, names, result)) <= rate


def test_swapping_names_is_a_renaming():
    code = "def f(a, b): return a + b * a + f"
    results = {swap(code, "python", 100, seed, "names") for seed in range(9)}
    assert len(results) > 1
    for result in results:
        assert len(set(zip(re.findall(LETTER, code), re.findall(LETTER, result), strict=True))) == 3


def flows(graph):
    return [(graph.leaves.index(a), graph.leaves.index(b)) for a, b in graph.flow]


def test_the_edges_of_a_small_function():
    code = "def f(a):\n    # note\n    b = a\n    return a"
    graph = build_graph(code, "python")
    assert " ".join(text(graph.nodes[n]) for n in graph.leaves) == "def f ( a ) : b = a return a"
    assert networkx.is_tree(networkx.Graph(graph.tree))
    assert len(graph.adjacent) == 10
    assert flows(graph) == [(3, 8), (8, 10)]
    assert sorted(flows(build_graph(code, "python", "def-use"))) == [(3, 8), (3, 10), (8, 6)]
    assert build_graph(code, "python", "raw").edges == graph.tree


@pytest.mark.parametrize(("language", "code"), FUNCTIONS.items())
def test_a_graph_has_nothing_of_the_wrapper(language, code):
    graph = build_graph(code, language)
    bare = re.sub(r"/\* note \*/|# note|\s", "", code)
    assert "".join(text(graph.nodes[n]) for n in graph.leaves).replace(" ", "") == bare


@st.composite
def networks(draw):
    size = draw(st.integers(1, 150))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    tree = [
        (rng.integers(max(n - draw(st.sampled_from([2, 999])), 0), n), n) for n in range(1, size)
    ]
    extra = rng.integers(size, size=(draw(st.integers(0, 40)), 2)).tolist()
    ends = np.flatnonzero(rng.random(size) < draw(st.sampled_from([0.05, 0.6, 1])))
    return Network(size, np.array(tree + extra, np.intp).reshape(-1, 2), ends)


@given(st.lists(networks(), max_size=4), st.sampled_from(["inverse", "distance"]))
def test_efficiency_is_what_networkx_finds(some, mean_of):
    wanted = []
    for each in some:
        graph, ends = networkx.Graph(each.edges.tolist()), each.ends.tolist()
        far = dict(networkx.all_pairs_shortest_path_length(graph))
        pairs = [far[a][b] for a in ends for b in ends if a != b]
        wanted.append(sum(1 / d if mean_of == "inverse" else d for d in pairs) / max(len(pairs), 1))
    assert efficiencies(some, mean_of) == pytest.approx(wanted)


def test_all_nodes_give_networkxs_own_figure_on_several_cores(monkeypatch):
    monkeypatch.setattr(efficiency, "_PARALLEL_ABOVE", 0)
    monkeypatch.setattr(efficiency, "_FUNCTIONS_PER_JOB", 4)
    functions = [(code, language) for language, code in FUNCTIONS.items()] + [("", "c")]
    graphs = (networkx.Graph(build_graph(*each).edges) for each in functions)
    found = measure_all(functions, Measure(nodes="all"))[:, 0]
    assert found == pytest.approx(list(map(networkx.global_efficiency, graphs)))


@pytest.mark.parametrize("flow", ["previous", "def-use", "raw"])
def test_deep_nesting_meets_no_recursion_limit(flow):
    code = f"int f(int a) {{ return {'!' * 1200}a; }}"
    assert 0 < measure_all([(code, "c")], Measure(flow))[0, 0] < 1
    assert swap(code, "c", 100, 0).count("a") == 2


def test_exemplars_are_the_least_efficient_and_the_control_is_as_long():
    codes = ["def f(a):\n" + "".join(f"    v{n} = {n}\n" for n in range(k)) for k in range(1, 101)]
    items = [Item(str(n), "python", (code,), "", "") for n, code in enumerate(codes)]
    protocol = PRESETS["quick"]["summarize"]
    chooser = Chooser(items, protocol)
    assert chooser.choose("exemplars", 10, 0) == list(range(90, 100))
    assert Chooser(items, replace(protocol, exemplars="highest")).choose("exemplars", 2, 0) == [
        0,
        1,
    ]
    matched, anywhere = (chooser.choose(choice, 10, 0) for choice in ("length", "random"))
    assert len(matched) == len(anywhere) == 10
    assert min(anywhere) < 70 < min(matched) < 90
    assert chooser.choose("random", 10, 1) != anywhere == chooser.choose("random", 10, 0)


def test_a_function_is_drawn_and_its_text_stays_text(tmp_path):
    make_tree(tmp_path, {"a.c": 'int x;\nint f(int a) {\n  return g(a, "</svg>&\x07");\n}\n'})
    picture = ElementTree.fromstring(run_harness("graph", "a.c:3", cwd=tmp_path).stdout)
    labels = [each.text for each in picture if each.get("class") == "leaf"]
    assert labels[:2] == ["int", "f"] and '"</svg>& "' in labels
    assert sum(each.get("class") == "flow" for each in picture) == 1
    (row,) = records(run_harness("graph", "a.c:2", "--json", cwd=tmp_path).stdout)
    assert row["leaves"] == len(labels) and 0 < row["efficiency"] < 1
    assert "no function" in run_harness("graph", "a.c:1", cwd=tmp_path).stderr
