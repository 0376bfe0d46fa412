"""Small corpora in which every doc and every body has a word of its own."""

import json

from shift_harness.corpus.record import Record


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:04}")


def record(number, repo="acme/tools", folder="src", **fields):
    own = word(number)
    code = f"def get_{own}(key{own}):\n    return body{own}(key{own})"
    doc = f"Fetch the doc{own} entry."
    path = f"{folder}/part{number % 3}.py"
    return Record(*repo.split("/"), path, code, doc, doc, "python", f"get_{own}", **fields)


def corpus():
    """Two test repos of one org with 12 samples each, and a training repo."""
    return [
        *(record(number) for number in range(12)),
        *(record(number, "acme/parts") for number in range(100, 112)),
        *(record(number, "other/lib", train=True) for number in range(200, 212)),
    ]


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
