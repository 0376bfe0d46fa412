import json

import pytest

from support import SMALL_MODEL, make_repo, model_process, records, run_docshift

DOC = '    """Scale a length.\n\n    Args:\n        size: How long it is.\n    """\n    go()\n'
RENAMED, ADDED = f"def scale(length):\n{DOC}", f"def scale(size, factor):\n{DOC}"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return make_repo(tmp_path / "repo", {"a,b.py": RENAMED + "def bare():\n    go()\n"})


def test_findings_are_printed_in_each_form_with_the_coverage(root):
    plain = run_docshift("check", cwd=root)
    message = "scale: the doc's `size` is now `length`"
    assert (plain.returncode, plain.stdout) == (1, f"a,b.py:1: param-renamed {message}\n")
    assert "Coverage is 50.0% (1 of 2" in plain.stderr
    (found,) = records(run_docshift("check", "a,b.py", "README", "--json", cwd=root).stdout)
    expected = {"path": "a,b.py", "line": 1, "code": "param-renamed", "message": message}
    assert found.items() >= expected.items()
    annotated = run_docshift("check", cwd=root, GITHUB_ACTIONS="true").stdout
    assert annotated == f"::error file=a%2Cb.py,line=1,title=param-renamed::{message}\n"


def test_missing_docs_and_coverage_count_only_when_asked_for(root):
    (root / "docshift.toml").write_text('ignore = ["param-renamed"]')
    assert run_docshift("check", root).returncode == 0
    assert run_docshift("check", root, "--min-coverage", 51).returncode == 1
    assert "doc-missing bare" in run_docshift("check", root, "--missing").stdout


def test_a_fix_without_prose_needs_no_model_and_keeps_the_files_form(root, own_cache):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    (root / "a,b.py").write_bytes(saved(RENAMED))
    result = run_docshift("check", "--fix", root, DOCSHIFT_MODEL="nobody/nothing")
    assert (result.returncode, model_process()) == (0, None), result.stderr
    assert (root / "a,b.py").read_bytes() == saved(RENAMED.replace("size:", "length:"))


def test_a_real_model_describes_a_new_parameter(root):
    (root / "a,b.py").write_text(ADDED)
    assert run_docshift("check", "--fix", root, "--model", SMALL_MODEL).returncode == 0
    lines = (root / "a,b.py").read_text().splitlines(keepends=True)
    assert lines.pop(5).startswith("        factor: ")
    assert "".join(lines) == ADDED


def test_a_baseline_hides_old_findings_wherever_they_move_and_no_new_one(root):
    (root / "other.py").write_text(ADDED)
    assert run_docshift("check", "--baseline", root).returncode == 0
    assert run_docshift("check", "--baseline", root / "other.py").returncode == 0
    assert json.loads((root / "docshift-baseline.json").read_text()) == {
        "version": 1,
        "findings": {
            "a,b.py": ["scale param-renamed length"],
            "other.py": ["scale param-missing factor"],
        },
    }
    (root / "other.py").write_text("\n\n" + ADDED.replace("factor", "factor, unit"))
    (found,) = records(run_docshift("check", root, "--json").stdout)
    assert "`unit`" in found["message"]
    (root / "docshift-baseline.json").write_text("<<<<<<< HEAD")
    broken = run_docshift("check", root)
    assert (broken.returncode, "not a baseline" in broken.stderr) == (2, True)
