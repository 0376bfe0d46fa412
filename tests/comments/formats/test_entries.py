"""Which parts of a doc are entries, and which lines are each entry's own."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docshift.comments.formats.parse import parse_comment
from docshift.config import SECTIONS
from docshift.syntax.languages import BY_NAME
from docshift.syntax.symbols import Comment

MARGINS = {"ruby": "# ", "c_sharp": "/// "}


def read(language, text):
    """Parse a doc that has these lines. They keep their numbers, from 0."""
    lines = text.split("\n")
    if language == "python":
        comment = f'"""{text}"""'
    elif language in MARGINS:
        comment = "\n".join(MARGINS[language] + line for line in lines)
    else:
        comment = "/** " + "\n * ".join(lines) + " */"
    return parse_comment(Comment(0, len(comment), comment, "", False), BY_NAME[language])


def entries(doc):
    return [(section, entry) for section in SECTIONS for entry in doc.section(section)]


# Each line starts with the entry that it belongs to, then `|`: a parameter's one-letter name, `R`
# for a result, `E` for an exception, or a space for none. An empty line parts two docs.
DOCS = {
    "python": """
 |Args:
a|    a: How much.
 |    NOTE: Never call this twice.
 |    https://example.com/payments has the rules.
b|    b (int): How many.
b|    Default: 3.
 |    All amounts are in cents.

 |Args:
a|    a: One of the
a|    following: x or y.
b|    b: The place where the parcel waits while nobody comes to collect
b|    it from the depot.
c|    c: short
 |    cell_position Offset in cells.

 |Args:
a|    a (Union[int,
a|        str]): A type on two lines.
a|
a|        .. versionadded:: 1.2
b|     b: One space too many.
c|    c (int) Its colon is missing.
 |    .. note:: For all of them.
 |Keyword args:
d|    d: A keyword.

 |Args:
a|    a: See https://example.com/\\
a|rules for more.
b|    b: One of these.
 |    - x: Fast.

 |Args:
a|    - a: Every entry has a bullet,
a|      and this one is wrapped.
b|    - b (int): Two.

 |Args:
a|    a: Its formats are listed,
a|        with examples, in the
b|    b: Follows an unfinished sentence.
c|    c list[int]: Its type has no brackets.
 |returns:
R|    The sum.

 |:type: int

 |Returns
 |-------
R|%(klass)s
R|tuple[int, int] or None
 |- and a list about them

 |Its docstring looks like this::
 |
 |    Args:
 |        x: What came in.
 |
 |```
 |Args:
 |    y: Fenced.
 |```
 |>>> print(f.__doc__)
 |Args:
 |    z: Printed.
 |
 |Example:
 |    Returns:
 |        Nothing.
 |Args:
a|    a: A handler, which takes these.
a|        Args:
a|            x: Its own.

 |Args:
a|    a: One.
 |    Returns:
R|        The count.
R|
R|        It is never negative.
 |        TODO: cache it.
 |Raises:
E|    KeyError: If the key is not among those that were given to the
E|    constructor.
 |    Note: Nothing is retried.

 |Parameters
 |----------
a|a : list
a|    The cells, as in
a|
a|    Args:
a|        x: Nested.
 |
 |The grid is changed in place and never copied;
 |however, its border is left alone.
 |
b|b: int
b|    Sizes
b|    -----
c|c
c|    Without a type.
 |
 |.. versionadded:: 1.2
 |    Not: an entry.
 |Note: all are optional.
 |https://example.com
 |${COMMON}

 |Returns
 |=======
R|int
R|    The count.
 |
 |Callers must hold the lock.
 |
 |>>> count(3)
 |3
 |
 |Examples
 |________
 |count

 |Use it so::
 |
 |    Parameters
 |    ----------
 |    x : int
 |
 |Returns
 |-------
R|The number of cells in the grid, not counting those that lie on its
R|border.

 |.. function:: hook(x)
 |
 |    :param x: The hook's.
 |
a|:param a: One of the
a|usual kinds.
 |TODO: check it.
b|:param b: Options.
b|
b|    :param x: One of them.
c|:param c: Third.
d|    :param d: Indented by mistake.
 |
 |>>> f(1)
 |
R|:returns: The sum.
 |.. note:: Slow.
""",
    "javascript": """
 |```
 |@param {string} x Shown only.
 |```
a|@param {function(x: number): void} a Called
a|once.
a|
a|    Indented, so its own.
 |
 |IMPORTANT: the folder must exist.
b|@param {{
b|  x: number,
b|}} [b=[1, 2]] Options.
 |eslint-disable-next-line
c|@param c {number} The type comes last.
 |TODO: drop it.
R|@returns The sum.
 |```js
 |@returns Shown only.
 |```

 |@example
 |```js
 |never closed
a|@param a Mentions `x @param y` in a code span.
 |@example
 |```js
 |@param x Shown only.
 |```

 |Reads the @param tag.
 |@callback Done
 |@param x The callback's.
 |@returns The callback's.
a|@param a Its own.
""",
    "java": """
 |{@snippet :
 |if (x) { y(); }
 |@param x shown only
 |}
 |<pre>
 |@return shown only
 |</pre>
 |<!--
 |@param y commented out
 |-->
a|@param a such as {@code f(
a|
a|@Nullable x)}
 |<p>A new paragraph.
b|@param b is wrapped
b|without indentation
 |@Deprecated(since = "1")
E|@throws Error always
 |NOSONAR

 |An unclosed {@code span or <pre> hides nothing.
a|@param a one
""",
    "php": """
 |<code>
 |@param int $x Shown only.
 |</code>
a|@param array{
a|    street: string,
a|    ...
a|} $a Where it goes.
 |@ORM\\Column(type="string")
b|@param callable(string $x, int $y): void $b Called once.
c|@psalm-param list<int> &...$c
d|@param $d Has no type.
R|@phpstan-return ($a is int ? int : string)
 |phpcs:ignore
E|@phpstan-throws Error
""",
    "ruby": """
 |@example
 |  @param x [String] shown only
 |@overload save(x)
 |  @param x [String] the overload's
 |  @return [void]
 |@!method load(y)
 |  @param y [String] another method's
a|@param a [String] where
a|  it goes
a|
a|  and more
 |An unindented line ends a tag.
b|@param [Boolean] b gone
 |  rubocop:disable Style/Foo
R|@return [Integer] the size
 |:nocov:
""",
    "c_sharp": """
 |<summary>Reads <![CDATA[<param name="x">Data.</param>]]>.</summary>
 |<!-- <param name="y">Commented out.</param> -->
 |<example><code>
 |<param name="z">Shown only.</param>
 |</code></example>
 |<remarks>Never closed, so it hides nothing.
a|<param name = 'a' lang="en">Like <paramref name="b"/>,
a|but longer.</param>
b|<param name="b"/>
R|<returns>The sum.</returns>
""",
}


@pytest.mark.parametrize(
    ("language", "marked"),
    [(name, doc) for name, docs in DOCS.items() for doc in docs.strip("\n").split("\n\n")],
)
def test_an_entry_has_its_own_lines_and_no_others(language, marked):
    rows = [" |Do it.", " |", *marked.split("\n")]
    doc = read(language, "\n".join(row[2:] for row in rows)).doc
    marks = {"returns": "R", "raises": "E"}
    found = [(n, marks.get(section, e.name)) for section, e in entries(doc) for n in e.lines]
    assert sorted(found) == [(n, row[0]) for n, row in enumerate(rows) if row[0] != " "]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("php", "@param callable(int $x): void $a Costs $5.", [("a", "callable(int $x): void")]),
        ("php", "@param int | null $a", [("a", "int | null")]),
        ("php", "@param A&B &$a", [("a", "A&B")]),
        ("php", "@param string...$a", [("a", "string")]),
        ("php", "@param $this $a", [("a", "$this")]),
        ("php", "@param array<'>', int> $a", [("a", "array<'>', int>")]),
        ("php", "@param array of int $a", [("a", "array of int")]),
        ("php", "@param string The value of $x", [("", "string")]),
        ("javascript", "@param {(x: T) => U} [a = 1]", [("a", "(x: T) => U")]),
        ("javascript", "@param {Object} a={}", [("a", "Object")]),
        ("javascript", "@param {T} [a[].x]", [("a[].x", "T")]),
        ("javascript", "Reads the @param tag.", []),
        ("java", "@param a x @param b y", [("a", "")]),
        ("python", "Do.\n\nArgs:\n  a, b (int): Sides.", [("a", "int"), ("b", "int")]),
        ("python", "Do.\n\nArgs:\n  note: A name.\n  N: Too.", [("note", ""), ("N", "")]),
        ("python", "Do.\n\nParameters\n---\na, b, ... : int", [("a", "int"), ("b", "int")]),
        ("python", ":param a: One.\n:type a: :class:`A`", [("a", ":class:`A`")]),
        ("python", ":param :py:class:`A` a: One.", [("a", ":py:class:`A`")]),
    ],
)
def test_a_name_is_told_from_its_type(language, text, expected):
    assert [(e.name, e.type) for e in read(language, text).doc.params] == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("javascript", "Sum. @param a x @param b y @since 2", ["@param a x", "@param b y"]),
        (
            "javascript",
            "Sum.\n\t@param a\tx @param b y\n\t  z",
            ["@param a\tx", "@param b y\n\t  z"],
        ),
        ("javascript", "Sum.\n@param a x", [None]),
        ("c_sharp", '\t<param name="a">\tx</param> <remarks/>', ['<param name="a">\tx</param>']),
        ("c_sharp", "<summary/><returns>\n\tx</returns>", ["<returns>\n\tx</returns>"]),
        ("c_sharp", "  <returns>x</returns>", [None]),
    ],
)
def test_an_entry_that_shares_a_line_knows_its_columns(language, text, expected):
    existing = read(language, text)

    def cut(entry):
        texts = [existing.lines[number].text for number in entry.lines]
        texts[-1] = texts[-1][: entry.columns[1]]
        return "\n".join(texts)[entry.columns[0] :]

    assert [entry.columns and cut(entry) for _, entry in entries(existing.doc)] == expected


def test_a_summary_ends_at_a_tag_on_its_line():
    assert read("typescript", "Sum. @param a x").doc.summary == "Sum."


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "python",
            ":param a: One.\n:type a: list of\n    int\n:param b: Two.\n:rtype: int",
            [("a", [0], [[1, 2]]), ("b", [3], []), ("", [], [[4]])],
        ),
        (
            "php",
            "@phpstan-param list<int> $a\n@param array $a One.\n@psalm-param T $b\n"
            "@phpstan-param T $b\n@return array\n@psalm-return list<\n  T>",
            [("a", [1], [[0]]), ("b", [2], [[3]]), ("", [4], [[5, 6]])],
        ),
    ],
)
def test_other_fields_about_the_same_thing_are_related_lines(language, text, expected):
    found = [entry for _, entry in entries(read(language, text).doc)]
    assert [(e.name, list(e.lines), list(map(list, e.related_lines))) for e in found] == expected


@pytest.mark.parametrize("language", DOCS)
@settings(max_examples=150)
@given(data=st.data())
def test_no_line_belongs_to_two_entries_whatever_the_order(language, data):
    pool = [row[2:] for row in DOCS[language].split("\n")]
    lines = data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=14))
    existing = read(language, "\n".join(lines))
    found = [entry for _, entry in entries(existing.doc) if not entry.columns]
    spans = {span for entry in found for span in (entry.lines, *entry.related_lines) if span}
    numbers = [number for span in spans for number in span]
    assert len(numbers) == len(set(numbers))
    assert all(existing.lines[span[0]].text and existing.lines[span[-1]].text for span in spans)


@pytest.mark.parametrize(
    ("language", "start", "repeated"),
    [
        ("python", "", "Args:\n"),
        ("python", "Args:\n", "  a (b\n"),
        ("python", "Args:\n  a", " (b)"),
        ("python", "Raises:\n  A\n  ", "a"),
        ("python", "", "Returns\n---\n"),
        ("python", "Parameters\n---\na", " "),
        ("python", ":param a:\n", "\n  :param b:\n"),
        ("javascript", "", "@param a "),
        ("javascript", "", "@param {\n```js\n"),
        ("java", "@param a\n", "{@code <pre>\n"),
        ("php", "@param ", "a | "),
        ("php", "", "@psalm-param int $a\n"),
        ("ruby", "", "@param [\n"),
        ("c_sharp", "", '<param name="'),
        ("c_sharp", "", "<returns/>"),
    ],
)
def test_a_huge_doc_is_read_in_linear_time(language, start, repeated):
    began = time.process_time()
    read(language, start + repeated * 30_000 + "x")
    assert time.process_time() - began < 3
