"""An existing doc is parsed without loss."""

# ruff: noqa: E501

import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docshift.comments.convention.observe import read_doc
from docshift.comments.formats.parse import parse_comment
from docshift.syntax.languages import LANGUAGES
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Comment
from support import parse

PIECES = [
    " ",
    "  ",
    "\t",
    "\n",
    "\r\n",
    "\r",
    "*",
    " * ",
    "/",
    "#",
    ":",
    "a",
    "é",
    "{",
    "[",
    "<",
    "-",
]
PIECES += [
    "Args:",
    "Returns\n---",
    ":param a",
    "@param",
    "@return",
    "$a",
    '<param name="a">',
    "</param>",
]


def joined(comment, language):
    lines = parse_comment(comment, language).lines
    return "".join(line.before + line.text + line.after for line in lines)


@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(['"""{}"""', "r'{}'", "/**{}*/", "///{}", "#{}"]),
    st.sampled_from(LANGUAGES),
)
def test_any_comment_is_split_without_loss(inside, frame, language):
    text = frame.format(inside)
    assert joined(Comment(0, len(text), text, "  ", False), language) == text


def test_every_doc_of_a_real_package_is_split_without_loss():
    files = Path(sysconfig.get_path("purelib"), "rich").glob("*.py")
    docs = [(s.doc, p.language) for p in (read_source(f).parsed for f in files) for s in p.symbols]
    docs = [(doc, language) for doc, language in docs if doc]
    assert len(docs) > 500
    assert all(joined(doc, language) == doc.text for doc, language in docs)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".py", 'def f(a, b):\n  """Do.\n\n  Args:\n   a:  One.\n   b: Two\n     more.  \n  """\n'),
        (".py", 'def f(a, b):\n  """Do.\n\n  Parameters\n  ---\n  a\n    One.\n  b : int\n    Two\n    more.\n  """\n'),
        (".py", 'def f(a, b):\n  """Do.\n\n  :param a: One.\n  :param b: Two\n    more.\n  """\n'),
        (".js", "/**\r\n*Do.\r\n * @param a - One.\r\n * @param {x} [b=1] Two\r\n\t*  more. */\r\nfunction f(a, b) {}"),
        (".java", "class K {\n/** Do.\n @param a One.\n * @param b Two\n * more.\n */\nvoid f(A a, A b) {} }"),
        (".php", "<?php\n/**\n * Do.\n * @param int $a One.\n * @param array<a, b> $b Two\n * more.\n */\nfunction f($a, $b) {}"),
        (".rb", "# Do.\n#@param a One.\n# @param [A] b Two\n#   more.\ndef f(a, b)\nend"),
        (".cs", 'class K {\n///<summary>Do.</summary>\n/// <param name="a">One.</param>\n/// <param name="b">Two\n/// more.</param>\nvoid f(A a, A b) {} }'),
    ],
)  # fmt: skip
def test_an_entry_knows_its_lines(suffix, source):
    parsed = parse(source, suffix)
    symbol = parsed.symbols[-1]
    doc, _ = read_doc(symbol, parsed.language)
    assert (doc.summary, [(e.name, e.text) for e in doc.params]) == (
        "Do.",
        [("a", "One."), ("b", "Two more.")],
    )

    existing, last = parse_comment(symbol.doc, parsed.language), doc.params[1].lines[-1]
    assert "more." in existing.lines[last].text


@pytest.mark.parametrize(
    ("entry", "type_"),
    [
        ("a.very.long.dotted.name.of.an.exception.with_no_text.AtAllError", ""),
        ("a[b] | " * 40 + "c", ""),
        ("dict[str, list[int]] | None: If so.", "dict[str, list[int]] | None"),
        ("KeyError or OSError: If so.", "KeyError or OSError"),
    ],
)
def test_a_long_type_does_not_hang_the_google_parser(entry, type_):
    parsed = parse(f'def f():\n  """Do.\n\n  Raises:\n    {entry}\n  """\n')
    assert [e.type for e in read_doc(parsed.symbols[0], parsed.language)[0].raises] == [type_]
