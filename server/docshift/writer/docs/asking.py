"""Ask the model about one symbol, and find what is doubtful in its answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docshift.comments.doc import Doc, Entry
from docshift.models.interface import CancelCheck, Model, Slot
from docshift.verify.natural_language import ENGLISH_WORDS, is_english, is_foreign
from docshift.verify.support import unsupported_words
from docshift.verify.verifier import refute
from docshift.verify.vocabulary import GENERIC, roots
from docshift.workspace.index.example import Example
from docshift.writer.docs.answers import Answer, read_answer
from docshift.writer.docs.borrowing import Borrowing
from docshift.writer.docs.primer import PRIMER
from docshift.writer.docs.prompt import build_prefix, main_callee, primer, voices
from docshift.writer.generator import DocRequest

STRONG_PENALTY = 6.0  # nats
_RELATED = 12  # examples that show the repository's language and idiom
_BATCH_SIZE = 32  # slots. Each holds KV cache until the whole batch is done.


class Asker:
    def __init__(self, model: Model, request: DocRequest, check: CancelCheck) -> None:
        self._model, self._check = model, check
        self.subject = request.subject
        own = [example for example in request.candidates[:_RELATED] if example.origin == "repo"]
        self.english = not is_foreign(example.doc.summary for example in own)
        foreign = [example for example in own if not is_english(example.doc.summary)]
        self.candidates = voices(self.subject, request.candidates if self.english else foreign)
        self.borrowing = Borrowing(self.subject, self.candidates[:_RELATED], self.english)

    def ask(
        self, slots: Sequence[Slot], examples: Sequence[Example], wanted: Doc, said: str = ""
    ) -> list[str]:
        """Give what the model wrote in each slot. `said` holds its earlier answers."""
        prefix = primer() if self.english else ""
        path, code = self.subject.path, self.subject.facts.code
        prefix += build_prefix(examples, path, code, wanted, main_callee(self.subject)) + said
        if self.english:
            damp = self.borrowing.penalties([*examples, *PRIMER])
        else:
            damp = (*self.borrowing.penalties(examples), (ENGLISH_WORDS, STRONG_PENALTY))
        slots = [replace(slot, damp=slot.damp + damp) for slot in slots]
        batches = (slots[n : n + _BATCH_SIZE] for n in range(0, len(slots), _BATCH_SIZE))
        return [raw for each in batches for raw in self._model.fill(prefix, each, self._check)]

    def read(self, raw: str, lead: str = "") -> Answer:
        """Give a slot's sentence, or nothing if it is in the wrong language."""
        answer = read_answer(raw, lead)
        return answer if self.english or not is_english(answer.text) else Answer("")

    def refused_at(self, text: str, section: str, entry: Entry | None = None) -> int | None:
        """Give the offset of the first words that the facts refute."""
        refusal = refute(text, section, entry, self.subject)
        return refusal.start if refusal else None

    def unsupported_at(self, text: str) -> int | None:
        """Find a word that neither the code nor the repository's idiom accounts for.

        The opening word does not count, because there are many true verbs to choose from.
        """
        unsupported = unsupported_words(text, self.subject) if self.english else []
        guesses = (at for word, at in unsupported if at and not self.borrowing.is_idiom(word))
        return next(guesses, None)

    def doubted_at(self, answer: Answer, any_word: bool = False) -> int | None:
        """Find a word, after the opening one, that the model found unlikely and the name lacks.

        A doubt about a word such as "the" is often only about wording, and counts with `any_word`.
        """
        later = re.finditer(r"(?<=\W)\w+", answer.text if self.english else "")
        doubted = (word for word in later if word[0] in answer.doubted)
        named = roots(self.subject.symbol.qualified_name) | (set() if any_word else GENERIC)
        return next((word.start() for word in doubted if not roots(word[0]) <= named), None)


def earliest(*offsets: int | None) -> int | None:
    return min((each for each in offsets if each is not None), default=None)


def avoiding(slot: Slot, text: str, offset: int) -> Slot:
    """Penalise the word at an offset, so that a second try takes another turn there."""
    word = re.compile(r"\d|[^\W\d]{1,4}").search(text, offset)
    if word is None:
        return slot
    return replace(slot, damp=(*slot.damp, (rf"(?i)\b{word[0]}", STRONG_PENALTY)))
