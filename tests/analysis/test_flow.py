import pytest

from docshift.analysis.flow import data_flow
from docshift.syntax.nodes import text
from support import parse


@pytest.mark.parametrize(
    ("suffix", "source", "lines"),
    [
        (".py", "x = 1\nx = 2\nuse(x)", {2}),
        (".py", "x = 1\nif c:\n    x = 2\nuse(x)", {1, 3}),
        (".py", "x = 1\nif c:\n    x = 2\nelse:\n    x = 3\nuse(x)", {3, 5}),
        (".py", "for x in items:\n    use(x)", {1}),
        (".js", "let x = 1\nwhile (c) {\n  use(x)\n  x++\n}", {1, 4}),
        (".go", "package p\nfunc f(x int) {\n  use(x)\n}", {2}),
        (".cs", "var x = 1;\nx += 2;\nuse(x);", {2}),
    ],
)
def test_the_definitions_that_reach_a_use(suffix, source, lines):
    leaves, flows = data_flow(parse(source, suffix).root)
    use = list(map(text, leaves)).index("use") + 2
    assert {leaves[number].start_point.row + 1 for number in flows[use].sources} == lines
