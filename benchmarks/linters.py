"""Write some of a checkout's docs again, in a copy, and print what its own doc linter newly finds.

python benchmarks/linters.py CHECKOUT FOLDER 'LINTER COMMAND' [--samples 20]
"""

import argparse
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from docshift.syntax.source import read_source
from shift_harness.corpus.mine import mine
from shift_harness.domains.masking import position_in, without_docs


def findings(command: str, root: Path) -> Counter[str]:
    """Count the linter's lines, without the numbers that move when a doc does."""
    done = subprocess.run(shlex.split(command), cwd=root, capture_output=True, text=True)
    return Counter(re.sub(r"\b\d+\b", "N", done.stdout + done.stderr).splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder")
    parser.add_argument("command")
    parser.add_argument("--samples", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(options.checkout, Path(scratch, "copy"), True)).resolve()
        before, targets = findings(options.command, root), []
        records = list(mine(root, "", "", root / options.folder))
        sample = random.Random(0).sample(records, min(options.samples, len(records)))
        for path in {record.path for record in sample}:
            parsed = read_source(root / path).parsed
            numbers = [position_in(parsed, record) for record in sample if record.path == path]
            (root / path).write_bytes(without_docs(parsed, [parsed.symbols[n] for n in numbers]))
            symbols = read_source(root / path).parsed.symbols
            targets += [f"{path}:{symbols[number].line}" for number in numbers]
        subprocess.run([Path(sys.executable).with_name("docshift"), "write", *targets], cwd=root)
        new = findings(options.command, root) - before
        print(*new.elements(), f"{new.total()} new lines after {len(sample)} docs", sep="\n")


if __name__ == "__main__":
    main()
