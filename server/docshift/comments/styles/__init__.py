"""The ways of writing a doc's sections, a module each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from docshift.comments.convention import Convention
from docshift.comments.doc import Doc, Traits
from docshift.comments.frames import BLOCK, DOCSTRING, Frame
from docshift.comments.styles import google, jsdoc, numpy, sphinx


@dataclass(frozen=True)
class Style:
    frame: Frame
    # Adds the sections found to the doc and their form to the traits. Gives their first line.
    parse: Callable[[list[str], Doc, Traits], int | None]
    # The lines of each section, within a width.
    render: Callable[[Doc, Convention, int], list[list[str]]]
    defaults: dict[str, Any] = field(default_factory=dict)  # where they differ from `Convention`


_BLOCK = {
    "summary_below": True,
    "third_person": True,
    "blank_between_sections": False,
    "width": 80,
    "any_type": "*",
}
_TYPED = {"param_types": True, "return_types": True}

STYLES = {
    "google": Style(DOCSTRING, google.parse, google.render),
    "numpy": Style(DOCSTRING, numpy.parse, numpy.render, _TYPED),
    "sphinx": Style(DOCSTRING, sphinx.parse, sphinx.render, {"blank_between_sections": False}),
    "pep257": Style(DOCSTRING, lambda *_: None, lambda *_: []),
    "jsdoc": Style(BLOCK, jsdoc.parse, jsdoc.render, _BLOCK | _TYPED),
    "tsdoc": Style(BLOCK, jsdoc.parse, jsdoc.render, _BLOCK | {"hyphen": True, "keys": False}),
}
