"""Where docs land, and that the rest of the file stays as it was."""

import ast
import re
import warnings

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
        'def f(a):\n\t"""Frobnicate it.\n\n\tArgs:\n\t\ta: Some value.\n\t"""\n\tg(a)\n'
    )


# Each case is a file in which `§` starts the line where the doc of `f` must begin. Then come its
# parameters, what it gives ("returns", "yields" or nothing), and what it raises.
WHOLE_FILES = {
    "signature_on_many_lines.py": (
        'def f(\n  seats: dict[str, int] = {"a": 2},\n  row: int = 0,\n) -> int:\n§  return row\n',
        "seats row", "returns", "",
    ),
    "comments_in_signature.py": (
        "def f(\n    x,  # left, right: (0, 9)\n    y,  # up, down\n):\n§    return x * y\n",
        "x y", "returns", "",
    ),
    "long_decorator.py": ("@retry(\n    3,\n)\ndef f(url):\n§    get(url)\n", "url", "", ""),
    "markers.py": ("def f(a, /, b=1, *, c):\n§    return a or c\n", "a b c", "returns", ""),
    "stars.py": ("def f(*rows: int, **flags) -> None:\n§    g(rows)\n", "rows flags", "", ""),
    "async_generator.py": ("async def f(tap):\n§    yield await tap.drip()\n", "tap", "yields", ""),
    "generator_with_bare_return.py": (
        "def f(deck) -> Iterator[str]:\n§    if not deck:\n        return\n    yield deck[0]\n",
        "deck", "yields", "",
    ),
    "inner_functions.py": (
        "def f(bus):\n§    bus.stop()\n    def g():\n        yield 1\n        raise OSError\n"
        "    def h():\n        return 2\n    bus.on(g, h)\n",
        "bus", "", "",
    ),
    "raise_in_text.py": (
        'def f(flag):\n§    # raise Flag at dawn\n    g("raise Anchor")\n'
        "    if flag: raise KeyError\n",
        "flag", "", "KeyError",
    ),
    "tabs.py": ("class K:\n\tdef f(\n\t\tself, n\n\t):\n§\t\tself.n = n\n", "n", "", ""),
    "form_feed.py": ("\f\nS = '\u2028'\n\f\ndef f(n):\n§    return -n\n", "n", "returns", ""),
    "decorated_parameter.ts": (
        "class K {\n§  @Get({\n    path: '/',\n  })\n  f(@Query('q') q: string): string {\n"
        "    return q;\n  }\n}\n",
        "q", "returns", "",
    ),
    "overloads.ts": (
        "§function f(id: 1): 1;\nfunction f(id: 2): 2;\n"
        "function f(id: number) {\n  return id;\n}\n",
        "id", "returns", "",
    ),
    "bare_arrow.js": ("let n = 2\n§export const f = km => km / n\n", "km", "returns", ""),
    "destructuring.js": ("§function f({ x, y }, { z = 0 }) {\n  g(x, y, z);\n}\n", "x y z", "", ""),
    "dotted_default.js": ("§function f(home = os.env.HOME) {\n  cd(home);\n}\n", "home", "", ""),
    "Varargs.java": ("interface K {\n§  void f(int n, String... cars);\n}\n", "n cars", "", ""),
    "Annotations.java": (
        'class K {\n§  @Override\n  @Tags({"a", "b"})\n  <E> E f(java.util.Queue<E> q) {\n'
        "    return q.peek();\n  }\n}\n",
        "q", "returns", "",
    ),
    "receiver.go": (
        "package k\n\n§func (k *K) f(x, y int) (sum int, err error) {\n"
        "\t// add\n\treturn x + y, nil\n}\n",
        "x y", "returns", "",
    ),
    "no_parentheses.rb": (
        "class K\n§  def self.f text, width: 9\n    raise TypeError, 'nil' unless text\n"
        "    text.center(width)\n  end\nend\n",
        "text width", "returns", "TypeError",
    ),
    "Reference.php": (
        "<?php\nclass K\n{\n§  static function f(array &$bag, ?int $at): ?int\n  {\n"
        "    if (!$bag) {\n      throw new \\RangeException();\n    }\n    return $at;\n  }\n}\n",
        "bag at", "returns", "RangeException",
    ),
    "Promoted.php": (
        "<?php\nclass K\n{\n§  function __construct(\n    protected readonly int|null $age,\n"
        "    private bool $tame = true,\n  ) {}\n}\n",
        "age tame", "", "",
    ),
    "Tuples.cs": (
        "class K\n{\n§  [Pure]\n"
        "  (int a, int b) f(Dictionary<int, (int x, int y)> map, out bool hit)\n"
        "  {\n    hit = true;\n    return map[0];\n  }\n}\n",
        "map hit", "returns", "",
    ),
}  # fmt: skip


@pytest.mark.parametrize("summary", ["Do it.", "Match */ or \"\"\" or ''' in D:\\U\\x."])
@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_file_is_read_and_gains_only_a_doc(tmp_path, name, summary):
    source, params, gives, raises = WHOLE_FILES[name]
    above, below = source.split("§")
    root = make_tree(tmp_path, {name: (above + below).encode()})
    function = "__construct" if "__construct" in source else "f"
    symbol = find(read_source(root / name).parsed, function)
    assert (symbol.param_names, symbol.raised_names) == (params.split(), raises.split())
    assert (symbol.returns, symbol.yields) == (gives == "returns", gives == "yields")

    document(root, name, function, FakeModel(summary))
    assert find(read_source(root / name).parsed, function).documented
    after = (root / name).read_bytes().decode()
    assert after.startswith(above) and after.endswith(below)
    assert after.count("x.") - source.count("x.") == summary.count("x.")  # It is written whole.
    assert after.removeprefix(above).lstrip().startswith(('"""', 'r"""', "/**", "//", "# "))


def test_a_decorated_method_on_one_line_is_read_and_documented(tmp_path):
    root = make_tree(
        tmp_path, {"a.py": "class K:\n    @staticmethod\n    def f(r): return r * r\n"}
    )
    symbol = find(parse(document(root, "a.py", "f")), "f")
    assert (symbol.documented, symbol.param_names, symbol.returns) == (True, ["r"], True)
