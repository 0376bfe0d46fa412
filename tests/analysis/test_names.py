import pytest

from docshift.analysis.names import Names
from support import parse


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".php", "<?php function f($a) { return mb_strlen(trim($a)) + absent($_GET) or die(1); }"),
        (".py", "def f(a):\n    return len(a) + absent(__file__)\n"),
        (".jsx", "function f(a) { return <div>{absent(parseInt(a))}</div>; }"),
    ],
)
def test_builtins_and_html_tags_need_no_declaration(suffix, source):
    assert Names(parse(source, suffix)).unresolved(0, len(source)) == ["absent"]
