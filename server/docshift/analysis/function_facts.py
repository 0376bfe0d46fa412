"""Read the facts of one function from its own code."""

import re

from docshift.analysis.facts import Call, Facts
from docshift.analysis.function.body import Body
from docshift.analysis.function.changes import Changes
from docshift.analysis.function.exits import Exits
from docshift.analysis.function.shapes import Shapes
from docshift.analysis.function.source import Source
from docshift.analysis.function.variables import Variables
from docshift.syntax.nodes import parts, text
from docshift.syntax.parse import Parsed
from docshift.syntax.stubs import placeholder_statements
from docshift.syntax.symbols import Symbol


def facts_of(parsed: Parsed, symbol: Symbol) -> Facts:
    """Give a function's facts. A class has its own code, and the rest from its constructor."""
    source = Source(parsed, symbol)
    code = parsed.code(symbol, without=source.comments)
    function = symbol.function
    overloaded = sum(member.kind == "constructor" for member in symbol.members) > 1
    if overloaded or function.kind in ("class", "namespace", "module") or _is_type(function):
        return Facts(code)
    body = Body(parsed, function, source)
    variables = Variables(body)
    shapes = Shapes(body, variables)
    exits = Exits(body, variables, shapes)
    abstract = function is symbol and _is_abstract(body)
    return Facts(
        code=code,
        exits=tuple(each for each in exits.all if function is symbol or each.kind == "raise"),
        nullable=exits.nullable(abstract),
        changes=tuple(Changes(body, variables, shapes)),
        calls=_calls(body, exits),
        handed_on=variables.handed_on(),
        unused=() if abstract or function.node.has_error else variables.unused(),
        abstract=abstract,
    )


def _is_type(symbol: Symbol) -> bool:
    """A class inside a function has the kind "nested"."""
    return bool(re.search(r"class|interface|record|enum|struct_|^type_", symbol.node.type))


def _calls(body: Body, exits: Exits) -> tuple[Call, ...]:
    line = body.source.line
    return tuple(
        Call(
            name=call.name,
            receiver=line(call.receiver),
            arguments=tuple((keyword, line(value)) for keyword, value in call.arguments),
            returned=(body.parents[node] if node.type == "jsx_opening_element" else node)
            in exits.returned,
            conditions=body.places[node].conditions,
        )
        for node, call in sorted(body.calls.items(), key=lambda pair: pair[1].at)
    )


def _is_abstract(body: Body) -> bool:
    """Whether there is no body, or only a placeholder for one."""
    symbol = body.symbol
    if body.root is None:
        return not parts(symbol.node.child_by_field_name("accessors"))
    statements = placeholder_statements(symbol)
    if statements is None or symbol.kind == "constructor" or symbol.overrides:
        return False
    if not symbol.node.child_by_field_name("body"):  # a C# property
        return False
    # An empty function does nothing, but an empty method is there to be overridden.
    is_method = symbol.parent is not None and symbol.parent.kind == "class"
    return is_method or any(text(each) != "pass" for each in statements)
