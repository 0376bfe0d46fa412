"""The main jobs, with the smallest model that the guide recommends."""

# ruff: noqa: E501

import ast
import inspect
import runpy
import shlex

import pytest

from docshift.models.choice import LIGHT_MODEL
from support import make_tree, records, run_docshift


@pytest.fixture(autouse=True)
def light_model(monkeypatch):
    monkeypatch.setenv("DOCSHIFT_MODEL", LIGHT_MODEL)


def test_write_restores_docs_removed_from_a_real_module(tmp_path):
    source = inspect.getsource(shlex)
    for function in (shlex.quote, shlex.join):
        node = ast.parse(inspect.getsource(function)).body[0]
        source = source.replace(f'    """{ast.get_docstring(node, False)}"""\n', "")
    script = (
        "export function circleArea(radius: number): number {\n  return Math.PI * radius ** 2;\n}\n"
    )
    root = make_tree(tmp_path, {"words.py": source, "area.ts": script})
    nodes = [n for n in ast.parse(source).body if getattr(n, "name", "") in ("quote", "join")]
    assert [ast.get_docstring(node) for node in nodes] == [None, None]

    targets = ["area.ts", *(f"words.py:{node.end_lineno}" for node in nodes)]
    result = run_docshift("write", *targets, cwd=root)
    assert result.returncode == 0, result.stderr
    written = {name: (root / name).read_text() for name in ("words.py", "area.ts")}
    functions = {getattr(node, "name", ""): node for node in ast.parse(written["words.py"]).body}
    assert "quot" in ast.get_docstring(functions["quote"]).lower()
    assert "Args:" not in ast.get_docstring(functions["join"])
    assert "area" in written["area.ts"].splitlines()[1]
    assert " * @param radius - " in written["area.ts"]

    assert run_docshift("write", *targets, cwd=root).returncode == 0
    assert {name: (root / name).read_text() for name in written} == written


def test_write_in_the_other_languages(tmp_path):
    code = {
        "Area.java": b"public class Area {\n  public double circleArea(double r) { return 3.14 * r * r; }\n}\n",
        "area.go": b"package a\nfunc CircleArea(r float64) float64 { return 3.14 * r * r }\n",
        "area.rb": b"\ndef circle_area(r)\n  3.14 * r * r\nend\n",
        "area.php": b"<?php\nfunction circleArea(float $r): float { return 3.14 * $r * $r; }\n",
        "Area.cs": b"public class Area {\n  public double CircleArea(double r) => 3.14 * r * r;\n}\n",
    }
    targets = [f"{name}:2" for name in code]
    result = run_docshift("write", "--json", *targets, cwd=make_tree(tmp_path, code))
    summaries = {record["path"]: record["summary"] for record in records(result.stdout)}
    assert summaries.keys() == code.keys(), result.stderr
    assert all("area" in summary and "circle" in summary for summary in summaries.values())
    assert summaries["area.go"].startswith("CircleArea ")


def test_implement_writes_a_working_body_and_never_replaces_it(tmp_path):
    stub = (
        'def is_even(number: int) -> bool:\n    """Return True if the number is even."""\n    ...\n'
    )
    path = make_tree(tmp_path, {"parity.py": stub}) / "parity.py"
    assert "+    " in run_docshift("implement", "--diff", f"{path}:1").stdout
    assert path.read_text() == stub
    assert run_docshift("implement", f"{path}:3").returncode == 0
    written = path.read_text()
    assert [runpy.run_path(path)["is_even"](n) for n in (2, 3)] == [True, False]

    again = run_docshift("implement", f"{path}:1")
    assert (again.returncode, path.read_text()) == (1, written)
    assert "not a stub" in again.stderr
