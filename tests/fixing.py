"""Helpers for the tests of findings and fixes."""

from docshift.engine import Engine
from docshift.lint.findings import findings
from docshift.lint.fixes.apply import apply_fixes
from docshift.lint.fixes.plan import chosen, find_fixes
from docshift.models.choice import ModelChoice
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from docshift.writer.edits import apply
from support import FakeModel, dedent, open_workspace


def opened(root, name, typed=()):
    source = read_source(root / name)
    return Document(open_workspace(root), source.path, source.parsed, source.encoding, typed)


def codes(root, name):
    return [f"{f.result.code} {f.result.subject}".strip() for f in findings(opened(root, name))]


def possible_fixes(document):
    """Give the first stale symbol, and every way to fix it."""
    found = findings(document)
    failures = [finding.result for finding in found if finding.symbol is found[0].symbol]
    return (found[0].symbol, find_fixes(document, found[0].symbol, failures)) if found else (0, [])


def with_fixes(document, symbol, fixes, model=None):
    if not fixes:
        return document.parsed.text
    writer = Engine(ModelChoice("", "cpu"), model or FakeModel()).docs(document)
    draft = apply_fixes(writer.reviser(symbol), fixes)
    assert not draft.refused
    return apply(document.parsed, [draft.edit]).text


def fixed(root, name, model=None, unsafe=False, typed=()):
    document = opened(root, name, typed)
    symbol, fixes = possible_fixes(document)
    (root / name).write_bytes(with_fixes(document, symbol, chosen(fixes, unsafe), model).encode())
    return (root / name).read_bytes().decode()


def sides(diff):
    """Split a text whose changed lines start with `-` or `+` into its two versions."""
    lines = dedent(diff).splitlines(keepends=True)
    return ["".join(line[1:] or "\n" for line in lines if line[0] != other) for other in "+-"]
