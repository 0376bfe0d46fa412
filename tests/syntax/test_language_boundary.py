"""All that differs by language is in `syntax/languages/`. Other code asks `Language` about it."""

import ast
from pathlib import Path

import pytest

import docshift
from docshift.syntax.languages import LANGUAGES

NAMES = {name for language in LANGUAGES for name in (language.name, language.family)}
PACKAGE = Path(docshift.__file__).parent


def lines_that_name_a_language(source):
    """Find a name that is compared or used as a key, and an import of one language's module."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value) if value in NAMES:
                yield node.lineno
            case ast.ImportFrom(str(module)) if module.startswith("docshift.syntax.languages."):
                yield node.lineno
            case ast.ImportFrom("docshift.syntax.languages", imported):
                if any(each.name.lower() in {*NAMES, "tsx"} for each in imported):
                    yield node.lineno


@pytest.mark.parametrize(
    "source",
    [
        'language.name == "go"',
        'family in ("python", "javascript")',
        '{"php": 1}.get(family)',
        'match name:\n case "ruby": pass',
        "from docshift.syntax.languages import PYTHON",
        "from docshift.syntax.languages.python_facts import annotation",
    ],
)
def test_each_way_to_name_a_language_is_found(source):
    assert list(lines_that_name_a_language(source))


def test_no_other_code_names_a_language():
    found = [
        f"{path.relative_to(PACKAGE)}:{line}"
        for path in PACKAGE.rglob("*.py")
        if path.parent != PACKAGE / "syntax" / "languages"
        for line in lines_that_name_a_language(path.read_text(encoding="utf-8"))
    ]
    assert not found, "add a field to `Language` for what differs, and test that instead"
