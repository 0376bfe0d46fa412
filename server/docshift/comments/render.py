"""Turn a doc into comment text."""

import re
from dataclasses import replace

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc
from docshift.comments.prose import flatten, wrap
from docshift.comments.styles import STYLES
from docshift.config import SECTIONS


def render(doc: Doc, convention: Convention, indent: str, encoding: str = "utf-8") -> str:
    """Give the whole comment. Every line but the first starts with `indent`."""
    style = STYLES[convention.style]
    frame = style.frame

    def escape(text: str) -> str:
        printable = "".join(c if c.isprintable() else " " for c in text)
        return style.escape(flatten(printable), encoding)

    safe = Doc(escape(doc.summary))
    for name in SECTIONS:
        entries = doc.section(name)
        safe.section(name).extend(
            replace(e, type=escape(e.type), text=escape(e.text), default=escape(e.default))
            for e in entries
        )

    width = convention.width - len(indent.expandtabs(4))
    inner = width - frame.margin
    opening = " " * (0 if convention.summary_below else frame.opening)
    lines = [line.lstrip() for line in wrap(opening, safe.summary, inner)]
    if style.render_summary:
        lines = style.render_summary(safe, convention, inner)
    sections = style.render(safe, convention, inner) if style.render else []
    for number, section in enumerate(filter(None, sections)):
        blank = convention.blank_between_sections if number else convention.blank_before_sections
        lines += [""] * blank + section
    if "\t" in indent and not frame.margin:
        lines = [re.sub(r"^(    )+", lambda run: "\t" * (len(run[0]) // 4), line) for line in lines]
    first, *rest = frame.wrap(lines, convention, width)
    return "\n".join([first, *(line and indent + line for line in rest)])
