"""Ask a format's own parser which parameters each doc lists, and whether it has a result.

The programs in this folder read comments separated by NUL. For each they print `ERROR`, or 1 or 0
for the result and then the names, separated by tabs.

Python needs `sphinx` and `numpydoc`, JavaScript `typescript` 5 on NODE_PATH, Ruby `yard`, and PHP
PHPStan's `phpdoc-parser` on its include path.
"""

import ast
import inspect
import re
import subprocess
import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

HERE = Path(__file__).parent
_PROGRAMS = {
    "javascript": ("TypeScript", "node", "parse.cjs"),
    "typescript": ("TypeScript", "node", "parse.cjs"),
    "java": ("javac", "java", "Parse.java"),
    "ruby": ("YARD", "ruby", "parse.rb"),
    "php": ("PHPStan", "php", "parse.php"),
}
_PARAM_FIELDS = ("param", "parameter", "arg", "argument", "keyword", "kwarg", "kwparam")
LANGUAGES = {*_PROGRAMS, "python", "c_sharp"}


class Entries(NamedTuple):
    params: list[str]
    returns: bool


def parse_all(language: str, comments: list[str]) -> Iterator[tuple[str, Entries | None]]:
    """Give the parser's name and its entries for each comment, or None if it refused the doc."""
    if language not in _PROGRAMS:
        yield from map(_python if language == "python" else _xml, comments)
        return
    parser, program, script = _PROGRAMS[language]
    given = "\0".join(comments).encode(errors="replace")
    run = subprocess.run([program, HERE / script], input=given, stdout=subprocess.PIPE, check=True)
    for line in run.stdout.splitlines():
        returns, *names = line.decode(errors="replace").split("\t")
        yield parser, None if returns == "ERROR" else Entries(names, returns == "1")


def _python(literal: str) -> tuple[str, Entries | None]:
    with warnings.catch_warnings(action="ignore"):
        text = inspect.cleandoc(ast.literal_eval(f"({literal})"))
        if re.search(r"(?im)^\s*(Parameters|Returns)\s*\n\s*(---|===)", text):
            return "numpydoc", _numpy(text)
        napoleon = import_module("sphinx.ext.napoleon")
        if re.search(r"(?m)^\s*:(param|returns?|rtype)\b", text):
            return "docutils", _fields(text)
        config = napoleon.Config(napoleon_numpy_docstring=False)
        return "Napoleon", _fields(str(napoleon.GoogleDocstring(text, config, what="function")))


def _numpy(text: str) -> Entries | None:
    try:
        doc = import_module("numpydoc.docscrape").NumpyDocString(f"\n{text}")
    except ValueError:
        return None
    params = doc["Parameters"] + doc["Other Parameters"]
    return Entries([name for each in params for name in each.name.split(",")], bool(doc["Returns"]))


def _fields(text: str) -> Entries:
    """Read the fields that Sphinx would: those in the lists at the top level of the doc."""
    if not re.search(r"(?m)^\s*:\w", text):
        return Entries([], False)
    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
    settings |= {"docinfo_xform": False, "doctitle_xform": False, "raw_enabled": False}
    tree = import_module("docutils.core").publish_doctree(text, settings_overrides=settings)
    lists = tree.findall(lambda node: node.tagname == "field_list")
    top = (each for each in lists if each.parent.tagname in ("document", "section"))
    names = [field[0].rawsource.split() for each in top for field in each]
    params = [words[-1] for words in names if words[0] in _PARAM_FIELDS and len(words) > 1]
    return Entries(params, any(words[0] in ("return", "returns", "rtype") for words in names))


def _xml(comment: str) -> tuple[str, Entries | None]:
    text = re.sub(r"(?m)^\s*(?:///|/\*\*|\*(?!/))|\*/\Z", "", comment)
    try:
        root = ElementTree.fromstring(f"<doc>{text}</doc>")
    except ElementTree.ParseError:
        return "Expat", None
    forms = {"param": "{}", "typeparam": "<{}>"}
    params = [forms[each.tag].format(each.get("name")) for each in root if each.tag in forms]
    return "Expat", Entries(params, root.find("returns") is not None)
