"""Measure the verifier without a model: python benchmarks/verifier.py REPOSITORY...

People's own sentences count as true, so a refusal of one counts as false. For recall, a function
is given the doc of the function in its file that has the most similar code and another summary.
Such a doc is often still true, so that figure is a lower bound. Each refusal of a person's
sentence is printed, and then the tables.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from docshift.analysis.function_facts import facts_of
from docshift.analysis.words import code_terms
from docshift.comments.convention.observe import read_doc
from docshift.comments.doc import Doc, Entry
from docshift.comments.placeholders import inherits_doc, without_placeholders
from docshift.comments.prose import first_sentence
from docshift.config import FUNCTION_SECTIONS
from docshift.errors import SourceError
from docshift.syntax.languages import BY_SUFFIX
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Symbol
from docshift.verify.subject import Subject
from docshift.verify.support import unsupported_words
from docshift.verify.verifier import RULES, refusals
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace

FUNCTIONS, PER_FILE = 300, 25  # the most that are sampled from a repository, and from a file
APART = "unknown-name"  # People rightly name things outside the function.
_SKIPPED = {"test", "tests", "docs", "examples", "node_modules"}
Sentence = tuple[str, str, Entry | None]


def sample(root: Path) -> Iterator[tuple[Subject, Doc, Doc | None]]:
    """Give documented functions, each with its own doc and that of its nearest sibling."""
    workspace, left = Workspace(root), FUNCTIONS
    workspace.refresh()
    paths = [p for p in sorted(root.rglob("*")) if p.suffix in BY_SUFFIX and "_test" not in p.name]
    random.Random(0).shuffle(paths)
    for path in (p for p in paths if left and not _SKIPPED & set(p.relative_to(root).parts)):
        with suppress(SourceError):
            parsed = read_source(path).parsed
            document = Document(workspace, path, parsed)
            functions = [s for s in parsed.symbols if s.doc and s.kind in ("function", "method")]
            docs = [(s, without_placeholders(read_doc(s, parsed.language)[0])) for s in functions]
            docs = [(s, doc) for s, doc in docs if doc.summary and not inherits_doc(doc.summary)]
            terms = {id(s): set(code_terms(parsed.code(s))) for s, _ in docs}
            for symbol, doc in random.Random(0).sample(docs, min(len(docs), PER_FILE, left)):
                left -= 1
                facts, own = facts_of(parsed, symbol), terms[id(symbol)]
                known = (parsed.text, facts, document.evidence(symbol, facts))
                subject = Subject(symbol, parsed.language, document.relative_path, *known)
                others = [
                    (len(own & terms[id(s)]) / len(own | terms[id(s)] or {""}), swap(d, s, symbol))
                    for s, d in docs
                    if s.name != symbol.name
                    and first_sentence(d.summary) != first_sentence(doc.summary)
                ]
                yield subject, doc, max(others, key=lambda pair: pair[0])[1] if others else None


def swap(doc: Doc, source: Symbol, target: Symbol) -> Doc:
    """Fit a doc to another function as the writer would: its name, and only entries that apply."""
    summary = doc.summary
    if summary.startswith(source.name + " "):
        summary = target.name + summary.removeprefix(source.name)
    return replace(
        doc,
        summary=summary,
        params=[each for each in doc.params if each.name in target.param_names],
        returns=doc.returns if target.returns else [],
        raises=[each for each in doc.raises if each.type in target.raised_names],
    )


def sentences(doc: Doc) -> list[Sentence]:
    entries = [(e.text, name, e) for name in FUNCTION_SECTIONS for e in doc.section(name)]
    every: list[Sentence] = [(doc.summary, "summary", None), *entries]
    return [(first_sentence(text), name, entry) for text, name, entry in every if text.strip()]


def count(subject: Subject, doc: Doc, counts: Counter[str], show: bool) -> None:
    refused = False
    for text, section, entry in sentences(doc):
        found = list(refusals(text, section, entry, subject))
        refused |= bool(found)
        counts.update(["sentences", *(each.rule for each in found)])
        counts["refused"] += bool(found)
        counts[f"refused without {APART}"] += any(each.rule != APART for each in found)
        counts["two unsupported words"] += len(unsupported_words(text, subject)) > 1
        for each in found if show else ():
            place = f"{subject.path}:{subject.symbol.line} {subject.symbol.name}"
            print(each.rule, place, section, text, each.reason, sep="\t")
    counts.update(docs=1, **{"docs refused": refused})


def main(roots: list[Path]) -> None:
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for root in roots:
        for subject, own, swapped in sample(root):
            count(subject, own, table[root.name], show=True)
            if swapped:
                count(subject, swapped, table["swapped"], show=False)
    others = table.pop("swapped", Counter())
    table |= {"own": sum(table.values(), Counter()), "swapped": others}
    print("\n| |", " | ".join(table), "|\n|---" + "|---" * len(table) + "|")
    totals = ("sentences", "refused", f"refused without {APART}", "two unsupported words")
    for row in ("docs", "docs refused", *totals, *RULES):
        print(f"| {row} |", " | ".join(f"{counts[row]:,}" for counts in table.values()), "|")


if __name__ == "__main__":
    main([Path(folder).resolve() for folder in sys.argv[1:]])
