"""Put docs into a text, and prove that nothing else changed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from tree_sitter import Node

from docshift.comments.editing.kept_words import require_kept
from docshift.errors import SourceError
from docshift.syntax.parse import Parsed
from docshift.syntax.recovery import error_spans
from docshift.syntax.symbols import Placement, Symbol

_verified: WeakKeyDictionary[Parsed, object] = WeakKeyDictionary()  # each text's last good edit


@dataclass(frozen=True)
class Edit:
    """`lead + content + trail` replaces the bytes from `start` to `end`."""

    symbol: Symbol
    start: int
    end: int
    lead: str
    content: str
    trail: str
    dropped: tuple[str, ...] = ()  # the texts of an existing doc that the edit means to take out

    @property
    def text(self) -> str:
        return self.lead + self.content + self.trail


def place(
    parsed: Parsed, symbol: Symbol, content: str, gap: bool = False, at: Placement | None = None
) -> Edit:
    """Give the edit that puts text where a symbol's doc goes, or `at`, with the line ends there."""
    at = at or symbol.placement
    if at.obstacle:
        raise SourceError(at.obstacle)
    ending = parsed.lines.ending(at.start)
    trail = "\n" + at.trail if gap and at.may_add_gap else at.trail
    lead, content, trail = (part.replace("\n", ending) for part in (at.lead, content, trail))
    return Edit(symbol, at.start, at.end, lead, content, trail)


def over_doc(symbol: Symbol, text: str, dropped: Sequence[str]) -> Edit:
    """Give the edit that replaces a doc with text that has the file's line ends already."""
    assert symbol.doc, "there is a doc to replace"
    return Edit(symbol, symbol.doc.start, symbol.doc.end, "", text, "", tuple(dropped))


def apply(parsed: Parsed, edits: Sequence[Edit]) -> Parsed:
    """Give the edited text, or refuse unless docs alone changed, and they kept their words."""
    pieces, spans, at, size = [], [], 0, 0
    ordered = sorted(edits, key=lambda edit: edit.start)
    for edit in ordered:
        if edit.start < at:
            raise SourceError("two docs would overlap")
        if edit.symbol.doc:
            require_kept(edit.symbol.doc.text, edit.content, edit.dropped)
        head = parsed.data[at : edit.start] + edit.lead.encode()
        doc, trail = edit.content.encode(), edit.trail.encode()
        spans.append((size + len(head), size + len(head) + len(doc)))
        pieces += [head, doc, trail]
        at, size = edit.end, spans[-1][1] + len(trail)
    result = Parsed(b"".join([*pieces, parsed.data[at:]]).decode(), parsed.language)

    found = {(s.doc.start, s.doc.end): s.qualified_name for s in result.documentable if s.doc}
    replaced = {(edit.symbol.doc.start, edit.symbol.doc.end) for edit in edits if edit.symbol.doc}
    if [found.get(span) for span in spans] != [edit.symbol.qualified_name for edit in ordered]:
        raise SourceError("the doc would not belong to its symbol")
    if len(error_spans(result.root)) > len(error_spans(parsed.root)):
        raise SourceError("the doc would add a syntax error")
    fingerprint = parsed.language.fingerprint
    if list(_tokens(parsed, replaced)) != list(_tokens(result, set(spans))) or (
        fingerprint(parsed.text) not in (None, fingerprint(result.text))
    ):
        raise SourceError("the doc would change the code")
    return result


def verify(parsed: Parsed, edit: Edit) -> None:
    """Refuse an edit as `apply` does. A prefetched edit is not verified twice."""
    key = (edit.symbol.start, edit.start, edit.end, edit.text, edit.content, edit.dropped)
    if _verified.get(parsed) != key:
        apply(parsed, [edit])
        _verified[parsed] = key


def apply_valid(parsed: Parsed, edits: Sequence[Edit]) -> tuple[Parsed, dict[int, str]]:
    """Apply the edits that can be verified. Give the reason for each other, by its position."""
    try:
        return apply(parsed, edits) if edits else parsed, {}
    except SourceError as error:
        if len(edits) == 1:
            return parsed, {0: str(error)}
    half = len(edits) // 2
    refused = apply_valid(parsed, edits[:half])[1]
    refused |= {half + n: why for n, why in apply_valid(parsed, edits[half:])[1].items()}
    return apply(parsed, [edit for n, edit in enumerate(edits) if n not in refused]), refused


def _within(node: Node, starts: list[int], ends: list[int]) -> bool:
    return bisect_right(starts, node.start_byte) > bisect_right(ends, node.start_byte)


def _tokens(parsed: Parsed, docs: set[tuple[int, int]]) -> Iterator[tuple[int, bytes]]:
    """List the tree's leaves outside the given docs, each with its depth."""
    pending = [(parsed.root, 0)]
    starts, ends = sorted(start for start, _ in docs), sorted(end for _, end in docs)
    intact = not parsed.root.has_error  # Near a syntax error, depths are unreliable.
    while pending:
        node, depth = pending.pop()
        if node.byte_range in docs or ("comment" in node.type and _within(node, starts, ends)):
            continue
        if node.child_count:
            pending += [(child, depth + intact) for child in node.children]
        elif node.is_extra or "comment" in node.type:
            # A comment moves in the tree when a statement appears before it.
            if comment := parsed.data[node.start_byte : node.end_byte].strip(b" \t\r\n\\/"):
                yield 0, comment
        else:
            yield depth, parsed.data[node.start_byte : node.end_byte]
