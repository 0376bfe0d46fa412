"""Each case is a file with a symbol `run`, and the texts for its parameters and its result."""

import pytest

from docshift.analysis.function_facts import facts_of
from docshift.comments.doc import Doc
from docshift.comments.placeholders import is_placeholder
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from docshift.workspace.index import queries
from docshift.workspace.index.file_stats import is_good_example
from support import make_tree, open_workspace

READ = '''
def read(path, size=10, strict=False):
    """Read a file.

    Args:
        path: Where the file is.
        size: How many bytes. Defaults to 10.
        strict: Whether fewer than `size` bytes are an error.

    Returns:
        The bytes.
    """
'''
PATH, SIZE = "Where the file is.", "How many bytes."
PROPS = """
type Base = {
  /** Text on the button. */
  label: string;
};
interface Props extends Base {
  wide: boolean; // Fills the row.
  // size: number;
  tall: boolean;
}
"""
LABELLED = {"props.label": "Text on the button.", "props.wide": "Fills the row."}

CASES = {
    "position and keyword": (
        ".py",
        READ + "def run(n, p):\n    return read(p, size=n)",
        {"p": PATH, "n": SIZE, "": "The bytes."},
    ),
    "same default": (
        ".py",
        READ + "def run(n=10):\n    read('a', n)",
        {"n": f"{SIZE} Defaults to 10."},
    ),
    "names another parameter": (".py", READ + "def run(s):\n    read('a', strict=s)", {}),
    "after a spread": (".py", READ + "def run(a, n):\n    read(*a, n)", {}),
    "changed first": (".py", READ + "def run(p):\n    p = p + 'x'\n    read(p)", {}),
    "two callees": (".py", READ + "def run(p):\n    read(p)\n    remove(p)", {}),
    "not on every path": (".py", READ + "def run(a):\n    if a:\n        return read('a')", {}),
    "placeholder": (".py", READ.replace(PATH, "TODO") + "def run(p):\n    read(p)", {}),
    "the callee's action": (
        ".py",
        READ.replace(PATH, "The file to read.") + "def run(p):\n    read(p)",
        {},
    ),
    "changed result": (
        ".py",
        READ + "def run():\n    b = read('a')\n    b.pop()\n    return b",
        {},
    ),
    "role in one step": (
        ".py",
        READ.replace(PATH, "The file to open.") + "def run(p):\n    start()\n    read(p)",
        {},
    ),
    "the callee's own member": (
        ".py",
        READ.replace(PATH, f"{PATH} Call `close()` later.") + "def run(p):\n    read(p)",
        {"p": PATH},
    ),
    "field named in its comment": (
        ".go",
        "package a\ntype A struct {\n\t// Out is the log file.\n\tOut int\n\tb int\n}\n"
        "func Run(w int) A { return A{Out: w} }",
        {"w": "The log file."},
    ),
    "self by hand": (
        ".py",
        'class A:\n    def f(self, a, b):\n        """F.\n\n        :param a: The first.\n'
        '        """\nclass B(A):\n    def run(self, x):\n        A.f(self, x, 1)',
        {"x": "The first."},
    ),
    "attributes": (
        ".py",
        """
        class Run:
            #: Time in seconds.
            limit: int
            name: str  # noqa: A003
            # Relationships to others
            owner: str
            size: int  # in whole bytes
        """,
        {"limit": "Time in seconds.", "size": "in whole bytes"},
    ),
    "parent with other names": (
        ".java",
        """
        interface I {
          /** Counts.
           * @param n the upper bound
           * @return how many there are */
          int run(int n);
        }
        class A implements I { public int run(int most) { return 1; } }
        """,
        {"most": "the upper bound", "": "how many there are"},
    ),
    "setter": (
        ".java",
        "class A {\n  /** Time in seconds. */\n  int t;\n  void run(int n) { t = n; }\n}",
        {"n": "Time in seconds."},
    ),
    "getter": (
        ".go",
        "package a\ntype A struct {\n\tt int // time in seconds\n}\n"
        "func (a *A) Run() int { return a.t }",
        {"": "time in seconds"},
    ),
    "commented-out field": (
        ".go",
        "package a\ntype A struct {\n\t// Owner *User\n\tt int\n}\n"
        "func (a *A) Run() int { return a.t }",
        {},
    ),
    "own doc": (".js", "class A {\n  /** Counts them. */\n  run = x => 1\n}", {}),
    "props": (".tsx", PROPS + "function Run({ label, wide, tall }: Props) {}", LABELLED),
    "component type": (".tsx", PROPS + "const Run: FC<Props> = ({ label, wide }) => 1;", LABELLED),
    "inline props": (
        ".tsx",
        "function Run({ wide }: {\n  /** Fills the row. */\n  wide: boolean\n}) {}",
        {"props.wide": "Fills the row."},
    ),
}


@pytest.mark.parametrize("suffix, code, expected", CASES.values(), ids=CASES)
def test_a_text_is_taken_only_where_it_stays_true(tmp_path, suffix, code, expected):
    source = read_source(make_tree(tmp_path, {f"a{suffix}": code}) / f"a{suffix}")
    symbol = [each for each in source.parsed.symbols if each.name.lower() == "run"][-1]
    document = Document(open_workspace(tmp_path), source.path, source.parsed)
    found = document.evidence(symbol, facts_of(source.parsed, symbol))
    assert found.params | ({"": found.result} if found.result else {}) == expected


PLACEHOLDERS = """TODO: add param description.|todo|FIXME explain|TBD|_summary_|_description_|...
[description]|Description|Insert text here|Does it. TODO: say more|Undocumented function
Description goes here.|<summary>|Auto-generated method stub"""
REAL = """Gets the size.|Todo items that are due.|Description of the product.|Add a todo.
The summary.|Insert text at the cursor.|Return the TODO comments of a file.|Todo-list entries."""


@pytest.mark.parametrize("texts, expected", [(PLACEHOLDERS, True), (REAL, False)])
def test_placeholders_are_told_from_prose(texts, expected):
    for text in texts.replace("\n", "|").split("|"):
        assert is_placeholder(text) == expected, text
        assert is_good_example(Doc(text)) != expected, text


def test_a_stored_example_has_no_placeholder_text(tmp_path):
    make_tree(tmp_path, {"a.py": READ.replace(PATH, "TODO: add description.")})
    [example] = queries.examples_within(open_workspace(tmp_path).index, ".", 9)
    assert [entry.text for entry in example.doc.params[:2]] == ["", SIZE]
