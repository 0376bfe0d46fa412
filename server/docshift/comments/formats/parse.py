"""An existing doc, parsed without loss."""

from dataclasses import dataclass, replace

from docshift.comments.doc import Doc, Traits
from docshift.comments.formats.delimiters import Line, unwrap
from docshift.comments.formats.styles import STYLES
from docshift.comments.prose import indent_of
from docshift.config import SECTIONS
from docshift.syntax.language import Language
from docshift.syntax.symbols import Comment


@dataclass(frozen=True)
class ParsedComment:
    """The lines of a comment, and what they say. Each entry of `doc` knows its lines."""

    lines: list[Line]
    doc: Doc
    traits: Traits


def parse_comment(comment: Comment, language: Language) -> ParsedComment:
    lines, doc = unwrap(comment), Doc()
    texts = [_expand_indent(line.text) if "\t" in line.text else line.text for line in lines]
    traits = _observe_frame(comment, texts)
    starts = (STYLES[style].parse(texts, doc, traits) for style in language.styles)
    first = next((start for start in starts if start is not None), None)
    doc.summary = doc.summary or "\n".join(texts[:first]).strip()
    if first is not None and len(language.styles) == 1:
        traits["style"] = language.styles[0]
    if first and any(texts[:first]) and "style" in traits:
        traits["blank_before_sections"] = not texts[first - 1]
    if "\t" in comment.text:
        _restore_columns(doc, lines, texts)
    return ParsedComment(lines, doc, traits)


def _expand_indent(text: str) -> str:
    indent = indent_of(text)
    return text[:indent].expandtabs(4) + text[indent:]


def _restore_columns(doc: Doc, lines: list[Line], texts: list[str]) -> None:
    """Count each entry's columns in the lines as they are stored, where a tab is one column."""
    for entries in map(doc.section, SECTIONS):
        for index, entry in enumerate(entries):
            if entry.columns:
                first, last = entry.lines[0], entry.lines[-1]
                start = entry.columns[0] + len(lines[first].text) - len(texts[first])
                end = entry.columns[1] + len(lines[last].text) - len(texts[last])
                entries[index] = replace(entry, columns=(start, end))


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
