"""What one parsed file tells about its repository."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from docshift.comments.convention.infer import trait_votes
from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc
from docshift.comments.placeholders import inherits_doc, is_placeholder
from docshift.lint.rules import reportable, run_rules
from docshift.syntax.parse import Parsed
from docshift.workspace.index.ledger import Ledger

_NOT_A_SUMMARY = re.compile(r"(?i)\W*(deprecated|see |ignore|@|>>>)|\.\. |[\w.]+\(")


@dataclass
class FileStats:
    """The docs that people wrote in a file, their votes on its convention, and its failures."""

    docs: dict[int, Doc] = field(default_factory=dict)  # by position in `documentable`
    votes: dict[str, Counter[Any]] = field(default_factory=dict)
    # Of each failed rule: the symbol's position, the vote key and the packed result.
    failures: list[tuple[int, str, str]] = field(default_factory=list)


def file_stats(parsed: Parsed, ledger: Ledger, testing: bool = False) -> FileStats:
    """Gather a file's statistics. With `testing`, the lint rules' results are counted too."""
    result, any_written = FileStats(), not ledger.is_empty()
    for number, symbol in enumerate(parsed.documentable):
        if not (symbol.doc and symbol.documented) or symbol.doc_use == "grammar":
            continue
        doc, traits = read_doc(symbol, parsed.language)
        tests = run_rules(parsed, symbol, doc) if testing else []
        result.failures += [
            (number, each.vote_key, each.pack()) for each in reportable(parsed, symbol, tests)
        ]
        votes = list({(each.vote_key, each.failed) for each in tests})
        # Docshift's own docs cast no votes.
        if any_written and ledger.holds(symbol.qualified_name, symbol.doc.text):
            votes = [(vote_key, failed) for vote_key, failed in votes if failed]
        else:
            result.docs[number] = doc
            votes += trait_votes(traits, symbol)
        for vote_key, value in votes:
            if vote_key not in result.votes:
                result.votes[vote_key] = Counter()
            result.votes[vote_key][value] += 1
    return result


def is_good_example(doc: Doc) -> bool:
    """Whether a doc has a summary of its own that says something."""
    summary = doc.summary
    refused = _NOT_A_SUMMARY.match(summary) or is_placeholder(summary) or inherits_doc(summary)
    return 8 <= len(summary) <= 240 and not refused
