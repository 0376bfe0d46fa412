"""The paper's two tasks as plain few-shot prompts, independent of the product's prompts."""

import re
from dataclasses import dataclass

from docshift.comments.prose import first_sentence
from docshift.models.interface import Slot
from docshift.syntax.languages import BY_NAME
from docshift.writer.docs.prompt import head
from shift_harness.corpus.record import Record
from shift_harness.corpus.snippet import Parts, split_code
from shift_harness.domains.protocol import Protocol

_SUMMARY_TOKENS = 48
_CODE_TOKENS = 200
_TARGET_CHARACTERS = 1100  # at least, of the function to summarize
_AT_THE_MARGIN = r"\n(?!rescue|ensure)\S"
_BLANK_LINE = r"\S\s*\n[ \t]*\n"
_LANGUAGES = {"c_sharp": "C#", "php": "PHP", "javascript": "JavaScript", "typescript": "TypeScript"}
_WORDINGS = {
    "summarize": (
        "Summarize the following {language} code.",
        "Describe in one sentence what this {language} function does.",
        "Write a short doc comment for the {language} function below.",
    ),
    "generate": (
        "Write the {language} function that the comment describes.",
        "Implement the following in {language}.",
        "Here is a description, then its {language} code.",
    ),
}


def wording(task: str, number: int, language: str) -> str:
    return _WORDINGS[task][number].format(language=_LANGUAGES.get(language, language.title()))


def parts_of(record: Record) -> Parts:
    return split_code(record.code, record.language) or Parts("", record.code, "")


@dataclass(frozen=True)
class Summarize:
    protocol: Protocol

    def source(self, record: Record) -> str:
        return record.code

    def reference(self, record: Record) -> str:
        return record.summary

    def demonstration(self, record: Record) -> str:
        return f"{head(record.code, self.protocol.characters)}\nSummary: {record.summary}\n\n"

    def slot(self, record: Record) -> Slot:
        code = head(record.code, max(self.protocol.characters, _TARGET_CHARACTERS))
        return Slot(f"{code}\nSummary:", _SUMMARY_TOKENS)

    def read(self, answer: str) -> str:
        return first_sentence(answer.strip().partition("\n")[0])


@dataclass(frozen=True)
class Generate:
    protocol: Protocol

    def source(self, record: Record) -> str:
        signature = "\n" + parts_of(record).head if self.protocol.signatures else ""
        return self._comment(record) + signature

    def reference(self, record: Record) -> str:
        return self.scored(parts_of(record))

    def scored(self, parts: Parts) -> str:
        """Give the part of a function that counts. A signature that was given does not."""
        whole = parts.head + parts.body + parts.tail
        return parts.body.strip("\n") if self.protocol.signatures else whole

    def demonstration(self, record: Record) -> str:
        parts = parts_of(record)
        body = head(parts.body, max(self.protocol.characters - len(parts.head), 120))
        return f"{self._comment(record)}\n{parts.head}{body}{parts.tail}\n\n"

    def slot(self, record: Record) -> Slot:
        return Slot(self.source(record), _CODE_TOKENS, self._stop, "\n\n#")

    def read(self, answer: str) -> str:
        end = re.search(self._stop, answer)
        return answer[: end.start() + 1 if end else None].rstrip().strip("\n")

    @property
    def _stop(self) -> str:
        return _AT_THE_MARGIN if self.protocol.signatures else _BLANK_LINE

    def _comment(self, record: Record) -> str:
        return f"{BY_NAME[record.language].line_comment} {record.summary}"


Task = Summarize | Generate
TASKS: dict[str, type[Task]] = {"summarize": Summarize, "generate": Generate}
