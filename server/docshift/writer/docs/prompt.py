"""What the model is shown, and the cues that it finishes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from docshift.analysis.evidence import Definition
from docshift.comments.convention.voice import without_name
from docshift.comments.doc import Doc, Entry
from docshift.config import SECTIONS
from docshift.models.interface import Slot
from docshift.retrieval.ranking import are_near_duplicates
from docshift.syntax.symbols import Symbol
from docshift.verify.subject import Subject
from docshift.workspace.index.example import Example
from docshift.writer.docs.primer import INSTRUCTION, PRIMER

PROMPT_FORMAT = 1  # Raise it when adapters trained on the old prompts would no longer suit.
EXAMPLES = 2
EXAMPLE_CHARACTERS = 330  # about 100 tokens
_SIGNATURE_CHARACTERS = 100
_DELEGATING_CALLS = 3  # A function with no more calls than this leaves its work to a callee.
_TARGET_CHARACTERS = 1100
_SUMMARY_TOKENS = 48
_ENTRY_TOKENS = 36
_CUES = {
    "params": "Parameter `{name}`:",
    "returns": "Returns:",
    "yields": "Yields:",
    "raises": "Raises `{type}`:",
    "attributes": "Attribute `{name}`:",
}
# A token less likely than this is doubted. On the audit's tuning halves, a third of the false
# summaries had one, and one in twelve of the true ones.
_SUMMARY_DOUBT = 0.2
_ENTRY_DOUBT = 0.3
DETAIL_SLOT = Slot("Detail:", 28)
# A doc that addresses its reader, or goes on at length, would lead the model to do the same.
_RAMBLING = re.compile(r"(?i)(?:you|we|i|there|note)\b|.{160}")
_STYLING = re.compile(r"""\s+(?:class|className|style|d)=(?:"[^"]*"|'[^']*')""")
_LONG_STRING = re.compile(r"""(?<=[\s(=])(["'])([^"'\n]{48})[^"'\n]{12,}\1""")


@cache
def primer(count: int = len(PRIMER)) -> str:
    """Lay out the last `count` fixed examples."""
    shown = (_laid_out(each, each.code, each.doc) for each in reversed(PRIMER[:count]))
    return INSTRUCTION + "".join(shown)


def voices(subject: Subject, candidates: Sequence[Example]) -> list[Example]:
    """Keep the examples that are worth their tokens, with summaries that do not start with a name.

    The bank does not have the repository's voice, so only its near-duplicates are of use.
    """

    def is_useful(example: Example) -> bool:
        if _RAMBLING.match(example.doc.summary):
            return False
        return example.origin != "bank" or are_near_duplicates(example.code, subject.facts.code)

    return [
        replace(each, doc=replace(each.doc, summary=without_name(each.doc.summary, each.name)))
        for each in filter(is_useful, candidates)
    ]


def outline_of(entries: Iterable[tuple[str, Entry]]) -> Doc:
    """Make a doc of entries, each given with its section."""
    doc = Doc()
    for section, entry in entries:
        doc.section(section).append(entry)
    return doc


def build_prefix(
    examples: Sequence[Example], path: str, code: str, wanted: Doc, callee: Definition | None = None
) -> str:
    """Lay out the examples with the nearest last, the callee, and then the code to document.

    Only a near-duplicate shows its body, so that the model can see how it differs. Any other
    example is there for its voice, and its signature is enough.
    """
    parts = []
    for example in reversed(examples):
        shown = _signature(example.code, example.name)
        if are_near_duplicates(example.code, code):
            shown = head(example.code, EXAMPLE_CHARACTERS)
        parts.append(_laid_out(example, shown, wanted))
    if callee:
        parts.append(_definition(callee))
    return "".join(parts) + f"{_heading(path)}{abridged(_compact(code))}\n"


def main_callee(subject: Subject) -> Definition | None:
    """Give the callee that does a short function's work. A long function explains itself."""
    facts, callees = subject.facts, subject.evidence.callees
    if len(facts.calls) > _DELEGATING_CALLS or not subject.is_function:
        return None
    return next((each for _, each in callees if each.doc or not each.facts.abstract), None)


def _definition(definition: Definition) -> str:
    code = _compact(definition.facts.code)
    if definition.doc is None:
        return f"{abridged(code, EXAMPLE_CHARACTERS)}\n\n"
    name = definition.qualified_name
    return f"{_signature(code, name)}\nWhat `{name}` does: {definition.doc.summary}\n\n"


def summary_slot(subject: Symbol | Example) -> Slot:
    if subject.kind == "module":
        return Slot("What this file is for:", _SUMMARY_TOKENS, doubt=_SUMMARY_DOUBT)
    verb = "is" if subject.kind in ("class", "namespace", "property") else "does"
    return Slot(f"What `{subject.qualified_name}` {verb}:", _SUMMARY_TOKENS, doubt=_SUMMARY_DOUBT)


def entry_slot(section: str, entry: Entry) -> Slot:
    return Slot(
        _CUES[section].format(name=entry.name, type=entry.type), _ENTRY_TOKENS, doubt=_ENTRY_DOUBT
    )


def answered(slot: Slot, text: str) -> str:
    return f"{slot.cue} {text}\n"


def demonstration(example: Example, code: str, wanted: Doc) -> list[tuple[str, str]]:
    """Lay out an example as pairs of what the model is given and what it would answer."""
    opening = f"{_heading(example.path)}{code}\n{summary_slot(example).cue}"
    turns, names = [(opening, example.doc.summary)], {entry.name for entry in wanted.params}
    if example.doc.remark:
        turns.append((DETAIL_SLOT.cue, example.doc.remark))
    for section in (name for name in SECTIONS if wanted.section(name)):
        entries = [entry for entry in example.doc.section(section) if 0 < len(entry.text) < 160]
        closest = sorted(entries, key=lambda entry: entry.name not in names)[:2]
        turns += [(entry_slot(section, e).cue, e.text) for e in entries if e in closest]
    return [(given, f" {text}\n") for given, text in turns]


def _laid_out(example: Example, code: str, wanted: Doc) -> str:
    return "".join(map("".join, demonstration(example, code, wanted))) + "\n"


def _heading(path: str) -> str:
    return f"File: {'/'.join(path.split('/')[-2:])}\n"


def _signature(code: str, name: str) -> str:
    lines, name = code.split("\n"), name.rpartition(".")[2]
    return next((line for line in lines if name in line), lines[0])[:_SIGNATURE_CHARACTERS]


def _compact(code: str) -> str:
    """Leave out what costs many tokens and says nothing of behaviour: styling and long strings."""
    return _LONG_STRING.sub(r"\1\2...\1", _STYLING.sub("", code))


def head(code: str, limit: int) -> str:
    """Give the whole lines that fit in a number of characters."""
    if len(code) <= limit:
        return code
    return code[:limit].rpartition("\n")[0] or code[:limit]


def abridged(code: str, limit: int = _TARGET_CHARACTERS) -> str:
    """Keep the start of long code and its end, where the result is made."""
    if len(code) <= limit:
        return code
    tail = code[-limit // 4 :].partition("\n")[2]
    return f"{head(code, limit * 3 // 4)}\n    ...\n{tail}"
