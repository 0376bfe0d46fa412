"""Document every symbol of some source trees: python benchmarks/sweep.py FOLDER...

Docs are removed and written again from awkward text, in a scratch folder. Each language's own
parser then checks the result; see `code_parsers/`. Each fault is printed, and then a table.
"""

import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from code_parsers.references import Reading, read_all

from docshift.comments.formats.render import render
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.workspace.discovery.generated import is_generated
from docshift.workspace.document import Document
from docshift.workspace.workspace import Workspace
from docshift.writer.docs.outline import Outliner
from docshift.writer.edits import Edit, apply_valid, place
from shift_harness.domains.masking import without_docs

AWKWARD = (
    "Ends */ here, \"\"\" and ''' too \\",
    "Opens /* and // and # and =begin and ?> and <?php",
    "Reads C:\\users\\u002a\\u002f and \\N{x} and \\x",
    "Has <b>&amp; </summary> ]]> --> {@link a} @param x `@a`",
    "Holds \0 \x1b[0m \f \r \x85 \u2028 \u202e \ud7ff \U0001f600 é",
    "Says coding: latin-1 and >>> 1 and +build and go:embed and ${a} #{b}",
    "Goes on" + " and on */" * 30 + ' "',
)
COLUMNS = ("functions", "docs", "missed", "misplaced", "changed files", "unparsed files")


@dataclass
class Case:
    origin: Path
    language: str
    before: Path
    after: Path
    names: dict[str, str]  # of the symbol that each marker was written for


def awkward_edits(document: Document) -> Iterator[Edit]:
    texts = cycle(AWKWARD)
    for number, symbol in enumerate(document.parsed.symbols):
        if not (symbol.broken or symbol.documented):
            convention = document.convention(symbol)
            doc = Outliner(document, symbol, convention).outline()
            doc.summary = f"Mark{number} {next(texts)}"
            for entries in map(doc.section, SECTIONS):
                entries[:] = (replace(each, text=next(texts)) for each in entries)
            text = render(doc, convention, symbol.placement.indent, document.encoding)
            yield place(document.parsed, symbol, text, convention.gap)


def cases(root: Path, scratch: Path) -> Iterator[Case]:
    workspace = Workspace(root)
    workspace.refresh()
    for number, name in enumerate(workspace.paths):
        try:
            source = read_source(root / name)
        except SourceError as error:
            print(f"refused {root / name}: {error}")
            continue
        if is_generated(source.raw):
            continue
        real = source.parsed
        bare = Parsed(without_docs(real, real.symbols).decode(), real.language)
        edits = list(awkward_edits(Document(workspace, source.path, bare, source.encoding)))
        result, refused = apply_valid(bare, edits)
        for position, reason in refused.items():
            print(f"declined {source.path} {edits[position].symbol.name}: {reason}")
        before, after = (scratch / f"{number}{side}{source.path.suffix}" for side in "ab")
        before.write_bytes(source.encode(bare.text))
        after.write_bytes(source.encode(result.text))
        names = {str(position): symbol.name for position, symbol in enumerate(bare.symbols)}
        yield Case(source.path, real.language.name, before, after, names)


def faults(case: Case, before: Reading, after: Reading) -> Iterator[tuple[str, str]]:
    if before.code != after.code:
        yield "changed files", ""
    written = set(re.findall(rb"Mark(\d+) ", case.after.read_bytes()))
    for each in after.declarations:
        if each.needs_doc and not each.has_doc:
            yield "missed", each.name
        for marker in each.markers:
            written.discard(marker.encode())
            if each.name and not re.search(rf"(^|\W){re.escape(each.name)}$", case.names[marker]):
                yield "misplaced", f"{case.names[marker]} on {each.name}"
    yield from (("misplaced", case.names[marker.decode()]) for marker in written)


def sweep(root: Path) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        found = list(cases(root, Path(scratch)))
        readings = read_all(
            [(f, case.language) for case in found for f in (case.before, case.after)]
        )
        for case in found:
            before, after, tally = (
                readings[case.before],
                readings[case.after],
                counts[case.language],
            )
            if before.code == "ERROR":  # The file is broken, or too new for the parser.
                tally["unparsed files"] += 1
                continue
            tally["functions"] += sum(each.needs_doc for each in after.declarations)
            tally["docs"] += sum(len(each.markers) for each in after.declarations)
            for fault, name in faults(case, before, after):
                tally[fault] += 1
                print(fault, case.origin, name)
    return counts


def main() -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for folder in sys.argv[1:]:
        for language, tally in sweep(Path(folder).resolve()).items():
            totals[language] += tally
    totals["all"] = sum(totals.values(), Counter())
    print("language", *COLUMNS, sep=" | ")
    for language, tally in totals.items():
        print(language, *(f"{tally[name]:,}" for name in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main()
