"""The types that untyped JavaScript makes evident, for JSDoc's braces."""

import re

from tree_sitter import Node

from docshift.syntax.nodes import Scope, common_value, field_text, parts, text

_COMPARISONS = {"===", "!==", "==", "!=", "<", ">", "<=", ">=", "instanceof", "in"}
_OF_STRINGS = (
    "charAt|charCodeAt|startsWith|endsWith|split|trim|toLowerCase|toUpperCase|match|substring"
)
_OF_ARRAYS = "map|filter|push|some|every|reduce|sort|join|splice|findIndex|flatMap"
_CALLS = {
    "boolean": re.compile(
        r"Boolean|.*\.(test|some|every|has|includes|startsWith|endsWith)|(.*\.)?_?(is|has)[A-Z]\w*"
    ),
    "string": re.compile(r"String|JSON\.stringify|.*\.(join|trim|toString|to(Low|Upp)erCase)"),
    "number": re.compile(r"Number|parseInt|parseFloat|Math\.\w+|.*\.(indexOf|findIndex)"),
}
_LITERALS = {
    "true": "boolean",
    "false": "boolean",
    "number": "number",
    "string": "string",
    "template_string": "string",
    "array": "Array",
    "object": "Object",
    "regex": "RegExp",
    "arrow_function": "Function",
    "function_expression": "Function",
    "null": "null",
}
# What a function's body does with a parameter, written `§`, and the type that implies.
_USES = {
    "Function": r"§\(|§\.(call|apply)\(",
    "string": rf"§\.({_OF_STRINGS})\(",
    "RegExp": r"§\.test\(",
    "Array": rf"§\.({_OF_ARRAYS})\(",
    "number": r"§ [-*/%<>]=? | [-*/%<>]=? §(?![.\[(])",
}


def evident_type(value: Node | None, depth: int = 0) -> str:
    if value is None or depth > 50:
        return ""
    operator = field_text(value, "operator")
    if value.type == "parenthesized_expression" and parts(value):
        return evident_type(parts(value)[-1], depth + 1)
    if operator == "!" or operator in _COMPARISONS:
        return "boolean"
    if operator in ("-", "*", "/", "%", "**"):
        return "number"
    if value.type == "ternary_expression" or operator in ("&&", "||", "??", "+"):
        sides = [evident_type(side, depth + 1) for side in parts(value)[-2:]]
        if operator == "+" and "string" in sides:
            return "string"
        return "boolean" if operator == "&&" and sides[-1] == "boolean" else common_value(sides)
    if value.type == "call_expression":
        callee = field_text(value, "function")[-80:]
        return next((type_ for type_, calls in _CALLS.items() if calls.fullmatch(callee)), "")
    return constructed(value) if value.type == "new_expression" else _LITERALS.get(value.type, "")


def constructed(value: Node) -> str:
    name = field_text(value, "constructor") or field_text(value, "function")
    return name if re.fullmatch(r"([\w$]+\.)*[A-Z][\w$]*", name) else ""


def returned_type(values: list[Node], scope: Scope, owner: str) -> str:
    """Give the one type that all of a function's results show, if they do."""
    constants = {field_text(node, "name"): node for node in scope["constant"]}

    def type_of(value: Node) -> str:
        if value.type == "identifier" and (declarator := constants.get(text(value))):
            return evident_type(declarator.child_by_field_name("value"))
        return owner if value.type == "this" else evident_type(value)

    types = [type_of(value) for value in values]
    evident = common_value(found for found in types if found != "null")
    return evident + "|null" if evident and "null" in types else evident


def type_from_use(name: str, code: str) -> str:
    """Give the type that a function's treatment of a parameter suggests."""
    marked = re.sub(rf"(?<![\w$.]){re.escape(name)}(?![\w$])", "§", code)
    if re.search(r"typeof §|isArray\(§\)|§ instanceof", marked):
        return ""  # The function accepts several types.
    found = [type_ for type_, use in _USES.items() if re.search(use, marked)]
    if found:
        return common_value(found)
    member = r"§\??\.(?!length|slice|indexOf|includes|concat|replace|forEach)\w"
    return "Object" if re.search(member, marked) else ""
