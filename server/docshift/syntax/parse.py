"""Parse a text and list its symbols."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from tree_sitter import Node, Query, QueryCursor

from docshift.syntax.language import Language
from docshift.syntax.limits import MAX_BYTES, check_crowding, check_lines, check_size
from docshift.syntax.lines import Lines
from docshift.syntax.nodes import Scope
from docshift.syntax.recovery import parse_tolerantly
from docshift.syntax.symbols import Symbol


class Parsed:
    """A text, its tree and its symbols in order. Broken source gives what can be found."""

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.data = text.encode("utf-8", "replace")
        check_size(len(self.data))
        self.lines = Lines(self.data)
        check_lines(self.lines)
        # The grammars do not take a lone CR as a line end. Offsets stay the same.
        plain = re.sub(rb"\r(?!\n)", b"\n", self.data)
        self.root, self._hidden = parse_tolerantly(plain, language)

    @cached_property
    def symbols(self) -> list[Symbol]:
        symbols, scopes = [], self.scopes(self.language.symbols_query)[1:]
        check_crowding([scope.node for scope in scopes], self.lines)
        for scope in scopes:
            symbol = scope.symbol = self.language.read_symbol(scope, self.lines)
            if symbol is None:
                continue
            symbols.append(symbol)
            symbol.node = scope.node
            hides = any(symbol.start <= offset < symbol.end for offset in self._hidden)
            # A class has no facts of its own that an error could hide.
            symbol.broken |= symbol.kind != "class" and (hides or _signature_is_broken(scope.node))
            parent = symbol.parent = scope.outer.symbol if scope.outer else None
            if parent and parent.kind == "class":
                symbol.bases = symbol.bases if symbol.kind == "class" else parent.bases
                parent.members.append(symbol)
                symbol.private |= parent.private
                if symbol.kind == "constructor" and self.language.docs.class_lists_params:
                    parent.params = symbol.params
        return symbols

    @cached_property
    def module(self) -> Symbol | None:
        return self.language.read_module(self.root, self.lines)

    @property
    def documentable(self) -> list[Symbol]:
        """The file itself, where it can have a doc, and then its symbols."""
        return [self.module, *self.symbols] if self.module else self.symbols

    def word_span(self, symbol: Symbol, word: str, in_doc: bool) -> tuple[int, int]:
        """Find a word in a symbol's doc or code, or else the symbol's name."""
        line, doc = self.lines.start(symbol.line - 1), symbol.doc
        span = (doc.start, doc.end) if doc and in_doc else (line, symbol.end)
        for each, within in ((word.rpartition(".")[2], span), (symbol.name, (line, symbol.end))):
            pattern = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(each.encode()))
            if each and symbol.kind != "module" and (found := pattern.search(self.data, *within)):
                return found.span()
        return line, self.lines.line_end(line)

    def symbol_at(self, line: int, offset: int | None = None) -> Symbol | None:
        """Find the innermost symbol on a zero-based line, preferring one that holds `offset`."""
        first, last = self.lines.start(line), self.lines.start(line + 1)
        touching = [s for s in self.symbols if _extent(s) < last and s.end > first]
        if offset is not None and len(self.lines.before(offset).strip()) > 0:
            holding = [s for s in touching if _extent(s) <= offset <= s.end]
            if holding and holding[-1].line == line + 1:
                return holding[-1]
        starting = [symbol for symbol in touching if symbol.line == line + 1]
        return starting[0] if starting else touching[-1] if touching else None

    def code(
        self, symbol: Symbol, limit: int = MAX_BYTES, without: Iterable[tuple[int, int]] = ()
    ) -> str:
        """Give up to `limit` bytes of a symbol's source, dedented and without any docs.

        Of a class's methods, only the constructor keeps more than its first line. A module is the
        first lines of what it defines. `without` has more ranges to leave out.
        """
        if symbol.kind == "module" and (tops := [s for s in self.symbols if s.parent is None]):
            starts = sorted(start for start, _ in without)
            firsts = (self._line_before(s.line - 1, starts).strip() for s in tops)
            return b"\n".join(firsts)[:limit].decode("utf-8", "ignore")
        cuts = [*self._docs_within(symbol.start, symbol.end), *without]
        methods = (member for member in symbol.members if member.kind != "constructor")
        bodies = ((self.lines.start(method.line), method.end) for method in methods)
        cuts += [(start, end) for start, end in bodies if start < end]
        pieces, at = [self.lines.indent(symbol.start).encode()], symbol.start
        for start, end in sorted(cuts):
            pieces.append(self.data[at:start])
            at = max(at, end)
        pieces.append(self.data[at : symbol.end])
        lines = b"".join(pieces)[:limit].splitlines()
        kept = "\n".join(line.rstrip().decode("utf-8", "ignore") for line in lines if line.strip())
        return textwrap.dedent(kept)

    def _line_before(self, line: int, offsets: list[int]) -> bytes:
        """Give a line up to the first of some offsets that is within it."""
        start, written = self.lines.start(line), self.lines.text(line)
        at = bisect_left(offsets, start + len(written) - len(written.lstrip()) + 1)
        return written[: offsets[at] - start] if at < len(offsets) else written

    def _docs_within(self, start: int, end: int) -> list[tuple[int, int]]:
        spans = self._doc_spans
        return spans[bisect_left(spans, (start, 0)) : bisect_left(spans, (end, 0))]

    @cached_property
    def _doc_spans(self) -> list[tuple[int, int]]:
        return sorted(
            {(symbol.doc.start, symbol.doc.end) for symbol in self.documentable if symbol.doc}
        )

    def scopes(self, query: Query) -> list[Scope]:
        """List the file's scope and those within it, each with its own captures."""
        captures = QueryCursor(query).captures(self.root)
        found = [(node, name) for name, nodes in captures.items() for node in nodes]
        # A function that is itself returned or thrown belongs to the scope outside it.
        found.sort(key=lambda pair: (pair[0].start_byte, -pair[0].end_byte, pair[1] == "scope"))
        current = Scope(self.root, None)
        scopes = [current]
        for node, name in found:
            while current.outer and current.node.end_byte <= node.start_byte:
                current = current.outer
            if name == "scope":
                current.inner.append(Scope(node, current))
                current = current.inner[-1]
                scopes.append(current)
            else:
                current.captures.setdefault(name, []).append(node)
        return scopes


def _extent(symbol: Symbol) -> int:
    return min(symbol.start, symbol.doc.start) if symbol.doc else symbol.start


def _signature_is_broken(node: Node) -> bool:
    body = node.child_by_field_name("body")
    return node.has_error and any(child.has_error for child in node.children if child != body)
