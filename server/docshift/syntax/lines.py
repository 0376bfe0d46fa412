"""Lines as editors count them: only LF, CRLF and CR end one."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

_LINE_END = re.compile(rb"\r\n?|\n")
_FIRST_INDENT = re.compile(
    rb"(?m)^(?:.*\{|(?:async )?(?:def|class|module) [^\n]*[^(,\\\s])\s*?^([ \t]+)[^\s*]"
)


class Lines:
    """Converts between byte offsets in UTF-8 text and zero-based lines and columns.

    A column counts the code units of `encoding`: "utf-8", "utf-16" or "utf-32".
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
        if data and not data.endswith((b"\r", b"\n")):
            self.starts.pop()  # No line starts after the last.

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def start(self, line: int) -> int:
        """Give the offset where a line begins, or the text's end if there is no such line."""
        return self.starts[line] if line < len(self.starts) else len(self.data)

    def text(self, line: int) -> bytes:
        return self.data[self.start(line) : self.start(line + 1)].rstrip(b"\r\n")

    def before(self, offset: int) -> bytes:
        """Give what precedes an offset on its line."""
        return self.data[self.start(self.line_at(offset)) : offset]

    def indent(self, offset: int) -> str:
        """Give the indentation of the line that holds an offset."""
        before = self.before(offset)
        return before[: len(before) - len(before.lstrip())].decode().rpartition("\f")[2]

    def step(self, indent: str) -> str:
        """Give one level of the text's indentation, for a line now indented by `indent`."""
        return self._first_indent or ("\t" if "\t" in indent else "    ")

    @cached_property
    def _first_indent(self) -> str:
        first = _FIRST_INDENT.search(self.data)
        return first[1].decode() if first else ""

    def line_end(self, offset: int) -> int:
        line = self.line_at(offset)
        return self.start(line) + len(self.text(line))

    def ending(self, offset: int) -> str:
        """Give the line end in use around an offset."""
        previous = self.start(max(self.line_at(offset) - 1, 0))
        match = _LINE_END.search(self.data, previous)
        return match.group().decode() if match else "\n"

    def offset(self, line: int, column: int, encoding: str) -> int:
        codec, size = _UNITS[encoding]
        units = self.text(line).decode().encode(codec)[: column * size]
        return self.start(line) + len(units.decode(codec, "ignore").encode())

    def position(self, offset: int, encoding: str) -> tuple[int, int]:
        codec, size = _UNITS[encoding]
        units = self.before(offset).decode(errors="ignore").encode(codec)
        return self.line_at(offset), len(units) // size


_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
