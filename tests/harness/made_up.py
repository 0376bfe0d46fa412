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


def codesearchnet_row(number, repo, folder="lib", partition="test"):
    """A Ruby method as CodeSearchNet stores it: only its first line has lost its indentation."""
    own = word(number)
    codes = (
        f"def get_{own}(key)\n      body{own}(key)\n    end",
        f"def self.get_{own} key, strict: true\n\n\t\tbody{own} key if strict\n\tend",
        f"def {own}?\r\n      body{own}.any? do |each|\r\n        each\r\n      end\r\n    end",
        f"def {own}=(key)\n      body{own}(key)\n    rescue KeyError\n      nil\n    end",
        f"def get_{own}(key)\n      body{own}(<<-TEXT)\n#{{key}} é\n      TEXT\n    end",
    )
    code, path = codes[number % len(codes)], f"{folder}/part{number % 3}.rb"
    return {
        "repo": repo,
        "path": path,
        "func_name": f"Store.Table.get_{own}",
        "original_string": code,
        "language": "ruby",
        "code": code,
        "code_tokens": code.split(),
        "docstring": f"Fetch the doc{own} entry.\n\n @param key [String] which one",
        "docstring_tokens": ["Fetch", "the", f"doc{own}", "entry", "."],
        "sha": "a" * 40,
        "url": f"https://github.com/{repo}/blob/{'a' * 40}/{path}#L{number + 1}-L{number + 3}",
        "partition": partition,
    }


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
