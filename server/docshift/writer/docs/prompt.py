"""What the model is shown, and the cues that it finishes."""

from collections.abc import Sequence
from functools import partial

from docshift.analysis.words import words
from docshift.comments.doc import Doc, Entry
from docshift.config import SECTIONS
from docshift.models.interface import Slot
from docshift.syntax.symbols import Symbol
from docshift.workspace.index.example import Example

PROMPT_FORMAT = 1  # Raise it when adapters trained on the old prompts would no longer suit.
EXAMPLE_CHARACTERS = 330  # about 100 tokens, for the nearest two; the others get half
_TARGET_CHARACTERS = 1100
_SUMMARY_TOKENS = 48
_ENTRY_TOKENS = 36
_FORBIDDEN = 20.0  # nats
_CUES = {
    "params": "Parameter `{name}`:",
    "returns": "Returns:",
    "yields": "Yields:",
    "raises": "Raises `{type}`:",
    "attributes": "Attribute `{name}`:",
}

# A fixed example with every cue. It opens every prompt, so it stays in the prefix cache.
PRIMER = """\
File: ledger/accounts.py
def withdraw(self, amount, memo=None):
    if amount > self.balance:
        raise Overdrawn(self.number)
    self.balance -= amount
    self.history.append(memo)
    return self.balance
What `Account.withdraw` does: Take money out of the account.
Parameter `amount`: How much to take out.
Parameter `memo`: An optional note to add to the history.
Returns: The new balance.
Raises `Overdrawn`: If the amount is more than the balance.

"""


def build_prefix(
    examples: Sequence[Example], path: str, code: str, wanted: Doc, primed: bool = True
) -> str:
    """Lay out the examples, the nearest last, and then the code to document.

    The summaries of its class and callees are left out: they raise parroting, and not BLEU.
    """
    limits = [EXAMPLE_CHARACTERS // (1 if rank < 2 else 2) for rank in range(len(examples))]
    shown = "".join(reversed([*map(partial(_example, wanted), examples, limits)]))
    return f"{PRIMER * primed}{shown}File: {path}\n{abridged(code)}\n"


def summary_slot(subject: Symbol | Example, lead: str = "") -> Slot:
    """Ask for a summary, or for what follows its first word `lead`."""
    if subject.kind == "module":
        return Slot("What this file is for:", _SUMMARY_TOKENS)
    verb = "is" if subject.kind in ("class", "namespace", "property") else "does"
    return Slot(f"What `{subject.qualified_name}` {verb}: {lead}".rstrip(), _SUMMARY_TOKENS)


def entry_slot(section: str, entry: Entry) -> Slot:
    """Ask for an entry's text. Ending it is penalised while it only repeats the name."""
    cue, name = _CUES[section].format(name=entry.name, type=entry.type), words(entry.name)
    bare = rf"(?i)^(?:[ _`]*\b(?:the|an?|given|{'|'.join(name)})(?![a-z]))+`*( ?[.\n])"
    return Slot(cue, _ENTRY_TOKENS, damp=((bare, _FORBIDDEN),) if entry.name else ())


def answered(slot: Slot, text: str) -> str:
    return f"{slot.cue} {text}\n"


def demonstration(example: Example, code: str, wanted: Doc) -> list[tuple[str, str]]:
    """Lay out an example as pairs of what the model is given and what it would answer."""
    opening = f"File: {example.path}\n{code}\n{summary_slot(example).cue}"
    turns, names = [(opening, example.doc.summary)], {entry.name for entry in wanted.params}
    for section in (name for name in SECTIONS if wanted.section(name)):
        entries = [entry for entry in example.doc.section(section) if 0 < len(entry.text) < 160]
        closest = sorted(entries, key=lambda entry: entry.name not in names)[:2]
        turns += [(entry_slot(section, e).cue, e.text) for e in entries if e in closest]
    return [(given, f" {text}\n") for given, text in turns]


def _example(wanted: Doc, example: Example, limit: int) -> str:
    return "".join(map("".join, demonstration(example, head(example.code, limit), wanted))) + "\n"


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
