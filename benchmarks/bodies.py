"""Empty functions in copies of real packages, implement them, and run each package's own tests.

python benchmarks/bodies.py CHECKOUT... [--samples 10] [--log FILE]

This runs code that a model wrote, so use a machine that you can throw away.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docshift.syntax.source import read_source
from docshift.workspace.discovery.scan import is_test_path, scan

_TEST_SECONDS = 60
_LONGEST_BODY = 12  # lines


def passes(root: Path) -> bool:
    command = [
        sys.executable,
        "-B",
        "-m",
        "pytest",
        "-xq",
        "-o",
        "addopts=",
        "-p",
        "no:cacheprovider",
    ]
    paths = f"{root}{os.pathsep}{root / 'src'}"
    environment = {**os.environ, "PYTHONPATH": paths, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    try:
        done = subprocess.run(
            command, cwd=root, env=environment, capture_output=True, timeout=_TEST_SECONDS
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


def stubs(root: Path) -> Iterator[tuple[Path, int, bytes]]:
    """Give each short, documented, public function's file and line, and the emptied file."""
    for path in sorted(p for p in scan(root) if p.endswith(".py") and not is_test_path(p)):
        parsed = read_source(root / path).parsed
        for symbol in parsed.symbols:
            doc = symbol.doc
            if doc and symbol.kind in ("function", "method") and not symbol.private:
                lines = parsed.data[doc.end : symbol.end].strip().splitlines()
                stub = f"\n{doc.indent}raise NotImplementedError".encode()
                if 0 < len(lines) <= _LONGEST_BODY:
                    emptied = parsed.data[: doc.end] + stub + parsed.data[symbol.end :]
                    yield root / path, symbol.line, emptied


def trials(root: Path, count: int, seed: int) -> Iterator[dict[str, Any]]:
    if not passes(root):
        sys.exit(f"{root.name}: its tests fail as it is")
    pool = list(stubs(root))
    random.Random(seed).shuffle(pool)
    docshift = Path(sys.executable).with_name("docshift")
    for path, line, emptied in pool:
        original = path.read_bytes()
        path.write_bytes(emptied)
        if not passes(root):  # Otherwise the tests could not tell a right body from a wrong one.
            command = [str(docshift), "implement", f"{path}:{line}"]
            done = subprocess.run(command, capture_output=True, text=True)
            outcome = "declined" if done.returncode else "passed" if passes(root) else "failed"
            parsed = read_source(path).parsed
            symbol = parsed.symbol_at(line - 1)
            code = parsed.code(symbol) if symbol else ""
            yield {"outcome": outcome, "code": code, "message": done.stderr}
            count -= 1
        path.write_bytes(original)
        if not count:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=10, help="for each checkout")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, default=Path(os.devnull))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, options.log.open("w", buffering=1) as log:
        for checkout in options.checkouts:
            root = Path(shutil.copytree(checkout, Path(scratch, checkout.resolve().name)))
            outcomes: Counter[str] = Counter()
            for row in trials(root, options.samples, options.seed):
                outcomes[row["outcome"]] += 1
                log.write(json.dumps(row) + "\n")
            print(root.name, dict(outcomes), flush=True)


if __name__ == "__main__":
    main()
