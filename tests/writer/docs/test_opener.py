import pytest

from docshift.writer.docs.opener import find_opener, typed_mark
from support import parse

LATER = '\n\ndef later():\n    """Be there."""\n'


def begun(source, suffix):
    before, after = source.split("|")
    parsed = parse(before + after, suffix)
    line = before.rpartition("\n")[2], after.partition("\n")[0]
    mark = typed_mark(*line, parsed.language)
    opener = mark and find_opener(parsed, len(before.encode()), mark)
    return opener.symbol.name if opener else None


@pytest.mark.parametrize("closed", ["", '"', '"""'])
@pytest.mark.parametrize("body", ["", "\n    return 1"])
def test_a_docstring_is_found_whatever_the_editor_closed(closed, body):
    assert begun(f'def f():\n    """|{closed}{body}{LATER}', ".py") == "f"


@pytest.mark.parametrize(
    ("source", "suffix", "name"),
    [
        ('"""|\nimport os\n', ".py", "module"),
        ("/**| */\nfunction f() {}\n", ".js", "f"),
        ("/**|\nfunction f() {}\n/** Be there. */\nfunction g() {}\n", ".ts", "f"),
        ("class A {\n  /// |\n  void F() {}\n}\n", ".cs", "F"),
        ("package a\n\n//|\nfunc F() {}\n", ".go", "F"),
        ('def f():\n    """|\n    Be there.\n    """\n', ".py", None),
        ('def f():\n    """Be\n    there.\n    """|\n', ".py", None),
        ('def f():\n    x = 1\n    """|\n', ".py", None),
        ('def f():\n    """Ret|\n', ".py", None),
        ("/**|\n * Be there.\n */\nfunction f() {}\n", ".js", None),
        ("/**| */\nconst x = 1;\n", ".js", None),
        ("class A {\n  /// Be there.\n  ///|\n  void F() {}\n}\n", ".cs", None),
    ],
)
def test_only_a_new_doc_at_a_symbol_is_suggested(source, suffix, name):
    assert begun(source, suffix) == name
