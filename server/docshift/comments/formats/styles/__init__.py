"""The ways of writing a doc, a module each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from docshift.comments.doc import Doc, Traits
from docshift.comments.formats import escapes
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.delimiters import BLOCK, DOCSTRING, Frame, line_frame
from docshift.comments.formats.styles import (
    google,
    javadoc,
    jsdoc,
    numpy,
    phpdoc,
    sphinx,
    xmldoc,
    yard,
)


@dataclass(frozen=True)
class Style:
    frame: Frame
    # Makes prose fit the file's encoding, and unable to end the comment or be taken for markup.
    escape: Callable[[str, str], str]
    # Adds the sections found to the doc and their form to the traits. Gives their first line.
    parse: Callable[[list[str], Doc, Traits], int | None] = lambda *_: None
    # Gives the lines of each section, within a width. A plain style has none.
    render: Callable[[Doc, Convention, int], list[list[str]]] | None = None
    defaults: dict[str, Any] = field(default_factory=dict)  # where they differ from `Convention`
    # For a summary that is more than wrapped text.
    render_summary: Callable[[Doc, Convention, int], list[str]] | None = None
    unescape: Callable[[str], str] = str

    @property
    def plain(self) -> bool:
        return self.render is None


_TYPED = {"param_types": True, "return_types": True}
_TAGGED = {"summary_below": True, "third_person": True, "blank_between_sections": False}
_SCRIPT = _TAGGED | {"width": 80, "any_type": "*"}
_JAVA = _TAGGED | {"width": 100, "one_line": False, "entry_capital": False, "entry_period": False}
_RUBY = _TAGGED | _TYPED | {"width": 80, "entry_capital": False, "entry_period": False}
_PHP = _TAGGED | _TYPED | {"width": 100, "one_line": False, "any_type": "mixed"}
_XML = _TAGGED | {"width": 120, "blank_before_sections": False}
_HASHES = line_frame("#")

STYLES = {
    "google": Style(DOCSTRING, escapes.escape_docstring, google.parse, google.render),
    "numpy": Style(DOCSTRING, escapes.escape_docstring, numpy.parse, numpy.render, _TYPED),
    "sphinx": Style(
        DOCSTRING,
        escapes.escape_docstring,
        sphinx.parse,
        sphinx.render,
        {"blank_between_sections": False},
    ),
    "pep257": Style(DOCSTRING, escapes.escape_docstring),
    "jsdoc": Style(BLOCK, escapes.escape_tags, jsdoc.parse, jsdoc.render, _SCRIPT | _TYPED),
    "tsdoc": Style(
        BLOCK,
        escapes.escape_tags,
        jsdoc.parse,
        jsdoc.render,
        _SCRIPT | {"hyphen": True, "keys": False},
    ),
    "javadoc": Style(
        BLOCK,
        escapes.escape_javadoc,
        javadoc.parse,
        javadoc.render,
        _JAVA,
        unescape=escapes.plain_markup,
    ),
    "godoc": Style(
        line_frame("//"), escapes.escape_go, defaults={"width": 80, "starts_with_name": True}
    ),
    "yard": Style(_HASHES, escapes.escape_ruby, yard.parse, yard.render, _RUBY),
    "rdoc": Style(_HASHES, escapes.escape_ruby, defaults=_RUBY),
    "phpdoc": Style(BLOCK, escapes.escape_tags, phpdoc.parse, phpdoc.render, _PHP),
    "xmldoc": Style(
        line_frame("///"),
        escapes.escape_xml,
        xmldoc.parse,
        xmldoc.render,
        _XML,
        xmldoc.render_summary,
        escapes.plain_markup,
    ),
}
