"""The main job, with the default model, on code from the standard library."""

import ast
import inspect
import shlex

from support import make_tree, run_docshift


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
