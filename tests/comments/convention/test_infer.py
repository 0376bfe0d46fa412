"""A new doc takes the form of those around it."""

import ast

import pytest

from docshift.errors import SettingsError
from docshift.syntax.languages.python import PYTHON
from support import FakeModel, dedent, document, draft, make_tree, open_workspace

PYTHON_CODE = "def {name}(size: int, step: int = 1, *rest) -> str:\n{doc}    raise KeyError\n"
SCRIPT_CODE = (
    "{doc}function {name}(size, step = 1) {{\n  throw new KeyError();\n  return 'x';\n}}\n"
)

PYTHON_DOCS = {
    "google": '''
        """Cut the cake.

        Args:
            size: Some value.
            step: Some value.
            *rest: Some value.

        Returns:
            Some value.

        Raises:
            KeyError: Always.
        """''',
    "google with types": '''
        """
        Cuts the cake.

        Arguments:
          size (int): some value
          step (int, optional): some value
          rest: some value

        Returns:
          str: some value

        """''',
    "numpy": '''
        """Cut the cake.

        Parameters
        ----------
        size : int
            Some value.
        step : int, optional
            Some value.
        *rest
            Some value.

        Returns
        -------
        str
            Some value.

        Raises
        ------
        KeyError
            Always.
        """''',
    "sphinx": """
        '''Cut the cake.

        :param size: Some value.
        :type size: int
        :param step: Some value.
        :type step: int
        :param *rest: Some value.
        :returns: Some value.
        :rtype: str
        '''""",
    "sphinx inline": '''
        """
        Cut the cake.

        :param int size: some value
        :param int step: some value
        :param rest: some value

        :raises KeyError: always
        """''',
    "pep257": '"""Cut the cake."""',
    "pep257 spread out": '"""\nCuts the cake\n"""',
}
SCRIPT_DOCS = {
    "jsdoc": """
        /**
         * Cuts the cake.
         * @param {any} size Some value.
         * @param {number} [step=1] Some value.
         * @returns {string} Some value.
         * @throws {KeyError} Some value.
         */""",
    "jsdoc without text": """
        /**
         * Cut the cake
         *
         * @param {*} size
         * @param {Number} step
         * @return {String}
         */
         """,
    "tsdoc": """
        /**
         * Cuts the cake.
         *
         * @param size - Some value.
         * @param step - Some value.
         *
         * @returns Some value.
         */""",
    "one line": "/** Cuts the cake. */",
}


def peers(code, doc, count=5):
    return "\n".join(code.format(name=f"cut{number}", doc=doc) for number in range(count))


def python_peers(style, count=5):
    lines = dedent(PYTHON_DOCS[style]).splitlines()
    return peers(PYTHON_CODE, "".join(f"    {line}".rstrip() + "\n" for line in lines), count)


def python_doc(root, path="new.py"):
    make_tree(root, {path: PYTHON_CODE.format(name="cut", doc="")})
    return draft(root, path, "cut", FakeModel("Cut the cake.")).text.replace("\n    ", "\n")


@pytest.mark.parametrize("style", PYTHON_DOCS)
def test_python_doc_matches_its_peers(tmp_path, style):
    root = make_tree(tmp_path, {"old.py": python_peers(style)})
    assert python_doc(root) == dedent(PYTHON_DOCS[style])
    assert open_workspace(root).convention(root, PYTHON).style == style.split()[0]


@pytest.mark.parametrize("style", SCRIPT_DOCS)
def test_script_doc_matches_its_peers(tmp_path, style):
    doc = dedent(SCRIPT_DOCS[style]) + "\n"
    files = {"old.js": peers(SCRIPT_CODE, doc), "new.js": SCRIPT_CODE.format(name="cut", doc="")}
    assert (
        draft(make_tree(tmp_path, files), "new.js", "cut", FakeModel("Cut the cake.")).edit.text
        == doc
    )


def test_one_line_docs_on_functions_without_parameters_still_set_the_form(tmp_path):
    root = make_tree(tmp_path, {"old.py": peers('def {name}():\n    """Cut the cake."""\n', "")})
    assert python_doc(root) == PYTHON_DOCS["pep257"]


def test_the_folder_beats_the_repository(tmp_path):
    files = {"a/old.py": python_peers("google", 20), "b/old.py": python_peers("numpy", 3)}
    root = make_tree(tmp_path, files)
    assert python_doc(root, "b/new.py") == dedent(PYTHON_DOCS["numpy"])
    assert python_doc(root, "c/new.py") == dedent(PYTHON_DOCS["google"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyproject.toml", "[tool.ruff.lint.pydocstyle]\nconvention = 'numpy'"),
        ("ruff.toml", "lint.pydocstyle.convention = 'numpy'"),
        ("setup.cfg", "[flake8]\ndocstring_convention = NumPy"),
        ("pyproject.toml", "[tool.pydoclint]\nstyle = 'numpy'"),
    ],
)
def test_a_linter_beats_inference(tmp_path, name, content):
    root = make_tree(tmp_path, {"old.py": python_peers("google"), name: content})
    assert "Parameters\n----------" in python_doc(root)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("docshift.toml", "convention = 'sphinx'\nsections = ['params']"),
        ("docshift.toml", b"\xef\xbb\xbfConvention = 'Sphinx'\r\nsections = 'params'\r\n"),
        (
            "pyproject.toml",
            "[tool.docshift]\nconvention = ['sphinx', 'tsdoc']\nsections = ['params']",
        ),
    ],
)
def test_settings_beat_a_linter(tmp_path, name, content):
    files = {"old.py": python_peers("pep257"), "ruff.toml": "lint.pydocstyle.convention = 'numpy'"}
    doc = python_doc(make_tree(tmp_path, {**files, name: content}))
    assert ":param size: Some value." in doc
    assert ":return" not in doc


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("convention = 'javadoc2'", "`convention` must be among google"),
        ("width = 'wide'", "`width` must be a whole number"),
        ("version = 2", "only version 1"),
        ("width = ", "line 1|end of document"),
    ],
)
def test_wrong_settings_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(SettingsError, match=rf"docshift\.toml: .*({cause})"):
        open_workspace(make_tree(tmp_path, {"docshift.toml": content}))


@pytest.mark.usefixtures("unverified")
def test_long_text_is_wrapped_at_the_width(tmp_path):
    root = make_tree(tmp_path, {"a.py": "def f(a):\n    pass\n", "docshift.toml": "width = 50"})
    words = "Say one, two, three, four, five, six, seven, eight, nine and `a` too."
    lines = draft(root, "a.py", "f", FakeModel(words, entry=words)).edit.text.splitlines()
    assert 44 < max(map(len, lines)) <= 50


def test_destructured_keys_and_void_results_in_jsdoc(tmp_path):
    old = peers("/**\n * Go on.\n * @returns {{void}}\n */\nfunction {name}() {{}}\n", "")
    root = make_tree(tmp_path, {"old.js": old, "a.js": "async function f({ a = 1 }, ...b) {}\n"})
    assert draft(root, "a.js", "f").text.splitlines()[2:-1] == [
        " * @param {Object} options",
        " * @param {number} [options.a] Some value.",
        " * @param {...*} b Some value.",
        " * @returns {Promise<void>}",
    ]


def test_under_pydoclint_a_doc_has_every_section_or_none(tmp_path):
    short = 'def f{}(a):\n    """Do it."""\n    return a\n'
    raising = 'def g{}():\n """Do.\n\n Raises:\n  OSError: If so.\n """\n raise OSError\n'
    old = "".join(short.format(n) + raising.format(n) for n in range(5))
    files = {"old.py": old, "new.py": "def h(a):\n    raise KeyError(a)\n"}
    assert draft(make_tree(tmp_path, files), "new.py", "h").doc.raises
    make_tree(tmp_path, {"pyproject.toml": "[tool.pydoclint]\nstyle = 'google'"})
    assert draft(tmp_path, "new.py", "h").text == '"""Frobnicate it."""'


def test_a_default_is_shown_where_python_docs_show_theirs(tmp_path):
    doc = "Do.\n\n    Parameters\n    ---\n    a : int, default=1\n        One.\n    "
    old = "".join(f'def f{n}(a: int = 1):\n    """{doc}"""\n' for n in range(3))
    root = make_tree(tmp_path, {"old.py": old, "new.py": 'def g(b: str = """\\n"""):\n    pass\n'})
    written = ast.parse(document(root, "new.py", "g")).body[0]
    assert 'b : str, default="""\\n"""' in ast.get_docstring(written)


def test_a_getter_gets_a_type_tag_where_its_peers_have_one(tmp_path):
    getter = "/**\n * The size.\n * @type {{number}}\n */\nget size{}() {{ return this.n }}\n"
    old = "class A {\n" + "".join(map(getter.format, range(3))) + "}"
    new = "class B {\nget empty() { return true }\nfull() { return true }\n}"
    root = make_tree(tmp_path, {"old.js": old, "new.js": new})
    assert draft(root, "new.js", "empty").text.endswith(" * @type {boolean}\n */")
    assert "@type" not in draft(root, "new.js", "full").text
