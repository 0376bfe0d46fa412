import pytest

from docshift.lint.check_summary import CheckSummary
from docshift.lint.findings import findings
from fixing import opened
from support import make_tree, open_workspace

DOC = '    """Scale a length.\n\n    Args:\n        size: How long it is.\n    """\n    go()\n'
ADDED = f"def scale(size, factor, unit):\n{DOC}"
RAISES = '''
class Fault(Exception): pass
class Jam(Fault): pass
def feed():
    """Feed a sheet.

    Raises:
        Fault: If it fails.
    """
    raise Jam()
    raise KeyError()
'''
METHOD = "class A {\n  /**\n   * Go.\n   * @param a It.\n   */\n  void go(int b) {}\n}\n"


def shown(reports):
    return [(each.symbol.line, each.key, each.message) for each in reports]


@pytest.mark.parametrize(
    ("name", "source", "subjects"),
    [
        ("a.py", f"def scale(size):\n{DOC}", []),
        ("a.py", f"{ADDED}def grow(length):\n{DOC}", ["factor", "unit", "length"]),
        ("a.py", f"# docshift: ignore\n{ADDED}", []),
        ("a.py", f"# Docshift: ignore[param-missing:Unit]\n{ADDED}", ["factor"]),
        ("a.py", RAISES, ["KeyError"]),
        ("A.java", METHOD, ["b"]),
    ],
)
def test_the_index_gives_the_findings_that_parsing_gives(tmp_path, name, source, subjects):
    document = opened(make_tree(tmp_path, {name: source}), name)
    reports = CheckSummary(document.workspace).reports(name, missing=False, baseline=True)
    assert [each.result.subject for each in reports] == subjects
    assert shown(reports) == shown(findings(document))


@pytest.mark.parametrize(
    ("source", "missing"),
    [("", False), ("def bare():\n    go()\n", True), (f"@wraps\ndef scale():\n{DOC}", False)],
)
def test_a_file_is_read_where_the_index_cannot_answer(tmp_path, source, missing):
    summary = CheckSummary(open_workspace(make_tree(tmp_path, {"a.py": source})))
    assert summary.reports("a.py", missing, baseline=True) is None


def test_a_mended_doc_leaves_no_failure_in_the_index(tmp_path):
    open_workspace(make_tree(tmp_path, {"a.py": ADDED}))
    (tmp_path / "a.py").write_text(f"def scale(size):\n{DOC}")
    assert CheckSummary(open_workspace(tmp_path)).reports("a.py", False, baseline=True) == []
