"""Remove a sample of docs from copies of real packages, write them again, and compare.

python benchmarks/quality.py PACKAGE... [--samples 25] [--log FILE]
"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sacrebleu import sentence_bleu

from docshift.comments.doc import Doc
from docshift.comments.read import read_doc
from docshift.config import SECTIONS
from docshift.errors import SourceError
from docshift.models.choice import choose_model
from docshift.syntax.parse import Parsed
from docshift.syntax.source import read_source
from docshift.syntax.symbols import Symbol
from docshift.workspace.scan import is_test_path, scan
from docshift.workspace.survey import is_good_example
from docshift.workspace.workspace import Workspace
from docshift.writer.document import Document
from docshift.writer.pipeline import Writer


def without_docs(parsed: Parsed, symbols: list[Symbol]) -> bytes:
    data = parsed.data
    docs = [(symbol.doc, symbol) for symbol in symbols if symbol.doc]
    for doc, symbol in sorted(docs, key=lambda pair: -pair[0].start):
        only_statement = doc.end == symbol.end
        rest = b"pass" + data[doc.end :] if only_statement else data[doc.end :].lstrip()
        data = data[: doc.start] + rest
    return data


def remove_sample(root: Path, count: int, seed: int) -> list[tuple[str, int, Doc]]:
    """Remove some docs. Give each one's file, its symbol's position there, and what it said."""
    pool = []
    for path in sorted(path for path in scan(root) if not is_test_path(path)):
        parsed = read_source(root / path).parsed
        for number, symbol in enumerate(parsed.symbols):
            if is_good_example(doc := read_doc(symbol, parsed.language)[0]):
                pool.append((path, number, doc))
    sample = random.Random(seed).sample(pool, min(count, len(pool)))
    by_file = defaultdict(list)
    for path, number, _ in sample:
        by_file[path].append(number)
    for path, numbers in by_file.items():
        parsed = read_source(root / path).parsed
        (root / path).write_bytes(without_docs(parsed, [parsed.symbols[n] for n in numbers]))
    return sample


def bleu(text: str, reference: str) -> float:
    return sentence_bleu(text, [reference], smooth_method="add-k", lowercase=True).score


def rewrite(root: Path, writer: Writer, count: int, seed: int) -> Iterator[dict[str, Any]]:
    sample = remove_sample(root, count, seed)
    workspace = Workspace(root)
    workspace.refresh()
    for path, number, real in sample:
        parsed = read_source(root / path).parsed
        symbol = parsed.symbols[number]
        try:
            draft = writer.draft(Document(workspace, root / path, parsed), symbol)
        except SourceError:
            yield {"path": path, "real": real.summary, "bleu": 0, "declined": True}
            continue
        ours = draft.doc or Doc()
        score = bleu(ours.summary, real.summary)
        yield {
            "path": path,
            "symbol": symbol.qualified_name,
            "real": real.summary,
            "doc": draft.edit.content,
            "examples": [(e.qualified_name, e.doc.summary) for e in draft.examples],
            "bleu": score,
            "parroted": score < 60 and any(e.doc.summary == ours.summary for e in draft.examples),
            "sections": all(bool(ours.section(n)) == bool(real.section(n)) for n in SECTIONS),
            "seconds": draft.seconds,
        }


def report(name: str, rows: list[dict[str, Any]]) -> None:
    def share(key: str) -> str:
        return f"{statistics.mean(bool(row.get(key)) for row in rows):.0%}"

    seconds = statistics.median(row["seconds"] for row in rows if "seconds" in row)
    print(
        f"{name:12} n={len(rows):<4} BLEU {statistics.mean(row['bleu'] for row in rows):4.1f}"
        f"  parroted {share('parroted')}  same sections {share('sections')}"
        f"  declined {share('declined')}  median {seconds:.1f} s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=25, help="for each package")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, default=Path(os.devnull))
    options = parser.parse_args()
    writer, everything = Writer(choose_model()), []
    with tempfile.TemporaryDirectory() as scratch, options.log.open("w") as log:
        for package in options.packages:
            root = Path(shutil.copytree(package, Path(scratch, package.resolve().name))).resolve()
            rows = list(rewrite(root, writer, options.samples, options.seed))
            log.writelines(json.dumps(row) + "\n" for row in rows)
            log.flush()
            report(root.name, rows)
            everything += rows
    report("all", everything)


if __name__ == "__main__":
    main()
