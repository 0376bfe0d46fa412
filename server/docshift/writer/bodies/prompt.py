"""What the model is shown when it writes a body, and how its answer is read."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from docshift.models.interface import Slot
from docshift.syntax.encoding import stored_path
from docshift.syntax.language import Language
from docshift.syntax.parse import Parsed
from docshift.syntax.stubs import Stub
from docshift.syntax.symbols import Symbol
from docshift.workspace.index.example import Example
from docshift.writer.docs.prompt import head

_BODY_TOKENS = 200
_IMPORT_CHARACTERS = 700
_CONTEXT_CHARACTERS = 900
_DOC_CHARACTERS = 1600
_EXAMPLE_CHARACTERS = 600
# The function is shown at the margin, so a line that starts there is past its body.
_PAST_THE_BODY = r"\n[^\s]"
# A function that closes with `end` may have clauses of its own at the margin.
_PAST_THE_BODY_AND_CLAUSES = r"\n(?!rescue|ensure|else)[^\s]"


def is_fit_to_show(example: Example) -> bool:
    """Whether an example is a whole, short function with a body of its own lines."""
    short = len(example.code) < _EXAMPLE_CHARACTERS
    return short and example.kind not in ("class", "module") and "\n" in example.code


def with_summary(example: Example, language: Language) -> str:
    summary = example.doc.summary
    if language.docs.docstrings:
        return re.sub(r"(?m):$", lambda _: f':\n    """{summary}"""', example.code, count=1)
    return f"{language.line_comment} {summary}\n{example.code}"


@dataclass
class BodyPrompt:
    parsed: Parsed
    path: str
    symbol: Symbol
    stub: Stub
    imports: Sequence[str]

    @property
    def header(self) -> str:
        """The doc and the signature, up to where the body starts."""
        symbol, at, data = self.symbol, self.stub.placement, self.parsed.data
        doc = symbol.doc
        text = data[min(symbol.start, doc.start if doc else symbol.start) : at.start].decode()
        if doc and len(doc.text) > _DOC_CHARACTERS:
            last = doc.text.splitlines()[-1]
            text = text.replace(doc.text, f"{head(doc.text, _DOC_CHARACTERS)}\n{last}")
        indent = self.parsed.lines.indent(symbol.start)
        lines = re.split(r"\r\n?|\n", text + at.lead.rstrip())
        return "\n".join(line.removeprefix(indent) for line in lines)

    def prefix(self, examples: Sequence[Example]) -> str:
        """Lay out the imports, what is declared nearby, the examples and the header's start."""
        mark = self.parsed.language.line_comment
        blocks = [
            f"{mark} {stored_path(self.path)}\n"
            + head("\n".join(self.imports), _IMPORT_CHARACTERS),
            self._surroundings(),
            *(with_summary(example, self.parsed.language) for example in reversed(examples)),
            self.header.rpartition("\n")[0],
        ]
        return "\n\n".join(block.strip() for block in blocks if block).replace("\r", "")

    def slot(self, seed: int | None) -> Slot:
        # The newline starts the slot's text, because tokenizers join it to the indent after it.
        start, _, last = self.header.rpartition("\n")
        stop = _PAST_THE_BODY_AND_CLAUSES if self.stub.closer == "end" else _PAST_THE_BODY
        return Slot("\n" * (1 if start else 2) + last, _BODY_TOKENS, stop, "\n#", seed)

    def body(self, answer: str) -> str:
        """Give the statements, indented for the file, or nothing if they were cut off."""
        end = re.search(self.slot(None).stop, answer)
        lines = [line.rstrip() for line in answer[: end.start() if end else 0].split("\n")[1:]]
        text = textwrap.dedent("\n".join(line.expandtabs(4) for line in lines)).strip("\n")
        if self.symbol.doc and self.symbol.doc.start > self.symbol.start:
            text = re.sub(r'(?s)\A""".*?"""\s*', "", text)  # a second docstring
        depths = [len(line) - len(line.lstrip()) for line in text.split("\n") if line]
        unit = min(filter(None, depths), default=1)

        def reindented(line: str) -> str:
            levels, extra = divmod(len(line) - len(line.lstrip()), unit)
            indent = self.stub.placement.indent + self.stub.step * levels + " " * extra
            return indent + line.lstrip() if line else ""

        return "\n".join(map(reindented, text.split("\n"))).lstrip()

    def _surroundings(self) -> str:
        """Outline the function's class or, if it has none, the file's other functions."""
        parent = self.symbol.parent
        if parent and parent.kind == "class":
            return head(self.parsed.code(parent), _CONTEXT_CHARACTERS)
        others = (s for s in self.parsed.symbols if s.parent is None and s is not self.symbol)
        names = ", ".join(f"{s.qualified_name}({', '.join(s.param_names)})" for s in others)
        listed = textwrap.shorten(names, _CONTEXT_CHARACTERS // 2, placeholder="")
        return listed and f"{self.parsed.language.line_comment} Also in this file: {listed}"
