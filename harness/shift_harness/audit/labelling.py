"""What a labeller is shown, and how the answers are read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from shift_harness.audit.docs import AuditedDoc
from shift_harness.audit.label_files import LABELS, Label
from shift_harness.audit.sentences import Key, Sentence

RUBRIC = Path(__file__).with_name("rubric.md").read_text("utf-8")
_SPELLINGS = {spelling: label for label in LABELS for spelling in (label, label[0])}
# A chat model may answer in a list, in code spans, or with a colon after the id or the letter.
_ANSWER = re.compile(r"[-*`\s]*(\w+)[`:,\s]+(\w+)(?:[-`:,.\s]+(.*?))?[`\s]*")


def unlabelled(
    docs: Iterable[AuditedDoc], labels: Mapping[Key, Label]
) -> Iterator[tuple[AuditedDoc, list[Sentence]]]:
    """Give each doc that has sentences with no label, and those sentences."""
    for doc in docs:
        if new := {each.key: each for each in doc.sentences if each.key not in labels}:
            yield doc, list(new.values())


def question(doc: AuditedDoc, sentences: Sequence[Sentence], path: str) -> str:
    """Put a symbol's code above the sentences that need a label."""
    listed = "\n".join(f"{each.id} {each}" for each in sentences)
    return f"## {doc.symbol.name} at {path}:{doc.symbol.line}\n{doc.code}\n--\n{listed}\n"


def read_answers(
    lines: Iterable[tuple[str, str]], sentences: Iterable[Sentence], by: str
) -> tuple[list[Label], list[str]]:
    """Read lines like `ID f reason`, each after its place. Also say what is wrong with any."""
    known, problems = {each.id: each for each in sentences}, []
    labels: dict[str, Label] = {}
    for place, line in lines:
        if not line.strip() or line.lstrip().startswith(("#", "```")):
            continue
        answer = _ANSWER.fullmatch(line)
        if not answer or not (label := _SPELLINGS.get(answer[2].lower())):
            problems.append(f"{place}: write an id, then f, e or i, in place of `{line[:60]}`")
        elif (name := answer[1].lower()) not in known:
            problems.append(f"{place}: no sentence has the id `{name}`; copy it again")
        elif name in labels and labels[name].label != label:
            problems.append(f"{place}: an earlier line calls `{name}` {labels[name].label}")
        else:
            labels[name] = Label(known[name], label, by, answer[3] or "")
    return list(labels.values()), problems
