"""The doc that the rules are run on, and the checks that several of them share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from docshift.analysis import types
from docshift.comments.doc import Doc
from docshift.config import FUNCTION_SECTIONS, section_of
from docshift.lint.rules.result import RuleResult
from docshift.lint.thresholds import Threshold
from docshift.syntax.parse import Parsed
from docshift.syntax.stubs import find_stub
from docshift.syntax.symbols import Symbol

_ANY_TYPE = re.compile(r"\*|(?i:any|mixed|object|self|this)")


@dataclass
class RuleContext:
    parsed: Parsed
    symbol: Symbol
    doc: Doc
    doc_text: str  # the whole comment, as it is written

    @cached_property
    def is_stub(self) -> bool:
        """Whether the function has no real body, so that its doc may describe its overrides."""
        bodiless = self.symbol.node.child_by_field_name("body") is None
        return bodiless or bool(find_stub(self.symbol, self.parsed.lines))

    def has_section(
        self, code: str, variant: str = "", failed: bool = False, message: str = ""
    ) -> RuleResult:
        """Give a result of the rule that a doc has a section at all. `code` says which section."""
        doc, symbol = self.doc, self.symbol
        if not doc.summary or symbol.doc_use:  # It may be there only for its types, or as help.
            threshold = Threshold.NEVER
        elif any(doc.section(name) for name in FUNCTION_SECTIONS if name != section_of(code)):
            threshold = Threshold.IF_USUALLY_FOLLOWED
        else:  # Many repositories allow a doc that is only a summary.
            threshold = Threshold.IF_NEARLY_ALWAYS_FOLLOWED
        if symbol.private or symbol.overrides or symbol.kind not in ("function", "method"):
            variant += " minor"
        return RuleResult(code, threshold, variant, failed, message=message)

    def check_type(
        self, code: str, name: str, documented: str, declared: str
    ) -> Iterator[RuleResult]:
        """Compare the types of the parameter `name` or, if that is empty, of the result."""
        if not documented or not declared or _ANY_TYPE.fullmatch(declared):
            return
        if types.contradicts(documented, declared):
            threshold, failed = Threshold.ALWAYS, True
        elif self.parsed.language.docs.refines_declared_types:
            return
        elif types.is_same(documented, declared):
            threshold, failed = Threshold.IF_NEARLY_ALWAYS_FOLLOWED, False
        elif types.is_different(documented, declared):
            threshold, failed = Threshold.IF_NEARLY_ALWAYS_FOLLOWED, True
        else:
            return
        subject = f"`{name}`" if name else "the result"
        message = f"{subject} is `{declared}`, not `{documented}`"
        yield RuleResult(
            code, threshold, failed=failed, subject=name, message=message, actual_type=declared
        )
