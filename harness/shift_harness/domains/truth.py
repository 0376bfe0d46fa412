"""Compare a doc that the product wrote with the real one: its claims, form and parameters."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from docshift.analysis.words import words
from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc
from docshift.scores.bleu import is_parroted
from docshift.verify.sentences import only_restates
from docshift.workspace.index.example import Example
from docshift.writer.drafts import Draft
from shift_harness.domains.convention import differences, with_draft
from shift_harness.domains.masking import MaskedSample

# URLs, code and numbers. This is broader than the product's own check, and independent of it.
_LITERAL = re.compile(r"https?://\S+|(?<=`)[\w.]+|\w*(?:[_\d]|[a-z][A-Z])\w*")


def facts(masked: MaskedSample, draft: Draft, related: Sequence[Example]) -> dict[str, Any]:
    parsed, name = masked.document.parsed, masked.real.qualified_name
    written = with_draft(masked, draft)
    ours, real = (read_doc(symbol, parsed.language)[0] for symbol in (written, masked.real))
    unrelated = [e.doc.summary for e in draft.examples if e.name != masked.real.name]
    shown = " ".join(f"{e.code} {e.doc.prose}" for e in draft.examples)
    known = (
        f"{masked.document.relative_path} {parsed.text} true false null undefined True False None"
    )
    return {
        "parroted": is_parroted(ours.summary, real.summary, unrelated),
        "borrowed": [w for w in _LITERAL.findall(ours.prose) if w in shown and w not in known],
        "restates": None
        if only_restates(real.summary, name)
        else only_restates(ours.summary, name),
        "differs": differences(masked, written),
        "params": [
            {"real": entry.text, **_descriptions(entry.name, ours, related)}
            for entry in real.params
            if entry.text and entry.name in masked.real.param_names
        ],
    }


def _descriptions(name: str, ours: Doc, related: Sequence[Example]) -> dict[str, str]:
    """Give the product's text for a parameter, and what each way of reusing one would give."""
    texts = [e.text for each in related for e in each.doc.params if e.name == name and e.text]
    texts = texts or [f"The {' '.join(words(name))}."]
    return {
        "docshift": next((entry.text for entry in ours.params if entry.name == name), ""),
        "nearest": texts[0],
        "commonest": Counter(texts).most_common(1)[0][0],
    }
