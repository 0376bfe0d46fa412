"""Add what the facts show and the model's sentences left out."""

import re
from collections.abc import Collection
from itertools import chain

from docshift.comments.doc import Entry
from docshift.verify.subject import Subject
from docshift.verify.vocabulary import roots
from docshift.writer.docs import statements
from docshift.writer.docs.handlers import handling
from docshift.writer.docs.interactions import interactions
from docshift.writer.docs.plain import entry_from_name

_ALTERNATIVE = re.compile(r"(?i)(?:,? or|,? if|,? otherwise|;)\b.*|\.$")
_FILLER = roots("a an the if is are with and or of to it does returns")


def remark(prose: str, covered: Collection[str], subject: Subject) -> str:
    """Give the most useful sentence that neither some prose nor the `covered` sections say."""
    facts, symbol, said = subject.facts, subject.symbol, roots(prose) | _FILLER
    if not subject.is_function:
        return ""
    endings = statements.remarks(facts, symbol, subject.language, covered)
    for sentence in chain(endings, handling(facts, symbol), interactions(facts)):
        if len(roots(sentence) - said) > 1 or re.search(r"\d", sentence):
            return sentence
    return ""


def add_special_result(text: str, subject: Subject) -> str:
    """End a result's text with the case that the code has, in place of the model's own guess."""
    tail = statements.special_result(subject.facts, subject.symbol, subject.language)
    usual = _ALTERNATIVE.sub("", text, count=1)
    if tail and re.match(r"(?i)\W*(?:an empty|empty|none|null|nil|undefined|-1)\b", usual):
        usual = entry_from_name("returns", Entry(), subject).partition(",")[0]
    if not tail or len(usual.split()) < 2 or re.match(r"(?i)\W*(true|false|whether|no)", usual):
        return text
    return f"{usual}, {tail}"
