import gzip
import io
import json
import tarfile
from dataclasses import replace
from itertools import count

import pyarrow
import pyarrow.parquet
import pytest
from made_up import codesearchnet_row, corpus, jsonl

from docshift.syntax.languages import BY_NAME
from docshift.syntax.parse import Parsed
from shift_harness.corpus import packages
from shift_harness.corpus.files import read_records, write_records
from shift_harness.corpus.load import load_corpus
from shift_harness.corpus.record import Record, grouped
from shift_harness.corpus.snippet import split_code
from shift_harness.corpus.trees import rebuilt
from shift_harness.domains.splits import census
from shift_harness.inputs import DataError
from support import make_repo, records, run_harness

RAW = {
    "repo": "acme/tools",
    "path": "src/a.py",
    "func_name": "Box.size",
    "language": "python",
    "code": 'def size(self):\n        """Give the size. In bytes."""\n\n        return self._size',
    "docstring": "Give the size. In bytes.",
    "docstring_tokens": ["Give", "the", "size", "."],
    "partition": "train",
}
READ = Record(
    *("acme", "tools", "src/a.py", "def size(self):\n    return self._size"),
    *("Give the size. In bytes.", "Give the size .", "python", "Box.size"),
    train=True,
)


def test_the_default_corpus_is_large_enough_and_its_training_orgs_are_apart():
    everything = load_corpus(["default"]).records
    counts = {row["granularity"]: row["test_large"] for row in census(everything, 96)}
    assert counts["org"] >= 8 and counts["repo"] >= 15 and counts["folder"] >= 10
    tested = [record for record in everything if not record.train]
    assert not {r.org.lower() for r in tested} & {r.org.lower() for r in everything if r.train}
    repos = grouped(tested, "repo").values()
    assert 3 * sum(each[0].held_out for each in repos) >= len(repos)
    assert sum(len({r.repo for r in org}) > 1 for org in grouped(tested, "org").values()) >= 3
    assert sum(record.language == "javascript" for record in tested) > len(tested) / 3


def test_an_archive_is_checked_and_stays_in_its_folder(own_cache, monkeypatch):
    data, source = io.BytesIO(), b"/** Give the number one. */\nfunction one() { return 1 }\n"
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name in ("package/lib/a.js", "package/lib/../../../escaped.js", "package/dist/b.js"):
            member = tarfile.TarInfo(name)
            member.size = len(source)
            archive.addfile(member, io.BytesIO(source))
    monkeypatch.setattr(packages, "_get", lambda *_: data.getvalue())
    package = packages.Package("npm", "a", "1", "MIT", "acme/a", "lib", "train", "0" * 64)
    with pytest.raises(DataError, match="checksum"):
        packages.load_packages([package], lambda *_: None)
    package = replace(package, sha256=packages.hashlib.sha256(data.getvalue()).hexdigest())
    assert [r.path for r in packages.load_packages([package], lambda *_: None).records] == [
        "lib/a.js"
    ]
    assert not list(own_cache.parent.rglob("escaped.js"))


# The number of functions in each folder. `seen` is also in the training partition.
PARTITIONS = {
    "train": [("seen/old", "lib", 1)],
    "valid": [("acme/tools", "lib", 4), ("acme/parts", "lib", 3), ("solo/one", "lib", 5)],
    "test": [("acme/tools", "lib/deep", 4), ("seen/new", "lib", 8), ("seen/old", "lib", 9)],
}


@pytest.mark.parametrize("urls", [False, True])
@pytest.mark.parametrize(("threshold", "known"), [(8, [1, 2, 1]), (4, [2, 3, 4]), (9, [1, 0, 0])])
def test_table_1_of_codesearchnet(tmp_path, urls, threshold, known):
    numbers = count()
    for partition, folders in PARTITIONS.items():
        rows = [
            codesearchnet_row(next(numbers), repo, folder, partition)
            for repo, folder, size in folders
            for _ in range(size)
        ]
        if urls:
            (tmp_path / f"ruby-{partition}.txt").write_text("\n".join(row["url"] for row in rows))
        else:
            jsonl(tmp_path / f"{partition}.jsonl", rows)
    done = run_harness("corpus", "--corpus", tmp_path, "--threshold", threshold, "--json")
    assert [row["test_large"] for row in records(done.stdout)] == known


def test_codesearchnets_ruby_can_be_rebuilt_as_files(tmp_path):
    rows = [codesearchnet_row(number, "acme/tools") for number in range(15)]
    found = load_corpus([str(jsonl(tmp_path / "test.jsonl", rows))]).records
    files = [Parsed(data.decode(), BY_NAME["ruby"]) for data in rebuilt(found).values()]
    assert sum(s.documented for parsed in files for s in parsed.symbols) == len(rows)


def test_raw_codesearchnet_as_people_save_it(tmp_path):
    line = json.dumps(RAW).encode()
    (tmp_path / "a.JSONL.gz").write_bytes(gzip.compress(line))
    shouted = json.dumps({**{k.upper(): v for k, v in RAW.items()}, "LANGUAGE": "Python"}).encode()
    (tmp_path / "b.jsonl").write_bytes(b"\xef\xbb\xbf" + line + b"\r\n\r\n" + shouted + b"\r\n")
    assert [r for path in sorted(tmp_path.iterdir()) for r in read_records(path)] == [READ] * 3
    assert load_corpus([str(tmp_path)]).records == [READ]


def test_the_hubs_copy_of_codesearchnet(tmp_path):
    names = {
        "repo": "repository_name",
        "path": "func_path_in_repository",
        "code": "func_code_string",
        "docstring": "func_documentation_string",
        "docstring_tokens": "func_documentation_tokens",
        "partition": "split_name",
    }
    dataset, commit = tmp_path / "datasets--code-search-net--code_search_net", "a" * 40
    (folder := dataset / "snapshots" / commit / "python").mkdir(parents=True)
    (dataset / "refs").mkdir()
    (dataset / "refs" / "main").write_text(commit)
    table = pyarrow.Table.from_pylist([{names.get(k, k): value for k, value in RAW.items()}])
    pyarrow.parquet.write_table(table, folder / "part-0.parquet")
    options = ["--corpus", "hub:code-search-net/code_search_net/python", "--export", "out.jsonl"]
    run_harness("corpus", *options, cwd=tmp_path, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert list(read_records(tmp_path / "out.jsonl")) == [READ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([], "a record must be"),
        ({**RAW, "code": None}, "no `code`"),
        ({**RAW, "path": 7}, "`path` must be a str"),
        ({**RAW, "path": "../../x.py"}, "without `..`"),
        ({**RAW, "language": "cobol"}, "`language` must be one of"),
        ({**RAW, "format": 99}, "only format 1"),
    ],
)
def test_a_malformed_record_names_its_file_and_line(tmp_path, row, message):
    with pytest.raises(DataError, match=f"bad.jsonl:2: .*{message}"):
        list(read_records(jsonl(tmp_path / "bad.jsonl", [RAW, row])))


def test_records_are_saved_whole(tmp_path):
    write_records(corpus(), tmp_path / "all.jsonl")
    assert list(read_records(tmp_path / "all.jsonl")) == corpus()


def test_a_checkout_is_mined_under_its_remotes_name(tmp_path):
    source = 'def one():\n    """Give the number one.\n\n    Always.\n    """\n    return 1\n'
    stub = 'def two():\n    """Give the number two."""\n'
    files = {"pkg/a.py": source + stub, "tests/test_a.py": source}
    root = make_repo(tmp_path / "one", files, "git@example.com:acme/tools.git")
    make_repo(tmp_path / "bare", {"requirements.txt": "rich\n"})
    (found,) = load_corpus([str(root)]).records
    assert load_corpus([str(tmp_path)]).records == [found]
    assert (found.domain("folder"), found.code) == ("acme/tools/pkg", "def one():\n    return 1")
    assert (found.summary, found.doc) == ("Give the number one.", "Give the number one.\n\nAlways.")


@pytest.mark.parametrize(
    ("language", "head", "body", "tail"),
    [
        ("python", "@cached\ndef f(a):", "\n    # Why.\n    return a", ""),
        ("javascript", "function (a) {", "\n  return a;", "\n}"),
        ("javascript", "get size() {", "\n  const g = function () {};", "\n}"),
        ("javascript", "size: function () {", "\n  function g() { a() }", "\n}"),
        ("typescript", "export const f = (a: A): B => {", "\n  return a;", "\n};"),
        ("java", "public K(int a) {", "\n  this.a = a;", "\n}"),
        ("c_sharp", "int F()\n{", "\n  return 1;", "\n}"),
        ("php", "public function f($a) {", "\n  return $a;", "\n}"),
        ("go", "func (k K) F() int {", "\n\treturn 1", "\n}"),
        ("ruby", "def f(a)", "\n  a + 1", "\nend"),
    ],
)
def test_a_function_alone_is_split_and_can_be_rebuilt_with_its_doc(language, head, body, tail):
    code = head + body + tail
    parts = split_code(code, language)
    assert (parts.head, parts.body, parts.tail) == (head, body, tail)
    record = Record("o", "r", "file", code, 'Do """it */ now.', "", language)
    (data,) = rebuilt([record]).values()
    parsed = Parsed(data.decode(), BY_NAME[language])
    assert not parsed.root.has_error
    assert sum("now." in symbol.doc.text for symbol in parsed.symbols if symbol.doc) == 1
