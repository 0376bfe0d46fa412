"""Infer a convention by letting existing docs vote, the nearest first."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from docshift.comments.doc import Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles import STYLES
from docshift.config import FUNCTION_SECTIONS, SECTIONS
from docshift.syntax.language import Language
from docshift.syntax.symbols import Symbol

# For each ballot, how many docs showed each value.
Votes = Mapping[str, Counter[Any]]

_QUORUM = 5
_AGREEING = 3  # are enough where nothing disagrees
_BY_KIND = {*SECTIONS, "void_returns", "type_tag", "gap", "one_line", "third_person"}
_BY_ANNOTATION = {"param_types", "return_types"}
# These mean something else in each style.
_BY_STYLE = {"params_label", "returns_label", "raises_label", "blank_between_sections", "hyphen"}
# Kinds whose docs say nothing about how functions are documented.
_APART = ("class", "namespace", "module", "property", "setter")


def trait_votes(traits: Traits, symbol: Symbol) -> list[tuple[str, Any]]:
    """List the ballots that one doc votes on, each with its vote."""
    style = str(traits.get("style", ""))
    if symbol.doc_use:  # Help has no sections, whatever other docs have.
        traits = {name: value for name, value in traits.items() if name not in SECTIONS}
    most = 1 if symbol.kind == "module" else None  # A file's doc is a form of its own.
    return [(k, value) for name, value in traits.items() for k in _keys(name, symbol, style)[:most]]


def infer(
    language: Language,
    levels: Sequence[Votes],
    symbol: Symbol | None = None,
    fixed: Mapping[str, Any] | None = None,
) -> Convention:
    """Choose the convention for a symbol.

    Each of `levels` includes the one before it: file, folder, repository. `fixed` beats them.
    """
    fixed = fixed or {}
    voted = _elect(levels, ["style"])
    style = fixed.get("style") or (voted if voted in language.styles else language.styles[0])
    values: dict[str, Any] = {"attributes": False, **STYLES[style].defaults}
    # Where docs go without sections, so does a section that has had no vote of its own.
    never_sectioned = voted is None and _elect(levels, ["period"]) is not None
    if never_sectioned or _elect(levels, ["params"]) is False:
        values |= dict.fromkeys((*SECTIONS, "type_params"), False)
    if symbol and symbol.kind in _APART:
        values |= dict.fromkeys(SECTIONS, False)
        values["params"] = not language.docs.class_lists_params  # for records and indexers
        values["third_person"] = None
        values["gap"] = symbol.kind == "class" and language.docs.gap_after_class_doc
        if symbol.kind == "module" and language.docs.file_tags:
            values["file_tag"] = language.docs.file_tags[0]
    for name in (field.name for field in fields(Convention)):
        if name != "style" and (winner := _elect(levels, _keys(name, symbol, style))) is not None:
            values[name] = winner
    if fixed.get("all_or_none") and not (symbol and symbol.kind in _APART):
        whole = values.get("params", True)
        values |= dict.fromkeys(FUNCTION_SECTIONS if whole else (*SECTIONS, "void_returns"), whole)
    values |= {name: value for name, value in fixed.items() if _applies(name, value, symbol)}
    if values.get("type_tag") and style == "jsdoc" and "returns" not in fixed:
        values |= {"returns": True, "return_types": True, "return_text": False}
        values["returns_label"] = "type"
    if "style" not in fixed and not any(values.get(name, True) for name in SECTIONS):
        style = next((name for name in language.styles if STYLES[name].plain), style)
    if STYLES[style].plain or (symbol and symbol.doc_use):
        values |= dict.fromkeys((*SECTIONS, "void_returns"), False)
    return Convention(**{**values, "style": style})


def _applies(name: str, value: object, symbol: Symbol | None) -> bool:
    """Asking for a section asks for it on functions, not on classes and properties too."""
    return not (symbol and symbol.kind in _APART and name in FUNCTION_SECTIONS and value)


def _keys(name: str, symbol: Symbol | None, style: str) -> list[str]:
    """List a trait's ballots, the most specific first."""
    if symbol and symbol.kind == "module":
        return [f"{name}:module", *[name] * (name in ("quotes", "width"))]
    if symbol and symbol.record and name in SECTIONS:
        return [f"{name}:record"]
    if name in _BY_STYLE:
        return [f"{name}:{style}"]
    if symbol and name in _BY_ANNOTATION:
        return [f"{name}:{'annotated' if symbol.annotated else 'bare'}", name]
    if symbol and name in _BY_KIND:
        if symbol.kind in _APART:
            return [f"{name}:{symbol.kind}"]
        return [f"{name}:{'private' if symbol.private else symbol.kind}", name]
    return [name]


def _elect(levels: Sequence[Votes], keys: list[str]) -> Any:
    """Give the winner of the nearest ballot with a quorum, or else of the broadest one."""
    tallies = [votes[key] for key in keys for votes in levels if key in votes]
    if not tallies:
        return None
    if keys == ["width"]:  # The limit is what nearly all lines stay within.
        widths = next((sorted(each.elements()) for each in tallies if each.total() >= _QUORUM), [])
        return widths[len(widths) * 9 // 10] if widths else None
    quorate = (
        each for each in tallies if each.total() >= (_QUORUM if len(each) > 1 else _AGREEING)
    )
    tally = next(quorate, tallies[-1])
    return max(tally, key=lambda value: (tally[value], str(value)))
