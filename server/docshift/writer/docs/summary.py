"""Write a doc's first sentence. If it is refused, try again, and then say less."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from docshift.analysis.words import stems, words
from docshift.cache import digest
from docshift.comments.convention.voice import is_verb, without_name
from docshift.comments.doc import Doc
from docshift.errors import SourceError
from docshift.models.interface import Slot
from docshift.verify.sentences import only_restates
from docshift.verify.subject import Subject
from docshift.verify.support import is_supported
from docshift.verify.vocabulary import GENERIC, roots
from docshift.workspace.index.example import Example
from docshift.writer.docs.answers import Answer
from docshift.writer.docs.asking import STRONG_PENALTY, Asker, avoiding, earliest
from docshift.writer.docs.plain import summary_from_name
from docshift.writer.docs.prompt import EXAMPLES, summary_slot
from docshift.writer.docs.shortening import clauses_before

_TRIES = 2
_FOREIGN_TRIES = 3  # There is no plain sentence to fall back on.
_SAMPLES = 4
_FEWEST_WORDS = 3
_HOOK = re.compile(r"use[A-Z]")  # React's
_PREAMBLE = re.compile(
    r"^(?:An? (?:property|getter) (?:that returns|to get) |An? (?:function|method) that (?=\w+s )"
    r"|(?:It|This (?:function|method)) (?=\w+s )(?!is ))"
)
_ABOUT_INHERITANCE = r"abstract|base|child|default|derived|implement|overrid|stub|sub-?class"


def write_summary(asker: Asker, wanted: Doc, unlike: Sequence[str]) -> tuple[str, list[Example]]:
    """Give a summary other than those in `unlike`, and the examples that led to it."""
    symbol, examples = asker.subject.symbol, asker.candidates[:EXAMPLES]
    unlike = [without_name(each, symbol.name) for each in unlike]
    if not unlike and (inherited := _inherited(asker)):
        return inherited, examples
    slot, fallback, answered = summary_slot(symbol), "", False
    for attempt in range(1, 1 + (_TRIES if asker.english else _FOREIGN_TRIES)):
        blames_examples = True
        for answer in _drafts(asker, slot, examples, wanted, unlike):
            text, answered = answer.text, True
            copied = asker.borrowing.copied_at(text, examples)
            if (fault := earliest(copied, asker.refused_at(text, "summary"))) is None:
                return _without_guess(asker, answer, unlike), examples
            shorter = _verified_start(asker, text, fault, unlike)
            if shorter and not only_restates(shorter, symbol.qualified_name):
                return _without_guess(asker, replace(answer, text=shorter), unlike), examples
            fallback, word = fallback or shorter, stems(" ".join(text[fault:].split()[:1]))
            blames_examples = fault == copied or any(word & stems(e.doc.summary) for e in examples)
            slot = slot if fault == copied else avoiding(slot, text, fault)
        if blames_examples:
            # Another example would be copied in its turn. But with none, the model writes English.
            others = asker.candidates[attempt * EXAMPLES :][:EXAMPLES]
            if not (examples if asker.english else others) and slot == summary_slot(symbol):
                break
            examples = [] if asker.english else others or examples
    if answered and asker.english and not unlike:
        fallback = fallback or _from_name(asker)
    if not fallback:
        raise SourceError(f"the model wrote no {'other' if unlike else 'usable'} summary")
    return fallback, examples


def _without_guess(asker: Asker, answer: Answer, unlike: Sequence[str]) -> str:
    """Keep the clauses before the first word that is unsupported or was doubted.

    There is no second try, because the model's next choice is less likely still, and often the
    opposite. A function's name makes a fair sentence instead. A class's seldom does.
    """
    text, unsupported = answer.text, asker.unsupported_at(answer.text)
    if (first := earliest(unsupported, asker.doubted_at(answer, any_word=True))) is None:
        return text
    shorter = _verified_start(asker, text, first, unlike)
    if shorter and _named_words(shorter, asker.subject) >= _named_words(text, asker.subject):
        return shorter
    is_guess = earliest(unsupported, asker.doubted_at(answer)) is not None
    has_name = is_guess and asker.subject.is_function and not unlike
    return (_from_name(asker) if has_name else "") or text


def _from_name(asker: Asker) -> str:
    """A name can be false too, as `return_buffer` is of a function that returns nothing."""
    plain = summary_from_name(asker.subject)
    return plain if plain and asker.refused_at(plain, "summary") is None else ""


def _inherited(asker: Asker) -> str:
    """Give the summary of the method that this one overrides, unless it is about inheritance."""
    subject, parent = asker.subject, asker.subject.evidence.parent
    if not (parent and parent.doc and subject.is_function) or subject.symbol.kind == "constructor":
        return ""
    summary, owner = parent.doc.summary, parent.qualified_name.rpartition(".")[0]
    if re.search(rf"\b((?i:{_ABOUT_INHERITANCE})|{re.escape(owner)})", summary):
        return ""
    summary = without_name(summary, subject.symbol.name)
    return summary if asker.refused_at(summary, "summary") is None else ""


def _drafts(
    asker: Asker, slot: Slot, examples: list[Example], wanted: Doc, unlike: Sequence[str]
) -> Iterator[Answer]:
    """Give the greedy summary or, where it must differ from earlier ones, some samples."""
    openings = [word[:5] for each in unlike for word in words(each)[:1]]
    damp = slot.damp + tuple((rf"(?i)^ *{word}", STRONG_PENALTY) for word in openings)
    first = int(digest(" ".join(unlike))[:6], 16)
    seeds = list(range(first, first + _SAMPLES)) if unlike else [None]
    lead = _lead(asker.subject) if asker.english else ""
    cue = f"{slot.cue} {lead}".rstrip()
    slots = [replace(slot, cue=cue, damp=damp, seed=seed) for seed in seeds]
    for answer in (asker.read(raw, lead) for raw in asker.ask(slots, examples, wanted)):
        text = _without_preamble(without_name(answer.text, asker.subject.symbol.name))
        if text and _is_new(text, unlike):
            yield replace(answer, text=text)


def _lead(subject: Subject) -> str:
    """Open the sentence where the model would say that a function does what its result does."""
    if _HOOK.match(subject.symbol.name) and any(_HOOK.match(c.name) for c in subject.facts.calls):
        return "A hook"
    if subject.gives_function:
        return "Returns a function"
    # `passwordEncoder()` makes an encoder, and encodes nothing.
    name, shapes = words(subject.symbol.name), {each.shape for each in subject.results}
    is_noun = len(name) > 1 and not is_verb(name[0]) and re.search("[eo]r$|ory$", name[-1])
    is_factory = is_noun and shapes == {"object"} and subject.symbol.kind != "property"
    return "Create" if is_factory else ""


def _without_preamble(text: str) -> str:
    """Turn "A property that returns the size" into "The size"."""
    rest = _PREAMBLE.sub("", text)
    return rest[:1].upper() + rest[1:] if rest != text else text


def _named_words(text: str, subject: Subject) -> set[str]:
    """Give the name's words that a text has. "Find the carrier" is less than `cheapest_carrier`."""
    said = roots(text)
    return {word for word in roots(subject.symbol.name) - GENERIC if is_supported(word, said)}


def _verified_start(asker: Asker, text: str, offset: int, unlike: Sequence[str]) -> str:
    fewest = max(_FEWEST_WORDS, len(_lead(asker.subject).split()) + 2)
    shorter = clauses_before(text, offset, fewest) if asker.english else ""
    passes = shorter and _is_new(shorter, unlike) and asker.refused_at(shorter, "summary") is None
    return shorter if passes else ""


def _is_new(text: str, unlike: Sequence[str]) -> bool:
    return stems(text) not in map(stems, unlike)
