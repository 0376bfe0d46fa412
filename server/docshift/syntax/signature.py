"""What a function accepts beyond its list of parameters, and what its doc may leave out."""

import re
from functools import cached_property

from docshift.syntax.nodes import text
from docshift.syntax.symbols import Param, Symbol


class Signature:
    """The rules that most languages share. A language overrides those in which it differs.

    Most of these facts need a search of the function's source and few docs need them, so they are
    worked out on demand instead of being stored on each `Symbol`.
    """

    # Whether a method may drop parameters that only its overrides or its parent need.
    methods_may_drop_params = False

    def __init__(self, symbol: Symbol) -> None:
        self.symbol = symbol

    @cached_property
    def source(self) -> str:
        """The parameter list as it is written."""
        return text(self.symbol.function.node.child_by_field_name("parameters"))

    def takes_unnamed_arguments(self, documented: set[str]) -> bool:
        """Whether a doc with these entries may list arguments that the signature does not name.

        `**kwargs` always takes some. `*args` does unless it has an entry of its own.
        """
        return any(
            param.prefix == "**" or (param.prefix and param.name not in documented)
            for param in self.symbol.params
        )

    def is_pattern(self, param: Param) -> bool:
        """Whether a parameter is destructured, so that the code gives it no name."""
        return bool(param.children)

    def uses_unnamed_block(self) -> bool:
        """Whether the function uses a block that its signature does not name."""
        return False

    def omissible_params(self) -> set[str]:
        """Name the parameters that a doc may leave out."""
        params = self.symbol.params
        names = {param.name for param in params[:1] if param.name.endswith(("self", "cls"))}
        names |= {param.name for param in params if "deprecated" in param.default.lower()}
        if self.symbol.kind == "class":  # The parent's doc has those that go to its constructor.
            constructor = text(self.symbol.function.node)
            for arguments in re.findall(r"\bsuper(?:\(.*\)\.__init__)?\(([^)]+)", constructor):
                names |= set(re.findall(r"\w+", arguments))
        return names

    def _code_matches(self, pattern: bytes) -> bool:
        return bool(re.search(pattern, self.symbol.node.text or b""))
