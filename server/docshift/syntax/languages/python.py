"""Python's symbols and facts."""

import ast
import builtins
import io
import re
import sysconfig
import tokenize
import warnings
from pathlib import Path

import tree_sitter_python
from tree_sitter import Node

from docshift.syntax.features import (
    DocSyntax,
    Ecosystem,
    Results,
    Scoping,
    StandardLibrary,
    Wording,
)
from docshift.syntax.language import Language
from docshift.syntax.languages import nullable
from docshift.syntax.languages.python_docstrings import docstring_use
from docshift.syntax.languages.python_facts import (
    PythonSignature,
    annotation,
    evident_type,
    read_fields,
    read_params,
)
from docshift.syntax.lines import Lines
from docshift.syntax.modules import module_symbol
from docshift.syntax.nodes import Scope, comment, common_value, field_text, parts, text
from docshift.syntax.raises import read_raises
from docshift.syntax.symbols import Placement, Symbol

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_NO_VALUE = re.compile(r"['\"]?(\w+\.)?(None|NoReturn|Never)['\"]?")
_COMMENT_RUN = re.compile(rb"(?m)^[ \t]*+#[^\n]*+(?:\s++#[^\n]*+)++")
_SAME_LINE = re.compile(rb"(\\\r?\n|[ \t])*")
_LONG_RUN = 300  # lines
# Decorators of the standard library that leave a function's parameters and result as they are.
_TRANSPARENT = {
    *("staticmethod", "classmethod", "abstractmethod", "override", "final"),
    *("property", "cached_property", "setter", "deleter", "cache", "lru_cache"),
    *("dataclass", "total_ordering", "runtime_checkable"),
}
# Parts of the standard library that are plain, well documented and varied.
_EXAMPLE_MODULES = """
argparse asyncio/base_events asyncio/locks asyncio/queues asyncio/streams base64 bisect calendar
collections/__init__ concurrent/futures/_base configparser contextlib csv difflib email/message
email/utils fnmatch ftplib functools gzip heapq http/client http/cookiejar http/server inspect
ipaddress json/__init__ logging/__init__ logging/handlers mailbox posixpath queue random sched
selectors shlex shutil smtplib socketserver statistics subprocess tarfile tempfile textwrap
threading traceback urllib/parse uuid xml/etree/ElementTree
"""


def _read_symbol(scope: Scope, lines: Lines) -> Symbol | None:
    node = scope.node
    name = field_text(node, "name")
    statements = parts(node.child_by_field_name("body"))
    if not name or not statements:
        return None
    whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
    decorators = {
        text(parts(child)[0]).partition("(")[0].rpartition(".")[2]
        for child in whole.children
        if child.type == "decorator" and parts(child)
    }
    if "overload" in decorators:
        return None  # The doc belongs to the implementation.

    outer = scope.outer.symbol if scope.outer else None
    owner = outer if scope.outer and scope.outer.node.type == "class_definition" else None
    special = name.startswith("__") and name.endswith("__")
    doc = statements[0] if _is_docstring(statements[0]) else None
    symbol = Symbol(
        name=name,
        kind=_kind(node, name, special, decorators, outer, owner),
        start=whole.start_byte,
        end=node.end_byte,
        line=lines.line_at(node.start_byte) + 1,
        placement=_placement(node, statements[0], bool(doc), lines),
        doc=comment(*doc.byte_range, lines) if doc else None,
        owner=owner.name if owner else "",
        private=name.startswith("_") and not special,
        wrapped=not decorators <= _TRANSPARENT,
    )
    if node.type == "class_definition":
        bases = parts(node.child_by_field_name("superclasses"))
        symbol.bases = tuple(text(base) for base in bases if base.type != "keyword_argument")
        read_fields(symbol, statements, decorators)
        return symbol

    params = list(read_params(node))
    bound = owner and "staticmethod" not in decorators and params and not params[0].prefix
    symbol.params = tuple(params[1:] if bound else params)
    symbol.doc_use = docstring_use(symbol, decorators, lines)
    symbol.overrides = "override" in decorators or f"super().{name}(" in text(node)
    symbol.asynchronous = node.children[0].type == "async"
    symbol.return_type = annotation(node, "return_type")
    symbol.yields = bool(scope["yield"])
    values = [value for value in scope["return"] if not value.is_extra]
    if symbol.return_type:
        symbol.returns = not symbol.yields and not _NO_VALUE.fullmatch(symbol.return_type)
    else:
        symbol.returns = not symbol.yields and any(value.type != "none" for value in values)
    symbol.evident_return_type = common_value(evident_type(value) for value in values)
    read_raises(symbol, scope, lambda statement: _raised(statement, node), _caught)
    return symbol


def _read_module(root: Node, lines: Lines) -> Symbol | None:
    if not (statements := parts(root)):
        return None
    first = statements[0]
    doc = comment(*first.byte_range, lines) if _is_docstring(first) else None
    # Comments just above the first statement are about it, unless they open the file.
    line = top = lines.line_at(first.start_byte)
    while top and lines.text(top - 1).startswith(b"#"):
        top -= 1
    gap = "\n" * (3 if first.type in _DEFINITIONS else 2)
    module = module_symbol(root, lines, doc, lines.start(top if top > 1 else line), gap)
    module.doc_use = docstring_use(module, set(), lines)
    return module


def _kind(
    node: Node,
    name: str,
    special: bool,
    decorators: set[str],
    outer: Symbol | None,
    owner: Symbol | None,
) -> str:
    if outer and (not owner or owner.kind == "nested"):
        return "nested"
    if node.type == "class_definition":
        return "class"
    if name == "__init__":
        return "constructor"
    if special:
        return "special"
    if decorators & {"setter", "deleter"}:
        return "setter"
    if any(decorator.endswith("property") for decorator in decorators):
        return "property"
    return "method" if owner else "function"


def _is_docstring(statement: Node) -> bool:
    if statement.type != "expression_statement" or len(values := parts(statement)) != 1:
        return False
    value = values[0]
    while value.type == "parenthesized_expression" and parts(value):
        value = parts(value)[0]
    # An f-string is no docstring to Python, but its author meant it as one.
    return value.type in ("string", "concatenated_string")


def _placement(node: Node, first: Node, replaces: bool, lines: Lines) -> Placement:
    colon = max((child.end_byte for child in node.children if child.type == ":"), default=0)
    if _SAME_LINE.fullmatch(lines.data[colon : first.start_byte]):
        # The body shares the signature's line, and moves down.
        indent = lines.indent(node.start_byte)
        indent += lines.step(indent)
        if replaces:
            return Placement(colon, first.end_byte, indent, "\n" + indent)
        return Placement(colon, first.start_byte, indent, "\n" + indent, "\n" + indent, True)
    indent = lines.indent(first.start_byte)
    if replaces:
        return Placement(first.start_byte, first.end_byte, indent)
    line = lines.line_at(colon) + 1
    at, crowded = lines.start(line), bool(lines.text(line).strip())
    if crowded and first.type in _DEFINITIONS:
        return Placement(at, at, indent, indent, "\n\n")  # as formatters want it
    return Placement(at, at, indent, indent, "\n", crowded)


def _raised(statement: Node, function: Node) -> list[str]:
    written = text(parts(statement)[0]) if parts(statement) else ""
    name = written.partition("(")[0].strip().removesuffix(".with_traceback")
    if re.fullmatch(r"[a-z_]+", written):  # made earlier in the function, or else caught
        return re.findall(rf"(?m)^\s*{written} = ([\w.]+)\(", text(function)) or [written]
    built = re.fullmatch(r"(.*[A-Z]\w*(?:Error|Exception))\.\w+", name)  # by a class method
    return [built.group(1) if built else name]


def _caught(clause: Node) -> tuple[list[str], str]:
    """Give the types that an except clause catches, and the name it binds."""
    values = clause.children_by_field_name("value")
    alias = ""
    if values and values[0].type == "as_pattern":
        alias, values = field_text(values[0], "alias"), parts(values[0])[:1]
    if values and values[0].type in ("tuple", "parenthesized_expression"):
        values = parts(values[0])
    return [text(value) for value in values], alias


def _encoding(data: bytes) -> str:
    return tokenize.detect_encoding(io.BytesIO(data).readline)[0]


def _fingerprint(source: str) -> str | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
            for node in ast.walk(tree):
                documentable = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Module
                if isinstance(node, documentable) and ast.get_docstring(node, False) is not None:
                    del node.body[0]
            return ast.dump(tree)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def _with_comments_joined(data: bytes) -> bytes:
    """Join long runs of comments. The grammar rescans a run from each line, in quadratic time."""

    def joined(run: re.Match[bytes]) -> bytes:
        return run[0].replace(b"\n", b" ") if run[0].count(b"\n") > _LONG_RUN else run[0]

    return _COMMENT_RUN.sub(joined, data) if data.count(b"#") > _LONG_RUN else data


PYTHON = Language(
    name="python",
    family="python",
    suffixes=(".py", ".pyi", ".pyw"),
    editor_ids=("python",),
    styles=("google", "numpy", "sphinx", "pep257"),
    load_grammar=tree_sitter_python.language,
    queries=("python.scm",),
    read_symbol=_read_symbol,
    read_module=_read_module,
    line_comment="#",
    void_type="None",
    encoding=_encoding,
    speed_up_parsing=_with_comments_joined,
    fingerprint=_fingerprint,
    signature=PythonSignature,
    docs=DocSyntax(
        opening_marks=('"""', "'''"),
        docstrings=True,
        gap_after_class_doc=True,
        class_lists_params=True,
    ),
    results=Results(documents_yields=True, ends_with_none=True, is_nullable=nullable.in_python),
    wording=Wording(
        "None", "raise", literals=("list", "dict"), falsy=("null", "zero", "string", "collection")
    ),
    scoping=Scoping(
        lambda name: name in vars(builtins) or name == "__file__", assignment_declares=True
    ),
    ecosystem=Ecosystem(
        linters=("pydoclint", "flake8", "ruff", "pydocstyle", "black"),
        package_manager="pip",
        standard_library=StandardLibrary(
            lambda: Path(sysconfig.get_path("stdlib")), tuple(_EXAMPLE_MODULES.split())
        ),
    ),
)
