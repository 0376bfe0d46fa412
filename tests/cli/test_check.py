import json
import subprocess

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
    message = "scale: the doc has `size`, which is not a parameter, and lacks `length`"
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
    result = run_docshift("check", "--fix", "--unsafe-fixes", root, DOCSHIFT_MODEL="nobody/nothing")
    assert (result.returncode, model_process()) == (0, None), result.stderr
    assert (root / "a,b.py").read_bytes() == saved(RENAMED.replace("size:", "length:"))


def test_a_guess_is_made_only_when_asked_for_and_a_diff_previews_either(root):
    before = (root / "a,b.py").read_text()
    safe = run_docshift("check", "--fix", cwd=root)
    assert (safe.returncode, "0 fixes made, 1 more with --unsafe-fixes" in safe.stderr) == (1, True)
    assert run_docshift("check", "--diff", cwd=root).stdout == ""
    preview = run_docshift("check", "--diff", "--unsafe-fixes", cwd=root)
    assert (preview.returncode, (root / "a,b.py").read_text()) == (1, before)
    subprocess.run(["git", "apply"], cwd=root, input=preview.stdout, text=True, check=True)
    assert (root / "a,b.py").read_text() == before.replace("size:", "length:")
    assert run_docshift("check", "--unsafe-fixes", cwd=root).returncode == 2


def test_fixes_that_need_no_model_are_made_while_it_is_out_of_reach(root):
    misspelt = f"def scale(Size, factor):\n{DOC}"
    for name in ("a,b.py", "c.py"):
        (root / name).write_text(misspelt)
    result = run_docshift("check", "--fix", "--model", root / "absent", cwd=root)
    assert (result.returncode, result.stderr.count("error:")) == (1, 1), result.stderr
    assert result.stdout.count("param-missing") == 2
    assert (root / "c.py").read_text() == misspelt.replace("size:", "Size:")


def test_hundreds_of_renames_are_fixed_and_more_than_the_limit_are_refused(tmp_path):
    def source(count, prefix):
        entries = "".join(f"        old{n}: Number {n}.\n" for n in range(count))
        names = ", ".join(f"{prefix}{n}" for n in range(count))
        return f'def f({names}):\n    """Go.\n\n    Args:\n{entries}    """\n    go({names})\n'

    root = make_repo(tmp_path, {"a.py": source(900, "old")})
    (root / "a.py").write_text(source(900, "new"))
    (root / "b.py").write_text(source(1001, "new"))
    result = run_docshift("check", "--fix", cwd=root)
    assert (root / "a.py").read_text() == source(900, "new").replace("old", "new")
    assert "b.py: line 1: a doc passes the limit of 1,000 entries" in result.stderr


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
