"""The syntax tree of a piece of code that was cut from its file, in C as well."""

from functools import cache

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from docshift.syntax.languages import BY_NAME

LANGUAGES = (*BY_NAME, "c")
_WITH_METHODS = ("java", "c_sharp", "php", "javascript", "typescript")


@cache
def grammar(language: str) -> Language:
    return Language(tree_sitter_c.language()) if language == "c" else BY_NAME[language].grammar


def parse_fragment(code: bytes, language: str) -> tuple[Node, int]:
    """Give the tree, and the offset in it at which the code starts."""
    parser = Parser(grammar(language))
    opening = b"<?php " * (language == "php" and b"<?php" not in code)
    root = parser.parse(opening + code).root_node
    if root.has_error and language in _WITH_METHODS:  # A method may need its class.
        before = opening + b"class A {"
        whole = parser.parse(before + code + b"\n}").root_node
        if not whole.has_error and (members := whole.children[-1].child_by_field_name("body")):
            return members, len(before)
    return root, len(opening)
