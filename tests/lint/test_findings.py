"""Each case is a file before and after `--fix --unsafe-fixes`, and the findings in between."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from docshift.analysis import types
from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.render import render
from docshift.comments.formats.styles import STYLES
from docshift.engine import Engine
from docshift.errors import SourceError
from docshift.models.choice import ModelChoice
from docshift.writer.edits import apply
from fixing import codes, fixed, opened, sides
from support import FakeModel, make_tree

EVERY = 'sections = ["params", "returns", "yields", "raises"]'


CASES = {
    ("a.py", "param-renamed size", "param-extra old", "param-missing flag"): '''
         def f(size, keep, last, flag):
        -    """Do it, for `n` things.
        +    """Do it, for `size` things.

             Args:
        -        n: How many, and
        +        size: How many, and
                     a second line.  Two spaces.
                 keep: Stays.
        -        old: Gone.
                 last: Stays too.
        +        flag: Some value.

             Example:
                 >>> f(1, 2, 3)
             """
        ''',
    ("a.py", "param-order", "param-type b", "raise-missing KeyError"): '''
         def f(a: int, b: str) -> int:
             """Do it.

             Parameters
             ----------
        -    b : int, optional
        -        Second.
             a : int
                 First.
        +    b : str, optional
        +        Second.

             Returns
             -------
             int
                 It.

        +    Raises
        +    ------
        +    KeyError
        +        Always.
        +
             Notes
             -----
             Mine.
             """
             raise KeyError(a)
        ''',
    ("a.py", "param-extra y"): '''
         def f(x):
             """Do it.

             Parameters
             ----------
        -    x, y : int
        +    x : int
                 Places.
             """
        ''',
    ("a.py", "param-renamed path", "param-extra mode", "return-type"): '''
         def f(path: str, keep) -> str:
             """Do it.

        -    :param name: Where the name is.
        -    :type name: str
        +    :param path: Where the name is.
        +    :type path: str
             :param keep: Stays.
        -    :param mode: How.
        -    :type mode: int
             :return: An int.
        -    :rtype: int
        +    :rtype: str
             """
             return path
        ''',
    ("a.py", "return-extra"): '''
         def f(a):
             """Do it.

             Args:
        -        a: One.
        -
        -    Returns:
        -        The count."""
        +        a: One."""
             print(a)
        ''',
    ("a.py", "yield-missing"): '''
         def f() -> Iterator[int]:
             """Count.

        -    Returns:
        -        list: The numbers.
        +    Yields:
        +        int: The numbers.
             """
             yield 1
        ''',
    ("a.py", "yield-extra"): '''
         def f():
             """Count.

        -    Yields:
        +    Returns:
                 The numbers.
             """
             return [1]
        ''',
    ("a.py", "param-missing b"): '''
         class A:
         \t"""Hold it.

         \tArgs:
         \t\ta: One.
        +\t\tb: Some value.
         \t"""
         \tdef __init__(self, a, b):
         \t\tpass
        ''',
    ("a.js", "param-renamed value", "param-missing opts.deep", "return-missing"): """
         /**
          * Do it.
        - * @param {{item: string}} item - The item.
        + * @param {{item: string}} value - The item.
          * @param {Object} opts - How.
          * @param {number} opts.wide - Across.
        + * @param {*} opts.deep - The `deep` argument.
        + * @returns {*} Some value.
          * @deprecated
          */
         function f(value, { wide, deep }) { return value; }
        """,
    ("a.ts", "param-missing b"): """
        -/** @param a - One. */
        +/**
        + * @param a - One.
        + * @param b - Some value.
        + */
         export function f(a: number, b: number): void {}
        """,
    ("A.java", "param-extra c", "param-order", "raise-missing IOException"): """
         class A {
           /**
            * Does it.
            *
            * @param <T> the kind
        -   * @param b second
            * @param a first
        -   * @param c third
        +   * @param b second
        +   * @throws IOException some value
            */
           <T> void f(T a, T b) throws IOException { go(); }
         }
        """,
    ("A.cs", "param-renamed count", "param-missing first"): """
         class A {
        -  /// <summary>Takes <paramref name="counts"/>.</summary>
        -  /// <param name="counts">How many.</param>
        +  /// <summary>Takes <paramref name="count"/>.</summary>
        +  /// <param name="first">Some value.</param>
        +  /// <param name="count">How many.</param>
           public void F(int first, int count) { Go(); }
         }
        """,
    ("a.php", "param-extra a", "param-type b"): """
         <?php
         /**
          * Does it.
          *
        - * @param int $a One.
        - * @param int $b Two.
        + * @param string $b Two.
          */
         function f(string $b): void { go(); }
        """,
    ("a.rb", "param-renamed name"): """
         # Greets.
        -# @param who [String] who
        +# @param name [String] who
         # @return [String] it
         def f(name)
           name
         end
        """,
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES, ids=" ".join)
def test_a_fix_changes_only_what_is_stale(tmp_path, case, ending):
    (name, *expected), model = case, FakeModel()
    before, after = (side.replace("\n", ending) for side in sides(CASES[case]))
    root = make_tree(tmp_path, {name: before.encode(), "docshift.toml": EVERY})
    assert sorted(codes(root, name)) == sorted(expected)
    assert fixed(root, name, model, unsafe=True) == after
    assert codes(root, name) == []
    assert bool(model.prompts) == ("ome value" in after)


def python(signature, doc, body="go()"):
    return f'def f({signature}:\n    """Do it.\n\n    {doc}\n    """\n    {body}\n'


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", python("a, **options)", "Args:\n        a: One.\n        colour: A key.")),
        ("a.py", python("a, _unused)", "Args:\n        self: Me.\n        a: One.")),
        ("a.py", python("a, b)", "Args:\n        a: One.\n    Options:\n        b: Two.")),
        ("a.py", python("a: Sequence[int])", "Args:\n        a (list of int): One.")),
        ("a.py", python("a: int | None)", "Args:\n        a (integer, optional): One.")),
        ("a.py", python(")", "Returns:\n        It.", "raise NotImplementedError")),
        ("a.py", python(")", "Returns:\n        None")),
        ("a.py", python(")", "Returns:\n        An iterator of it.", "yield 1")),
        ("a.py", python(")", "Yields:\n        It.", "return chain(a, b)")),
        ("a.py", python(")", "Raises:\n        LookupError: If not.", "raise KeyError")),
        ("a.py", python("a)", "No sections here.", "raise KeyError")),
        ("a.py", python(")", "Raises:\n        Base: No.", "raise Sub") + "class Sub(Base): ..."),
        ("a.py", python("n)", "Args:\n        a: One.\n        b: Two.", "def g(a, b): ...")),
        ("a.js", "/** Do it.\n * @param a One.\n */\nfunction f() { go(arguments); }"),
        ("a.js", "/** Do it.\n * @param a One.\n */\nfunction f(/* a */) { go(); }"),
        ("a.js", "/** Do it.\n * @param a One.\n * @param- {*} b Two.\n */\nfunction f(a, b) {}"),
        ("a.js", "/** Do it.\n * @param {number} The width.\n */\nfunction f(width) { go(); }"),
        ("a.js", "class A {\n/** Hook.\n * @param a One.\n * @returns It.\n */\nf() {}\n}"),
        ("a.js", "/** Do it.\n * @param config How.\n */\nfunction f({ a, b }) { go(); }"),
        ("a.js", "/** Do it.\n * @returns {Promise} Done.\n */\nasync function f() { go(); }"),
        ("a.py", python("a, old=DEPRECATED)", "Args:\n        a: One.")),
        ("a.py", "@retrying\n" + python("a)", "Args:\n        a: One.\n        tries: Its own.")),
        ("a.py", python(")", "Returns:\n        No value; it sorts in place.")),
        ("a.js", "/** Add.\n * @param a One.\n * @param b Two.\n */\nconst f = a => (b) => a + b;"),
        ("a.rb", "# Go.\n# @param a one\n# @!macro options\ndef f(a, b)\n  go\nend"),
        (
            "a.php",
            "<?php\n/**\n * @param $b Two.\n * @psalm-param A $a\n */\nfunction f($a, $b) {}",
        ),
        ("a.rb", "# (see #other)\n# @param a one\ndef f(a, b)\n  go\nend"),
        ("a.ts", "/**\n * @param box One.\n * @param options Two.\n */\nfunction f({a}, {b}) {}"),
        ("a.ts", "/**\n * @param a One.\n * @param options Two.\n */\nfunction f(a, {a: _}) {}"),
        ("a.rb", "# Page.\n# @param block [Proc] gets each\ndef f\n  yield 1\nend"),
        ("a.rb", "# Forward.\n# @param path [String] where\ndef f(...)\n  go(...)\nend"),
        ("a.rb", "# Forward.\n# @param path [String] where\ndef f(*)\n  super\nend"),
        ("A.java", "record A(int a, int b) {\n/** Checks.\n * @param a one\n */\nA { go(); }\n}"),
        (
            "a.py",
            '@dataclass\nclass A:\n    """It.\n\n    Args:\n        a: One.\n'
            '        b: Two.\n    """\n'
            "    a: int\n    b: int = field(init=False)\n",
        ),
        ("a.ts", "/** @param b Two. */\nfunction f(a: 1): 1;\nfunction f(b: 2) { return b; }"),
    ],
)
def test_a_doc_that_is_only_loose_is_left_alone(tmp_path, name, source):
    assert codes(make_tree(tmp_path, {name: source}), name) == []


@pytest.mark.parametrize(("careful", "lax", "found"), [(0, 0, 0), (3, 0, 1), (3, 9, 0), (40, 4, 1)])
def test_a_new_exception_counts_where_the_repository_lists_them(tmp_path, careful, lax, found):
    args = "Args:\n        a: One."
    undocumented, documented = (
        python("a)", doc, "raise KeyError")
        for doc in (args, f"{args}\n    Raises:\n        KeyError: No.")
    )
    root = make_tree(
        tmp_path, {"a.py": undocumented, "b.py": documented * careful + undocumented * lax}
    )
    assert codes(root, "a.py") == ["raise-missing KeyError"] * found


def test_prose_that_states_the_result_needs_no_entry_for_it(tmp_path):
    listed = python("a) -> int", ":param a: One.\n    :returns: It.", "return a")
    silent = python("a) -> int", ":param a: One.", "return a")
    stated = silent.replace("Do it.", "Do it. Returns the status.")
    root = make_tree(tmp_path, {"a.py": silent, "b.py": stated, "c.py": listed * 4})
    assert (codes(root, "a.py"), codes(root, "b.py")) == (["return-missing"], [])


@pytest.mark.parametrize(
    "source",
    [
        'def t_WORD(t):\n    r"""[a-z]+"""\n    return t\n',
        'from ply import yacc\ndef p_sum(rule):\n    """sum : sum PLUS term"""\n',
        '@cli.command("go")\ndef go(a):\n    """Go."""\n',
        'import typer\ndef go(a):\n    """Go."""\ntyper.run(go)\n',
        'def go(a):\n    """Go."""\nArgumentParser(description=go.__doc__)\n',
        'import cmd\nclass A(cmd.Cmd):\n    def do_go(self, a):\n        """Go."""\n',
    ],
)
def test_a_docstring_that_the_program_reads_gets_no_sections(tmp_path, source):
    files = {"a.py": source, "b.py": python("a)", "Args:\n        a: One.") * 9}
    root = make_tree(tmp_path, {**files, "docshift.toml": EVERY})
    assert codes(root, "a.py") == []
    document, engine = opened(root, "a.py"), Engine(ModelChoice("", "cpu"), FakeModel())
    if (symbol := document.parsed.symbols[-1]).name[:2] in ("t_", "p_"):
        with pytest.raises(SourceError, match="PLY"):
            engine.docs(document).rewrite(symbol)
    else:
        assert engine.docs(document).rewrite(symbol).text == '"""Frobnicate it."""'


@pytest.mark.parametrize(
    ("comment", "left"),
    [("ignore[param-missing:b]", "c"), ("ignore[param-missing]", ""), ("ignore[param-type]", "bc")],
)
@pytest.mark.parametrize("place", ["above", "beside"])
def test_a_comment_silences_one_finding(tmp_path, comment, left, place):
    source = python("a, b, c)", "Args:\n        a: One.")
    marked = source.replace(":\n", f":  # docshift: {comment}\n", 1)
    marked = f"# Docshift: {comment}\n{source}" if place == "above" else marked
    root = make_tree(tmp_path, {"a.py": marked + source})
    assert codes(root, "a.py") == [f"param-missing {name}" for name in left + "bc"]


@pytest.mark.parametrize(
    ("documented", "declared", "wrong"),
    [
        ("list of str", "dict[str, int]", True),
        (":class:`int`", "Optional[str]", True),
        ("string[]", "Array<string>", False),
        ("number", "float", False),
        ("str or bool", "Union[bool, None]", False),
        ("str", "Path", False),
    ],
)
def test_only_plain_types_contradict_each_other(documented, declared, wrong):
    assert types.contradicts(documented, declared) == wrong


NAMES = st.lists(st.sampled_from(["alpha", "bus", "cork", "dim", "echo"]), min_size=1, unique=True)
FILES = {
    **dict.fromkeys(
        ("google", "numpy", "sphinx"), ("a.py", "def f({0}):\n    {1}\n    go()\n", "")
    ),
    "tsdoc": ("a.ts", "    {1}\n    function f({0}) {{ go(); }}\n", ""),
    "javadoc": ("A.java", "class A {{\n    {1}\n    void f({0}) {{ go(); }}\n}}\n", "int "),
    "xmldoc": ("A.cs", "class A {{\n    {1}\n    void F({0}) {{ Go(); }}\n}}\n", "int "),
}


@settings(max_examples=60)
@given(NAMES, NAMES, st.sampled_from(list(FILES)))
def test_any_change_of_parameters_is_fixed_and_those_that_stay_keep_their_words(
    tmp_path_factory, old, new, style
):
    assume(len(new) < 5)  # A doc may pick one parameter out of five.
    name, template, type_ = FILES[style]
    form = Convention(**{**STYLES[style].defaults, "style": style})
    texts = {each: f"About {each}, " + "at length " * 8 + "so." for each in old}
    doc = render(Doc("Do it.", [Entry(n, text=texts[n]) for n in old]), form, "    ")
    source = template.format(", ".join(type_ + each for each in new), doc)
    root = make_tree(tmp_path_factory.mktemp("any"), {name: source.encode()})
    assert bool(codes(root, name)) == (old != new)
    if old != new:
        result = fixed(root, name, unsafe=True)
        parsed = opened(root, name).parsed
        entries = read_doc(parsed.symbols[-1], parsed.language)[0].params
        assert [entry.name for entry in entries] == new
        assert all(entry.text == texts[entry.name] for entry in entries if entry.name in old)
        assert not re.search(r"\n\s*\n\s*\n| \n", result)


def test_a_rewrite_keeps_all_of_a_persons_doc_but_its_summary_and_empty_words(tmp_path):
    before, after = sides('''
         def f(path, mode):
        -    """Does
        -    stuff. Mind the cache.
        +    """Frobnicate it. Mind the cache.

             Args:
        -        path: The path.
        +        path: Some value.
                 mode: Either way will do.

             Note:
                 Mine.
             """
             go()
        ''')
    document = opened(make_tree(tmp_path, {"a.py": before}), "a.py")
    draft = (
        Engine(ModelChoice("", "cpu"), FakeModel())
        .docs(document)
        .rewrite(document.parsed.symbols[0])
    )
    assert apply(document.parsed, [draft.edit]).text == after
