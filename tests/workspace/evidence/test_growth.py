"""Time grows no faster than the file does."""

import time

import pytest

from docshift.analysis.function_facts import facts_of
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from support import make_tree, open_workspace

# A file's name, its opening, a part that is repeated with its number for `§`, and its end.
FILES = {
    "methods": ("a.py", "class A:\n", " def f§(self, a):\n  self.v§ = a\n  self.b.put(a)\n", ""),
    "fields": ("A.java", "class A {\n", "boolean v§; void f§() { if (v§) B.g(); }\n", "}"),
    "handlers": ("a.py", "def f(a):\n", " try: a.b = §\n except Exception: return\n", ""),
    "stream": ("A.java", "class A { B f(B a) { return a\n", ".map(b -> b)\n", ".toList(); } }"),
}


def seconds(root, case, count):
    name, opening, part, end = FILES[case]
    code = opening + "".join(part.replace("§", str(n)) for n in range(count)) + end
    root = make_tree(root, {name: code})
    parsed = read_source(root / name).parsed
    document, symbols = Document(open_workspace(root), root / name, parsed), parsed.symbols
    start = time.process_time()
    for symbol in symbols:
        document.evidence(symbol, facts_of(parsed, symbol))
    return time.process_time() - start


@pytest.mark.parametrize("case", FILES)
def test_facts_and_evidence_take_linear_time(tmp_path, case):
    small, large = (seconds(tmp_path / str(count), case, count) for count in (100, 1000))
    assert large < 25 * small + 0.5
