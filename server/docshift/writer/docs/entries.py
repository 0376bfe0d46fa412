"""Give each entry its text: from the evidence, from the facts, or else from the model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from docshift.analysis.english.phrases import listed
from docshift.comments.doc import Entry
from docshift.models.interface import Slot
from docshift.verify.subject import Subject
from docshift.verify.topic import guessed_purpose, is_on_topic
from docshift.workspace.index.example import Example
from docshift.writer.docs import statements
from docshift.writer.docs.answers import Answer
from docshift.writer.docs.asking import Asker, avoiding, earliest
from docshift.writer.docs.plain import entry_from_name
from docshift.writer.docs.prompt import entry_slot, outline_of
from docshift.writer.docs.shortening import clauses_before

_FEWEST_WORDS = 2
_MOST_KEYS = 4
_MOSTLY_CODE = re.compile(r"` (?:raises|throws|fails|occurs|is (?:true|false))")
_PURPOSE = re.compile(r"\b(?:to|for|used)\b")


@dataclass
class Blank:
    """An entry that needs a text."""

    section: str
    entry: Entry
    text: str = ""


def known_text(asker: Asker, blank: Blank) -> str:
    """Give what a person wrote about this very thing, or what the code settles, if anything."""
    subject, section, entry = asker.subject, blank.section, blank.entry
    written = {name.rpartition(".")[2]: text for name, text in subject.evidence.params.items()}.get(
        entry.name.rpartition(".")[2], ""
    )
    if section == "returns":
        written = subject.evidence.result
    if written and asker.refused_at(written, section, entry) is None:
        return written
    if not asker.english:
        return ""
    if section == "raises":
        stated = statements.raised_when(entry.type, subject.facts)
        # The model reads a message into plainer words than a condition that is mostly code.
        return "" if _MOSTLY_CODE.search(stated) and _message(entry, subject) else stated
    if section == "returns":
        stated = statements.returned(subject.facts, subject.symbol, subject.language)
        return stated or (entry_from_name(section, entry, subject) if _is_murky(subject) else "")
    return _stated_param(entry, subject) if section == "params" else ""


def _stated_param(entry: Entry, subject: Subject) -> str:
    params = subject.symbol.function.params
    if keys := [f"`{k.name}`" for each in params if each.name == entry.name for k in each.children]:
        shown = keys if len(keys) <= _MOST_KEYS else [*keys[: _MOST_KEYS - 1], "more"]
        return f"An object with {listed(shown, 'and')}"
    return ""


def _message(entry: Entry, subject: Subject) -> str:
    """Give the message of an exception, if it has the same one wherever it is raised."""
    messages = {each.message for each in statements.raise_sites(entry.type, subject.facts)}
    return messages.pop() if len(messages) == 1 else ""


def _plain_text(blank: Blank, subject: Subject) -> str:
    section, entry = blank.section, blank.entry
    if section == "raises" and (stated := statements.raised_when(entry.type, subject.facts)):
        return stated
    if section == "raises" and re.fullmatch(r"[\w ,.'-]{3,60}", said := _message(entry, subject)):
        return f'With the message "{said.rstrip(".")}"'
    return "Not used" if _is_unused(blank, subject) else entry_from_name(section, entry, subject)


def _is_unused(blank: Blank, subject: Subject) -> bool:
    """A body that does nothing yet is a stub, and will use its parameters."""
    facts = subject.facts
    works = facts.calls or facts.changes or any(each.value for each in subject.results)
    is_unnamed = blank.section == "params" and blank.entry.name in facts.unused
    return is_unnamed and bool(works) and not facts.abstract


def _is_murky(subject: Subject) -> bool:
    """Whether it returns a function or, with no declared type, a value on only some paths."""
    ends = {bool(each.value) for each in subject.results}
    return subject.gives_function or (not subject.symbol.return_type and len(ends) > 1)


def write_entries(
    asker: Asker,
    blanks: Sequence[Blank],
    examples: Sequence[Example],
    said: str,
    beside: Sequence[Slot] = (),
) -> list[str]:
    """Ask for the texts side by side, and once more for those that are refused.

    The slots `beside` join the first batch, where they cost least. Give their answers.
    """
    wanted = outline_of((blank.section, blank.entry) for blank in blanks)
    pending = [(blank, entry_slot(blank.section, blank.entry)) for blank in blanks]
    first = asker.ask([*(slot for _, slot in pending), *beside], examples, wanted, said)
    again = []
    for (blank, slot), answer in zip(pending, map(asker.read, first), strict=False):
        blank.text, refused = _verified(asker, blank, answer, examples)
        if refused is not None:
            again.append((blank, avoiding(slot, answer.text, refused)))
    second = asker.ask([slot for _, slot in again], examples, wanted, said)
    for (blank, _), answer in zip(again, map(asker.read, second), strict=True):
        blank.text, _ = _verified(asker, blank, answer, examples)
    for blank in (blank for blank in blanks if not blank.text):
        blank.text = _plain_text(blank, asker.subject) if asker.english else "..."
    return first[len(pending) :]


def _verified(
    asker: Asker, blank: Blank, answer: Answer, examples: Sequence[Example]
) -> tuple[str, int | None]:
    """Give as much of a text as can be trusted, and the offset of the words that refuse it."""
    section, entry, text = blank.section, blank.entry, answer.text
    if not text or (_is_unused(blank, asker.subject) and _PURPOSE.search(text)):
        return "", None
    refused, unsure = asker.refused_at(text, section, entry), asker.unsupported_at(text)
    if refused is None and asker.borrowing.is_copied(text, examples):
        return "", None
    if refused is None and asker.english and not is_on_topic(text, section, entry, asker.subject):
        return "", None
    if (
        section == "params"
        and asker.english
        and not asker.borrowing.is_usual(entry, text, examples)
    ):
        unsure = earliest(unsure, guessed_purpose(text, entry, asker.subject))
    doubted = asker.doubted_at(answer)
    doubtful = earliest(refused, unsure, doubted)
    if doubtful is not None:
        shorter = clauses_before(text, doubtful, _FEWEST_WORDS) if asker.english else ""
        if shorter and asker.refused_at(shorter, section, entry) is None:
            text = shorter if is_on_topic(shorter, section, entry, asker.subject) else ""
        elif refused is not None or doubted is not None:
            return "", refused
    return text, None
