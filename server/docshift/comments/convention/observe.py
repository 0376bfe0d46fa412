"""Read an existing doc: what it says, and the traits of its form."""

import re
from dataclasses import replace

from docshift.comments.convention.voice import observe_voice
from docshift.comments.doc import Doc, Traits
from docshift.comments.formats.parse import parse_comment
from docshift.comments.formats.styles import STYLES
from docshift.comments.prose import first_sentence, flatten
from docshift.config import SECTIONS
from docshift.syntax.language import Language
from docshift.syntax.symbols import Comment, Symbol

_WIDTHS = (72, 79, 80, 88, 100, 120)
# The names that suit any destructured parameter. One like `user` is true only of its own.
_ANY_OBJECT = re.compile(r"options|opts|param(eter)?s|arg(ument)?s|config|settings|(root|param)0")


def read_doc(symbol: Symbol, language: Language) -> tuple[Doc, Traits]:
    """Give a symbol's doc, each text cut to its first sentence, and the doc's traits."""
    if symbol.doc is None:
        return Doc(), {}
    existing, unescape = parse_comment(symbol.doc, language), STYLES[language.styles[0]].unescape
    doc, traits = existing.doc, existing.traits
    doc.summary = first_sentence(unescape(doc.summary))

    texts = [flatten(unescape(entry.text)) for entry in doc.params + doc.returns]
    traits |= observe_voice(doc.summary, texts) | _observe_size(symbol.doc)
    if symbol.kind == "property":
        traits["type_tag"] = "@type {" in symbol.doc.text
    if symbol.kind == "module" and language.docs.file_tags:
        traits["file_tag"] = language.docs.file_tag_in(symbol.doc.text)
    if doc.summary and not doc.summary.lower().startswith("{@inheritdoc"):
        traits |= _observe_sections(doc, symbol)
    for name in SECTIONS:
        entries = doc.section(name)
        entries[:] = [
            replace(entry, text=first_sentence(unescape(entry.text))) for entry in entries
        ]
    return doc, traits


def _observe_size(comment: Comment) -> Traits:
    traits: Traits = {"gap": comment.gap}
    lines = (comment.indent + comment.text).expandtabs(4).splitlines()
    longest = max((len(line) for line in lines if "://" not in line), default=0)
    if longest > 64:  # Shorter lines say nothing about the limit.
        traits["width"] = next((width for width in _WIDTHS if longest <= width), _WIDTHS[-1])
    return traits


def _observe_sections(doc: Doc, symbol: Symbol) -> Traits:
    """Note each section that the code called for, and whether the doc has it."""
    traits: Traits = {}
    for name in SECTIONS:
        if getattr(symbol, name):
            traits[name] = bool(doc.section(name))
    if symbol.type_params:
        traits["type_params"] = any(entry.name.startswith("<") for entry in doc.params)
    if symbol.yields and doc.returns and not symbol.returns:  # as C# and PHP describe an iterator
        traits["yields"] = True
    if symbol.void:
        traits["void_returns"] = bool(doc.returns)
    if doc.params:
        traits["param_types"] = any(entry.type for entry in doc.params)
        traits["param_text"] = any(entry.text.strip() for entry in doc.params)
    if doc.attributes:
        traits["attribute_types"] = any(entry.type for entry in doc.attributes)
    if symbol.returns and doc.returns:
        traits["return_types"] = bool(doc.returns[0].type)
        traits["return_text"] = bool(doc.returns[0].text.strip())
    if doc.params and any(param.children for param in symbol.params):
        traits |= _observe_patterns(doc, symbol)
    entries = {entry.name: entry for entry in doc.params}
    for param, entry in ((p, entries[p.name]) for p in symbol.params if p.name in entries):
        if "*" in param.prefix:
            traits["stars"] = "\\*" if "\\" in entry.prefix else entry.prefix[:1]
        if param.optional and entry.type:
            traits["marks_optional"] = entry.optional
            traits["shows_default"] = bool(entry.default)
    return traits


def _observe_patterns(doc: Doc, symbol: Symbol) -> Traits:
    """Note how a doc names and describes destructured parameters and their keys."""
    keys = {key.name for param in symbol.params for key in param.children}
    owners = {entry.name.partition(".")[0] for entry in doc.params if "." in entry.name}
    bare = not owners and any(entry.name in keys for entry in doc.params)
    traits: Traits = {"keys": bare or bool(owners)}
    if traits["keys"]:
        traits["bare_keys"] = bare
    for entry in doc.params:
        if entry.name in owners:
            traits["pattern_text"] = bool(entry.text.strip())
        if _ANY_OBJECT.fullmatch(entry.name) and entry.name not in symbol.param_names:
            traits["pattern_name"] = entry.name
    return traits
