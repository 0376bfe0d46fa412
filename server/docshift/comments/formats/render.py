"""Turn a doc into comment text."""

import re
from dataclasses import replace

from docshift.comments.doc import Doc, Entry
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.delimiters import DOCSTRING
from docshift.comments.formats.styles import STYLES
from docshift.comments.prose import flatten, wrap
from docshift.config import SECTIONS


def escaped(doc: Doc, convention: Convention, encoding: str) -> Doc:
    def escape(text: str) -> str:
        printable = "".join(c if c.isprintable() else " " for c in text)
        return STYLES[convention.style].escape(flatten(printable), encoding)

    safe = Doc(escape(doc.summary), remark=escape(doc.remark))
    for name in SECTIONS:
        safe.section(name).extend(
            replace(e, type=escape(e.type), text=escape(e.text), default=escape(e.default))
            for e in doc.section(name)
        )
    return safe


def inner_width(convention: Convention, indent: str) -> int:
    return convention.width - len(indent.expandtabs(4)) - STYLES[convention.style].frame.margin


def summary_lines(safe: Doc, convention: Convention, indent: str) -> list[str]:
    style, width = STYLES[convention.style], inner_width(convention, indent)
    if style.render_summary:
        return style.render_summary(safe, convention, width)
    opening = " " * (0 if convention.summary_below else style.frame.opening)
    return [line.lstrip() for line in wrap(opening, safe.summary, width)]


def tabbed(lines: list[str], convention: Convention, indent: str) -> list[str]:
    """Indent a docstring's own lines with tabs, if its code is."""
    if "\t" not in indent or STYLES[convention.style].frame.margin:
        return lines
    return [re.sub(r"^(    )+", lambda run: "\t" * (len(run[0]) // 4), line) for line in lines]


def _says_something(result: Entry, convention: Convention) -> bool:
    """Whether a result has a text, or else a known type that will not be read as its text."""
    if result.text or convention.type_tag:
        return True
    if convention.style == "google":
        return result.type == "None"
    return result.type not in ("", "object" if convention.style == "numpy" else convention.any_type)


def render(doc: Doc, convention: Convention, indent: str, encoding: str = "utf-8") -> str:
    """Give the whole comment. Every line but the first starts with `indent`."""
    style, safe = STYLES[convention.style], escaped(doc, convention, encoding)
    safe.returns = [entry for entry in safe.returns if _says_something(entry, convention)]
    safe.yields = [entry for entry in safe.yields if _says_something(entry, convention)]
    tag, inner = convention.file_tag, inner_width(convention, indent)
    tag_leads = tag.startswith("@file")  # The other tags go on a line of their own.
    if tag_leads:
        safe.summary = f"{tag} {safe.summary}"
    # A docstring's summary line stands alone, and so does a summary with no full stop.
    apart = style.frame is DOCSTRING or not (convention.period or style.render_summary)
    if safe.remark and not apart:
        safe.summary = f"{safe.summary.removesuffix('.')}. {safe.remark}"
    lines = summary_lines(safe, convention, indent)
    if safe.remark and apart:
        lines += ["", *wrap("", safe.remark, inner)]
    if tag and not tag_leads:
        lines.append(tag)
    sections = style.render(safe, convention, inner) if style.render else []
    for number, section in enumerate(filter(None, sections)):
        blank = convention.blank_between_sections if number else convention.blank_before_sections
        lines += ["", *section] if blank else section
    width = inner + style.frame.margin
    first, *rest = style.frame.wrap(tabbed(lines, convention, indent), convention, width)
    return "\n".join([first, *(line and indent + line for line in rest)])
