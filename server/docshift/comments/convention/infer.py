"""Infer a convention by letting existing docs vote, the nearest first."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from docshift.comments.convention import peers
from docshift.comments.convention.peers import Votes as Votes
from docshift.comments.doc import Traits
from docshift.comments.formats.convention import Convention
from docshift.comments.formats.styles import STYLES
from docshift.config import FUNCTION_SECTIONS, SECTIONS
from docshift.syntax.language import Language
from docshift.syntax.symbols import Symbol

_MIN_VOTES = 5  # that a file or folder needs to decide a trait for itself
_MIN_UNANIMOUS_VOTES = 3
_SETTLED = 0.9  # of the deciding votes agree, so that similar symbols are not asked
# Traits that are counted apart: for each kind of symbol, for annotated and unannotated functions,
# and for each style.
_BY_KIND = {*SECTIONS, "void_returns", "type_tag", "gap", "one_line", "third_person"}
_BY_KIND |= {"keys", "bare_keys", "pattern_text"}
_BY_ANNOTATION = {"param_types", "return_types"}
_BY_STYLE = {"params_label", "returns_label", "raises_label", "blank_between_sections", "hyphen"}
# The docs of these kinds say nothing about how functions are documented.
_NOT_FUNCTIONS = ("class", "namespace", "module", "property", "setter")
_NO_SECTIONS = dict.fromkeys((*SECTIONS, "void_returns"), False)


def trait_votes(traits: Traits, symbol: Symbol) -> list[tuple[str, Any]]:
    """List one doc's votes, as pairs of a vote key and a value."""
    style = str(traits.get("style", ""))
    votes: list[tuple[str, Any]] = []
    varying = {}
    for name, value in traits.items():
        if symbol.doc_use and name in SECTIONS:
            continue  # Help text has no sections, whatever other docs have.
        keys = _vote_keys(name, symbol, style)
        if symbol.kind == "module":
            keys = keys[:1]  # A file's doc has no say in how other docs look.
        elif name in peers.VARYING:
            varying[keys[-1]] = value
            keys += peers.likeness_keys(keys[-1], symbol)
            if name in FUNCTION_SECTIONS and name != "params":
                keys.append(_beside_params(name, symbol, traits.get("params")))
        votes += [(key, value) for key in keys]
    return [*votes, peers.line_vote(symbol, varying)] if varying else votes


def infer(
    language: Language,
    levels: Sequence[Votes],
    symbol: Symbol | None = None,
    fixed: Mapping[str, Any] | None = None,
) -> Convention:
    """Choose the convention for a symbol.

    `levels` are the votes of the file, its folder and the repository, each of which includes the
    one before it. `fixed` holds the values from settings and linters, which override the votes.
    """
    fixed = fixed or {}
    is_function = not (symbol and symbol.kind in _NOT_FUNCTIONS)
    voted_style = _winner(levels, ["style"])
    style = fixed.get("style") or (
        voted_style if voted_style in language.styles else language.styles[0]
    )

    # Each step overrides those before it: defaults, votes, and then fixed values.
    values: dict[str, Any] = {"attributes": False, **STYLES[style].defaults}
    if _omits_sections(levels):
        values |= dict.fromkeys((*SECTIONS, "type_params"), False)
    if symbol and not is_function:
        values |= _non_function_defaults(language, symbol)
    # Where its keys have entries, a text for the object itself could only say "The options".
    values["pattern_text"] = bool(fixed.get("every_tag") or _winner(levels, ["param_text"]))
    if symbol and peers.is_component(symbol) and not fixed.get("every_tag"):
        # Its result is what it shows, which the summary says. Only single props earn entries.
        values["returns"] = False
        if not (values.get("keys", True) and any(param.children for param in symbol.params)):
            values["params"] = False
    for name in (field.name for field in fields(Convention) if field.name != "style"):
        keys = _vote_keys(name, symbol, style)
        if (winner := _winner(levels, keys)) is not None:
            values[name] = winner
            if symbol and name in peers.VARYING and not _is_settled(_deciding(levels, keys)):
                lists_params = fixed.get("params", values.get("params", True))
                lean = _lean_of_peers(levels, name, keys, symbol, lists_params)
                values[name] = lean > 0 if lean else winner
    if fixed.get("all_or_none") and is_function:
        if values.get("params", True):
            values |= dict.fromkeys(FUNCTION_SECTIONS, True)
        else:
            values |= _NO_SECTIONS
    for name, value in fixed.items():
        # A setting that asks for a section asks for it only on functions.
        if is_function or not (name in FUNCTION_SECTIONS and value):
            values[name] = value

    # A result's type can do without a text only if it is known, and has a place of its own.
    known = not symbol or symbol.return_type or symbol.evident_return_type or not symbol.returns
    if not (known and values.get("return_types")) or style == "google":
        values["return_text"] = True
    if values.get("type_tag") and style == "jsdoc" and "returns" not in fixed:
        values |= {"returns": True, "return_types": True, "return_text": False}
        values["returns_label"] = "type"
    if "style" not in fixed and not any(values.get(name, True) for name in SECTIONS):
        style = next((name for name in language.styles if STYLES[name].plain), style)
    if STYLES[style].plain or (symbol and symbol.doc_use):
        values |= _NO_SECTIONS
    return Convention(**{**values, "style": style})


def _omits_sections(levels: Sequence[Votes]) -> bool:
    """Whether existing docs leave out their parameters, or never have any section at all."""
    has_summaries = _winner(levels, ["period"]) is not None
    has_sections = _winner(levels, ["style"]) is not None
    return (has_summaries and not has_sections) or _winner(levels, ["params"]) is False


def _non_function_defaults(language: Language, symbol: Symbol) -> dict[str, Any]:
    values: dict[str, Any] = dict.fromkeys(SECTIONS, False)
    # Where a class does not borrow its constructor's parameters, they are its own, as a record's.
    values["params"] = not language.docs.class_lists_params
    values["third_person"] = None
    values["gap"] = symbol.kind == "class" and language.docs.gap_after_class_doc
    if symbol.kind == "module" and language.docs.file_tags:
        values["file_tag"] = language.docs.file_tags[0]
    return values


def _vote_keys(name: str, symbol: Symbol | None, style: str) -> list[str]:
    """List the keys under which a trait is counted, the most specific first."""
    if symbol and symbol.kind == "module":
        return [f"{name}:module", name] if name in ("quotes", "width") else [f"{name}:module"]
    if symbol and symbol.record and name in SECTIONS:
        return [f"{name}:record"]
    if name in _BY_STYLE:
        return [f"{name}:{style}"]
    if symbol and name in _BY_ANNOTATION:
        return [f"{name}:{'annotated' if symbol.annotated else 'bare'}", name]
    if symbol and name in _BY_KIND:
        if symbol.kind in _NOT_FUNCTIONS:
            return [f"{name}:{symbol.kind}"]
        if peers.is_component(symbol):
            return [f"{name}:component", name]
        return [f"{name}:{'private' if symbol.private else symbol.kind}", name]
    return [name]


def _beside_params(name: str, symbol: Symbol, lists_params: object) -> str:
    """Give a section's key among the docs that treat their parameters as this one does."""
    group = symbol.kind if symbol.kind in _NOT_FUNCTIONS else "function"
    return f"{name}:{group}:params={lists_params if symbol.params else None}"


def _lean_of_peers(
    levels: Sequence[Votes], name: str, keys: list[str], symbol: Symbol, lists_params: bool
) -> float:
    own, folder, repository = levels
    near = peers.neighbours(own, symbol, keys[-1])
    beside = repository.get(_beside_params(name, symbol, lists_params))
    alike = [repository.get(key) for key in peers.likeness_keys(keys[-1], symbol)]
    return 2 * peers.lean([near, beside]) + peers.lean(
        [own.get(keys[0]), folder.get(keys[0]), *alike]
    )


def _winner(levels: Sequence[Votes], keys: list[str]) -> Any:
    """Give the most common value among the deciding votes, or None if there are none."""
    if keys == ["width"]:  # The limit is the width that nine docs in ten stay within.
        counts = (votes["width"] for votes in levels if "width" in votes)
        widths = next(
            (sorted(each.elements()) for each in counts if each.total() >= _MIN_VOTES), []
        )
        return widths[len(widths) * 9 // 10] if widths else None
    deciding = _deciding(levels, keys)
    return max(deciding, key=lambda value: (deciding[value], str(value)), default=None)


def _deciding(levels: Sequence[Votes], keys: list[str]) -> Counter[Any]:
    """Give the votes of the nearest level that has enough, or else those of the broadest.

    Every level is tried for one key before the next key.
    """
    counts = [votes[key] for key in keys for votes in levels if key in votes]
    return next(filter(_has_enough_votes, counts), counts[-1] if counts else Counter())


def _is_settled(counts: Counter[Any]) -> bool:
    return max(counts.values()) >= _SETTLED * counts.total()


def _has_enough_votes(counts: Counter[Any]) -> bool:
    return counts.total() >= (_MIN_VOTES if len(counts) > 1 else _MIN_UNANIMOUS_VOTES)
