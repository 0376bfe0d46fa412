"""An existing doc, parsed without loss."""

from collections.abc import Mapping
from dataclasses import dataclass

from docshift.comments.doc import Doc, Traits
from docshift.comments.frames import Line, unwrap
from docshift.comments.styles import STYLES
from docshift.syntax.language import Language
from docshift.syntax.symbols import Comment


@dataclass(frozen=True)
class Existing:
    """The lines of a comment, and what they say. Each entry of `doc` knows its lines."""

    lines: list[Line]
    doc: Doc
    traits: Traits

    def render(self, changes: Mapping[int, str] | None = None) -> str:
        """Give the comment with new text on some lines, and every other byte as it was."""
        changes = changes or {}
        return "".join(
            line.before + changes.get(number, line.text) + line.after
            for number, line in enumerate(self.lines)
        )


def parse_comment(comment: Comment, language: Language) -> Existing:
    lines, doc = unwrap(comment), Doc()
    texts = [line.text.expandtabs(4) for line in lines]
    traits = _observe_frame(comment, texts)
    starts = (STYLES[style].parse(texts, doc, traits) for style in language.styles)
    first = next((start for start in starts if start is not None), None)
    doc.summary = doc.summary or "\n".join(texts[:first]).strip()
    if first is not None and len(language.styles) == 1:
        traits["style"] = language.styles[0]
    if first and any(texts[:first]) and "style" in traits:
        traits["blank_before_sections"] = not texts[first - 1]
    return Existing(lines, doc, traits)


def _observe_frame(comment: Comment, texts: list[str]) -> Traits:
    filled = [number for number, text in enumerate(texts) if text]
    traits: Traits = {}
    if comment.text.startswith("#"):
        traits["hashes"] = comment.text.startswith("##")
    if not filled or comment.text.startswith(("#", "//")):
        return traits
    if len(filled) == 1 and len(texts[filled[0]]) < 64:
        traits["one_line"] = len(texts) == 1
    if len(texts) > 1:
        traits["summary_below"] = filled[0] > 0
    if filled[-1] - filled[0] > 1 and not texts[-1]:
        traits["blank_at_end"] = len(texts) - filled[-1] > 2
    if comment.text.endswith(('"""', "'''")):
        traits["quotes"] = comment.text[-3:]
    return traits
