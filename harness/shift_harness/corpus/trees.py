"""A corpus's repository as files, for the product to open."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from docshift.comments.formats.escapes import escape_docstring
from docshift.syntax.languages import BY_NAME, language_of
from docshift.syntax.limits import MAX_BYTES
from docshift.workspace.conventions.linters import SETTINGS_FILES
from docshift.workspace.discovery.scan import scan
from shift_harness.corpus.record import Corpus, Record
from shift_harness.corpus.snippet import in_file, split_code

Files = dict[str, bytes]
_LINE_PREFIXES = {"ruby": "# ", "go": "// ", "c_sharp": "/// "}


def tree_of(corpus: Corpus, repo: str) -> Files:
    return copied(corpus.roots[repo]) if repo in corpus.roots else rebuilt(corpus.repos[repo])


def copied(root: Path) -> Files:
    """Read a checkout's source files, and the settings that shape its docs."""
    paths = set(scan(root))
    folders = {folder for path in paths for folder in PurePosixPath(path).parents}
    names = (*SETTINGS_FILES, "docshift.toml", "tsdoc.json")
    paths |= {str(folder / name) for folder in folders for name in names}
    files = {path: root / path for path in sorted(paths) if not (root / path).is_symlink()}
    return {
        path: file.read_bytes()
        for path, file in files.items()
        if file.is_file() and file.stat().st_size <= MAX_BYTES
    }


def rebuilt(records: Iterable[Record]) -> Files:
    """Make files of records whose own files are not at hand, each function under its doc."""
    texts = defaultdict(list)
    for record in records:
        texts[file_of(record)].append(_documented(record))
    return {path: "\n".join(each).encode() for path, each in texts.items()}


def file_of(record: Record) -> str:
    """Give a record's path, with its language's suffix if it lacks one."""
    language = BY_NAME[record.language]
    found = language_of(PurePosixPath(record.path))
    return (
        record.path if found and found.name == language.name else record.path + language.suffixes[0]
    )


def _documented(record: Record) -> str:
    code, comment, parts = record.code, "", split_code(record.code, record.language)
    if record.language != "python":
        prefix = _LINE_PREFIXES.get(record.language, " * ")
        lines = (re.sub(r"^\s*(//+|#+|\*+) ?", "", line) for line in record.doc.split("\n"))
        comment = "".join(f"{prefix}{line}".rstrip() + "\n" for line in lines)
        if record.language not in _LINE_PREFIXES:
            comment = f"/**\n{comment.replace('*/', '* /')} */\n"
    elif parts and (indent := re.match(r"\n[ \t]+", parts.body)):
        first, _, rest = escape_docstring(record.doc.strip(), "utf-8").partition("\n")
        rest = textwrap.indent(textwrap.dedent(rest), indent[0][1:])
        text = f"{first}\n{rest}{indent[0]}" if rest else first
        code = f'{parts.head}{indent[0]}"""{text}"""{parts.body}{parts.tail}'
    found = in_file(code, record.language, record.name, comment)
    return found[0].text if found else ""
