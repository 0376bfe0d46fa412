"""Where docs land, and that the rest of the file stays as it was."""

import ast
import json
import re
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import render
from docshift.errors import SourceError
from docshift.syntax.source import read_source
from docshift.writer.edits import Edit, apply, apply_valid, place
from support import FakeModel, dedent, document, find, make_tree, parse

CASES = Path(__file__).parents[3] / "shared" / "cases" / "placement.json"


def put(source, suffix, doc):
    parsed = parse(source, suffix)
    return apply(parsed, [place(parsed, find(parsed, "f"), doc, gap=False)]).text


@pytest.mark.parametrize(
    "expected",
    [
        'def f(\n    a: dict[str, int] = {"b": 1},\n) -> int:\n    $\n    return 1\n',
        "@cache(\n    size=1,\n)\ndef f():\n    $\n    pass\n",
        "def f():  # note: here\n    $\n    # first\n    pass\n",
        "class K:\n\tdef f(\n\t\tself,\n\t):\n\t\t$\n\t\tpass\n",
        "A = 'x\u2028y'\n\f\ndef f():\n  $\n  pass",
        "def f():\r\n    $\r\n    pass\r\n",
        "def f():\r    $\r    pass\r",
        "class f:\n    $\n\n    a = 1\n",
    ],
)
def test_python_doc_is_a_pure_insertion(expected):
    source = re.sub(r"[ \t]*\$(\r\n|\r|\n)", "", expected)
    assert put(source, ".py", '"""D."""') == expected.replace("$", '"""D."""')


@pytest.mark.parametrize(
    "expected",
    [
        "class K {\n  $\n  @A({\n    b: 1,\n  })\n  // why\n  @C()\n  f() {}\n}\n",
        "$\n@A()\nexport class f {}\n",
        "const a = 1\n$\nexport const f = x => x\n",
        "$\nexport function f(a: 1): 1;\nexport function f(a) {}\n",
        "#!/usr/bin/env node\n$\nfunction f() {}\n",
        "/** @license MIT */\n// Helpers\n$\n// eslint-disable-next-line\nfunction f() {}\n",
        "$\n/* istanbul ignore next */\n// @ts-expect-error\nfunction f() {}\n",
        "const a = 1,\n  $\n  f = () => {};\n",
        "const o = {\r\n\t$\r\n\tf: () => {},\r\n};\r\n",
        "$\ndeclare function f(): void;\n",
    ],
)
def test_block_doc_is_a_pure_insertion(expected):
    source = re.sub(r"[ \t]*\$\r?\n", "", expected)
    assert put(source, ".ts", "/** D. */") == expected.replace("$", "/** D. */")


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (
            ".py",
            "class K:\n  def f(s): a; b  # c\n",
            "class K:\n  def f(s):\n    $\n    a; b  # c\n",
        ),
        (".py", "def f(): \\\n  return 1\n", "def f():\n    $\n    return 1\n"),
        (".py", 'def f():\n    """"""\n    pass\n', "def f():\n    $\n    pass\n"),
        (".py", "def f():\n    def g(): pass\n", "def f():\n    $\n\n    def g(): pass\n"),
        (".js", "/** */\nfunction f() {}\n", "$\nfunction f() {}\n"),
        (".js", "const o = { a: 1, f() {} };\n", "const o = { a: 1,\n  $\n  f() {} };\n"),
    ],
)
def test_doc_that_needs_room_or_replaces_a_blank_one(suffix, source, expected):
    doc = '"""D."""' if suffix == ".py" else "/** D. */"
    assert put(source, suffix, doc) == expected.replace("$", doc)


@pytest.mark.parametrize(
    ("suffix", "broken"),
    [
        *(
            (".py", line)
            for line in ["x = (1,", "def g(:\n    pass", "x = [h(", "x = 'a", "class :"]
        ),
        *((".ts", line) for line in ["x = (1,", "function g( {\n}", "h({a: 1,", "const = ;"]),
    ],
)
def test_a_syntax_error_elsewhere_does_not_matter(tmp_path, suffix, broken):
    good = "def f(a):\n    return a\n" if suffix == ".py" else "function f(a) {\n  return a;\n}\n"
    root = make_tree(tmp_path, {f"a{suffix}": f"{broken}\n\n{good}"})
    text = document(root, f"a{suffix}", "f")
    assert text.startswith(f"{broken}\n\n")
    assert "Frobnicate it." in find(parse(text, suffix), "f").doc.text


def test_a_broken_signature_is_declined(tmp_path):
    with pytest.raises(SourceError, match="syntax error"):
        document(make_tree(tmp_path, {"a.py": "def f(:\n    pass\n"}), "a.py", "f")


@pytest.mark.parametrize(
    ("suffix", "source", "doc"),
    [
        (".py", "def f():\n    pass\n", '"""D."""; import os'),
        (".py", "def f():\n    pass\n", 'f"""{run()}"""'),
        (".py", "def f():\n    pass\n", '"""D.'),
        (".js", "function f() {}\n", "/** D. */ run(); /** E. */"),
    ],
)
def test_an_edit_that_is_more_than_a_doc_is_refused(suffix, source, doc):
    with pytest.raises(SourceError):
        put(source, suffix, doc)


def test_one_bad_edit_does_not_cost_the_others():
    parsed = parse("def a():\n    pass\ndef b():\n    pass\ndef c():\n    pass\n")
    docs = ['"""A."""', "run()", '"""C."""']
    edits: list[Edit] = [
        place(parsed, s, d, False) for s, d in zip(parsed.symbols, docs, strict=True)
    ]
    result, refused = apply_valid(parsed, edits)
    assert list(refused) == [1]
    assert [symbol.documented for symbol in result.symbols] == [True, False, True]


QUOTES = ['"', "'", '"""', "'''", "\\", "\\n", "\\N"]
MARKUP = ["*/", "/*", "*", "/", "@see", "{", "}"]
OTHERS = ["é", "→", "😀", "\n", "\r", "\0", "\x1b", "\u2028", " ", "word", "long " * 9]
AWKWARD = st.lists(st.sampled_from(QUOTES + MARKUP + OTHERS), max_size=8).map(
    lambda pieces: "Ab" + "".join(pieces)
)


@given(
    AWKWARD,
    st.none() | AWKWARD,
    st.sampled_from(["google", "numpy", "sphinx"]),
    st.sampled_from(['"""', "'''"]),
    st.sampled_from(["utf-8", "ascii"]),
)
def test_any_text_stays_inside_its_docstring(summary, entry, style, quotes, encoding):
    doc = Doc(summary, params=[Entry("a", text=entry)] if entry else [])
    text = render(doc, Convention(style, quotes=quotes), "    ", encoding)
    source = put("def f(a):\n    pass\n", ".py", text)
    with warnings.catch_warnings(action="error"):
        value = ast.get_docstring(ast.parse(source.encode(encoding)).body[0])
    visible = "".join(c for c in summary if c.isprintable() and c != " ")
    assert "".join(value.split()).startswith(visible)


@given(AWKWARD, AWKWARD, st.booleans())
def test_any_text_stays_inside_its_comment(summary, entry, with_tags):
    doc = Doc(summary, params=[Entry("a", entry, entry)] * with_tags)
    text = render(doc, Convention("jsdoc", summary_below=True), "")
    assert put("function f(a) {}\n", ".js", text) == text + "\nfunction f(a) {}\n"
    assert text.count("*/") == 1
    assert not re.search(r"(?m)^ \* +@see", text)


def test_a_declared_encoding_and_a_bom_survive(tmp_path):
    body = "U = 'µ'\ndef f():\n    pass\n"
    files = {
        "a.py": f"# coding: latin-1\n{body}".encode("latin-1"),
        "b.py": body.encode("utf-8-sig"),
    }
    root = make_tree(tmp_path, files)
    for name, before in files.items():
        document(root, name, "f", FakeModel("Turn µ → text."))
        after = (root / name).read_bytes()
        assert re.sub(rb'    """.*\n', b"", after) == before
        assert ast.get_docstring(ast.parse(after).body[1]) == "Turn µ → text."


def test_tabs_indent_the_sections_too(tmp_path):
    root = make_tree(tmp_path, {"a.py": b"def f(a):\n\tg(a)\n"})
    assert document(root, "a.py", "f") == dedent(
        'def f(a):\n\t"""Frobnicate it.\n\n\tArgs:\n\t\ta: Some words.\n\t"""\n\tg(a)\n'
    )


def shared_cases():
    if not CASES.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason="../shared/cases is absent"))]
    cases = json.loads(CASES.read_bytes())
    return [pytest.param(c, id=c["filename"]) for c in cases]


@pytest.mark.parametrize("case", shared_cases())
def test_shared_case(tmp_path, case):
    name, before = case["filename"], case["source"].encode(case["encoding"])
    root = make_tree(tmp_path, {name: before})
    symbol = find(read_source(root / name).parsed, case["symbol"])
    assert (symbol.param_names, symbol.raised_names) == (case["params"], case["raises"])
    assert (symbol.returns, symbol.yields) == (case["returns"], bool(case["yields"]))

    document(root, name, case["symbol"], FakeModel(case.get("model_text", "Do it.")))
    assert find(read_source(root / name).parsed, case["symbol"]).documented
    if (line := case["insert_line"]) is not None:
        old, new = before.split(b"\n"), (root / name).read_bytes().split(b"\n")
        assert new[:line] + new[line + len(new) - len(old) :] == old
        assert new[line].lstrip().startswith((b'"""', b'r"""', b"/**", b"//", b"# "))
