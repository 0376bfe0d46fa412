"""Text that only holds a place for a doc."""

import re
from dataclasses import replace

from docshift.comments.doc import Doc, Entry
from docshift.config import SECTIONS

_THING = r"(?:summary|description|desc|docs?|docstring|documentation|comments?|text|type|details)"
_PLACEHOLDER = re.compile(
    # "Todo" is also a noun, as in "Todo items that are due".
    r"^\W*(?:TODO|FIXME|TBD|XXX)\b|"
    r"(?i:^\W*(?:(?:todo|fixme|tbd)\W*(?:$|(?<=[:(])|(?<=- )"
    r"|(?:add|write|document|describe|fill)\b)"
    r"|@todo\b|lorem ipsum|auto-?generated\b.*\b(?:stub|doc\w*|comment)\W*$"
    rf"|(?:insert|add|enter|put|write|type|your)\b.{{0,30}}\b{_THING} here\W*$"
    rf"|(?:_(?:extended_)?{_THING}_|[\[<{{]{{1,2}}{_THING}[\]>}}]{{1,2}})"
    rf"|(?:(?:short|brief|function|method|class|param|parameter|return) )?"
    r"(?:summary|description|docstring)(?: goes here| here)?\W*$"
    r"|(?:docstring|summary description) for \w+\W*$|undocumented(?: \w+)?\W*$"
    r"|document me\W*$|no description(?: \w+)?\W*$|missing (?:docs?|docstring|description)\W*$))"
)
_MARKER = re.compile(r"\b(?:TODO|FIXME)\s*[:(]")  # anywhere in a text
_INHERITS = re.compile(r"(?i)[@<]inheritdoc\b")


def is_placeholder(text: str) -> bool:
    """Whether a summary or an entry's text is one such as "TODO", "_summary_" or "...".

    An empty text is not.
    """
    if not text.strip():
        return False
    return bool(_PLACEHOLDER.match(text) or _MARKER.search(text) or not re.search(r"\w", text))


def inherits_doc(text: str) -> bool:
    """Whether a text asks for that of the overridden method, as `{@inheritDoc}` does."""
    return bool(_INHERITS.search(text))


def without_placeholders(doc: Doc) -> Doc:
    """Give a doc in which each placeholder is an empty text."""

    def kept(entry: Entry) -> Entry:
        return replace(entry, text="") if is_placeholder(entry.text) else entry

    sections = (list(map(kept, doc.section(name))) for name in SECTIONS)
    return Doc("" if is_placeholder(doc.summary) else doc.summary, *sections)
