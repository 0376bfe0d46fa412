"""What one parsed file tells about its repository."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from docshift.comments.doc import Doc
from docshift.comments.infer import ballots
from docshift.comments.read import read_doc
from docshift.syntax.parse import Parsed
from docshift.syntax.symbols import Symbol
from docshift.workspace.ledger import Ledger

_NOT_A_SUMMARY = re.compile(r"(?i)\W*(todo|fixme|xxx|deprecated|see |ignore|@|>>>)|\.\. |[\w.]+\(")


@dataclass
class Survey:
    """The docs that people wrote in a file, and their votes on its convention."""

    docs: dict[int, Doc] = field(default_factory=dict)  # by position among the file's symbols
    votes: dict[str, Counter[Any]] = field(default_factory=dict)


def survey(parsed: Parsed, ledger: Ledger) -> Survey:
    result = Survey()
    for number, symbol in enumerate(parsed.symbols):
        if _written_by_a_person(symbol, ledger):
            result.docs[number], traits = read_doc(symbol, parsed.language)
            for ballot, value in ballots(traits, symbol):
                result.votes.setdefault(ballot, Counter())[value] += 1
    return result


def _written_by_a_person(symbol: Symbol, ledger: Ledger) -> bool:
    return symbol.documented and not (
        symbol.doc and ledger.holds(symbol.qualified_name, symbol.doc.text)
    )


def is_good_example(doc: Doc) -> bool:
    return 8 <= len(doc.summary) <= 240 and not _NOT_A_SUMMARY.match(doc.summary)
