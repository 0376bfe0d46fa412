"""Find the guards under which a function does nothing at all."""

import re

from tree_sitter import Node

from docshift.analysis.clauses import clause
from docshift.analysis.english.expressions import read
from docshift.analysis.words import words
from docshift.syntax.language import Language
from docshift.syntax.nodes import descendants, parts, text
from docshift.syntax.symbols import Symbol

_GUARDS = ("if_statement", "if", "if_modifier", "unless", "unless_modifier")
_DECLARATIONS = re.compile(r"(local_|lexical_|short_)?(var(iable)?_)?declaration(_statement)?")
_EFFECTS = re.compile(r"\w*assignment\w*|update_expression|await\w*|yield\w*|new_expression")
_READERS = re.compile(
    r"get|find|is|has|contains|includes?|len|length|size|count|empty|nil|equals|starts|ends|index"
    r"|isinstance|hasattr|getattr|startswith|endswith|callable|isset|exists"
)


def idle_clauses(symbol: Symbol, language: Language) -> list[str]:
    """List the plain conditions under which a function ends before anything has had an effect."""
    statements = _statements(symbol.node.child_by_field_name("body"))
    clauses = []
    for statement in statements:
        field = statement.child_by_field_name
        test = field("condition")
        if statement.type not in _GUARDS or test is None:
            if _is_inert(statement):
                continue
            break
        if field("alternative") or field("initializer") or not _only_reads(test):
            break
        inverted = statement.type.startswith("unless")
        guarded = _statements(field("consequence") or field("body"))
        if [text(each).strip("; ") for each in guarded] == ["return"]:
            clauses.append(clause(test, inverted, language, symbol))
            continue
        if statement == statements[-1] and guarded and not _only_fails(guarded):
            clauses.append(clause(test, not inverted, language, symbol))
        break
    return [each for each in clauses if each]


def _statements(body: Node | None) -> list[Node]:
    if body is None or not re.search(r"block|list|compound|body|then", body.type):
        return [body] if body else []
    inner = parts(body)
    return parts(inner[0]) if len(inner) == 1 and inner[0].type == "statement_list" else inner


def _only_fails(statements: list[Node]) -> bool:
    """Whether a block ends by raising, so that the function is a check and not an action."""
    return bool(re.match(r"(raise|throw|panic)\b", text(statements[-1])))


def _is_inert(statement: Node) -> bool:
    """Whether a statement is a docstring, or only gives a local variable a value."""
    inner = parts(statement)[0] if statement.type == "expression_statement" else statement
    if inner.type == "assignment":
        target, value = inner.child_by_field_name("left"), inner.child_by_field_name("right")
        return bool(target and target.type == "identifier" and value and _only_reads(value))
    return inner.type == "string" or bool(
        _DECLARATIONS.fullmatch(inner.type) and _only_reads(inner)
    )


def _only_reads(code: Node) -> bool:
    for node in descendants(code):
        if _EFFECTS.fullmatch(node.type) or "creation" in node.type:
            return False
        is_call = re.search(r"call|invocation", node.type) and (call := read(node)).kind != "member"
        if is_call and not _READERS.fullmatch("".join(words(call.name)[:1])):
            return False
    return True
