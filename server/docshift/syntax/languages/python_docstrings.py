"""Docstrings that the program itself reads."""

import re
from functools import lru_cache

from docshift.syntax.lines import Lines
from docshift.syntax.symbols import Symbol

_COMMAND_DECORATORS = {"command", "group", "subcommand", "hybrid_command", "slash_command"}
# Common names of decorators, which show a docstring only if the file imports their library.
_LIBRARY_DECORATORS = {
    rb"typer|click": {"callback", "option", "argument"},
    rb"invoke|fabric": {"task"},
    rb"nox": {"session"},
    rb"fastapi": {"get", "post", "put", "patch", "delete", "api_route"},
}
_PASSED_AS_HELP = re.compile(
    rb"(?:typer\.run|\.(?:command|callback)\([^()\n]*\))\((\w+)\)"
    rb"|(?:docopt\(|(?:description|help|usage|epilog) ?= ?)\s*(\w*)\.?__doc__"
)
_PLY_HANDLER = re.compile(r"p_error|t_(\w+_)?(error|eof)")


def docstring_use(symbol: Symbol, decorators: set[str], lines: Lines) -> str:
    """Give the value of `Symbol.doc_use`."""
    name = "" if symbol.kind == "module" else symbol.name
    if name.startswith(("t_", "p_")) and len(symbol.params) == 1:
        in_ply = _imports(lines, rb"[\w. ]*\b(?:ply|lex|yacc)")
        if (in_ply or symbol.params[0].name == name[0]) and not _PLY_HANDLER.fullmatch(name):
            return "grammar"
    shown = (
        decorators & _COMMAND_DECORATORS
        or any(decorators & v and _imports(lines, k) for k, v in _LIBRARY_DECORATORS.items())
        or (name.startswith("do_") and _imports(lines, rb"cmd2?"))
        or name in _passed_as_help(lines)
    )
    return "help" if shown else ""


@lru_cache(maxsize=8)
def _imports(lines: Lines, module: bytes) -> bool:
    return bool(re.search(rb"(?m)^[ \t]*(?:from|import) (?:%s)\b" % module, lines.data))


@lru_cache(maxsize=1)
def _passed_as_help(lines: Lines) -> set[str]:
    """Name the functions whose docstring goes to a parser of arguments. The module has no name."""
    if b"__doc__" not in lines.data and b"typer" not in lines.data:
        return set()
    return {(a or b).decode() for a, b in _PASSED_AS_HELP.findall(lines.data)}
