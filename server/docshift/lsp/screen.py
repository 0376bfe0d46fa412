"""What the user can see of a file, and which of its symbols are the likeliest to get a doc next."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types

from docshift.syntax.symbols import Symbol

_REACH = 30  # lines, about half a screen


@dataclass
class Screen:
    cursor: types.Position | None = None
    visible: range | None = None  # lines from 0, if the editor reports them

    @property
    def lines(self) -> range:
        cursor = self.cursor.line if self.cursor else 0
        return self.visible or range(cursor - _REACH, cursor + _REACH + 1)

    @property
    def visible_cursor(self) -> types.Position | None:
        return self.cursor if self.cursor and self.cursor.line in self.lines else None

    def nearest_first(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Order the symbols whose signatures are visible, from the cursor or else from the top.

        People work down a file, so the next one down is first, even if it is just below the screen.
        """
        lines, cursor = self.lines, self.visible_cursor
        origin = cursor.line if cursor else lines.start - 1
        below = [each for each in symbols if origin < each.line - 1 < lines.stop + _REACH][:1]
        others = (each for each in symbols if each.line - 1 in lines and each not in below)
        return below + sorted(others, key=lambda each: abs(each.line - 1 - origin))
