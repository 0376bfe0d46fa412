"""Compare our entries with the reference parsers': python benchmarks/entries.py FOLDER...

Two readings of a doc agree if they have the same parameters in the same order, and both or neither
have a result. A doc counts if either finds an entry in it, and a repeated doc counts once. Each
difference is printed, and then a table. `doc_parsers/references.py` lists what must be installed.
"""

import sys
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from doc_parsers.references import LANGUAGES, Entries, parse_all

from docshift.comments.formats.parse import parse_comment
from docshift.errors import SourceError
from docshift.syntax.languages import BY_NAME
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Comment

COLUMNS = ("docs", "agree", "we find more", "it finds more", "other", "it refuses")


def find_docs(folders: list[Path], language: str) -> list[tuple[str, Comment]]:
    """Give the place and the comment of each distinct doc."""
    docs: dict[str, tuple[str, Comment]] = {}
    paths = (
        p for folder in folders for p in folder.rglob("*") if p.suffix in BY_NAME[language].suffixes
    )
    for path in sorted(filter(Path.is_file, paths)):
        with suppress(SourceError):
            for symbol in read_source(path).parsed.symbols:
                if symbol.doc:
                    docs.setdefault(symbol.doc.text, (f"{path}:{symbol.line}", symbol.doc))
    return list(docs.values())


def plain(entries: Entries) -> Entries:
    """Strip the punctuation that one parser keeps around a name and another does not."""
    names = (name.replace("[]", "").strip(" \\*&$:`") for name in entries.params)
    return Entries([name for name in names if name], entries.returns)


def compare(ours: Entries, theirs: Entries) -> str:
    """Give the column that a doc counts in."""
    if ours == theirs:
        return "agree"
    we, they = (Counter(each.params + ["@return"] * each.returns) for each in (ours, theirs))
    return "we find more" if we > they else "it finds more" if we < they else "other"


def main(folders: list[Path]) -> None:
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for language in sorted(LANGUAGES):
        if not (docs := find_docs(folders, language)):
            continue
        readings = parse_all(language, [comment.text for _, comment in docs])
        for (place, comment), (parser, theirs) in zip(docs, readings, strict=True):
            doc = parse_comment(comment, BY_NAME[language]).doc
            ours = plain(Entries([entry.name for entry in doc.params], bool(doc.returns)))
            if theirs is None:
                table[parser]["it refuses"] += 1
            elif any(ours) or any(plain(theirs)):
                column = compare(ours, plain(theirs))
                table[parser].update(("docs", column))
                if column != "agree":
                    print(f"{place}\t{parser}\t{column}\t{tuple(ours)}\t{tuple(plain(theirs))}")
    print("\n| parser |", " | ".join(COLUMNS), "|\n|---" + "|---" * len(COLUMNS) + "|")
    for parser, counts in sorted(table.items()):
        print(f"| {parser} |", " | ".join(f"{counts[name]:,}" for name in COLUMNS), "|")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
