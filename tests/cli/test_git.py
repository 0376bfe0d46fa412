"""`--changed`, the baseline and annotations, in the checkouts that people and CI have."""

import json
import shutil
from pathlib import Path

import pytest

from docshift.lint.baseline import FILE, accepted
from docshift.workspace.discovery.git import git as read_git
from in_process import chosen, run
from support import git, make_repo, make_tree, records


def bare(*names):
    return "".join(f"def {name}(n):\n    return n * {len(name)}\n\n\n" for name in names)


def stale(name):
    doc = '    """Go.\n\n    Args:\n        n: One.\n        old: Gone.\n    """\n'
    return f"def {name}(n):\n{doc}    print('{name}' * n)\n" + bare(*(name + c for c in "abcd"))


def commit(root, files=None):
    git(make_tree(root, files or {}), "add", "-A")
    git(root, "commit", "-m", "Change")


@pytest.fixture
def root(tmp_path, monkeypatch, model):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    files = {"a/one.py": bare("one", "two"), "b/pay.py": stale("pay"), "c/tax.py": stale("tax")}
    monkeypatch.chdir(root := make_repo(tmp_path / "repo", files, "git@example.com:acme/shop.git"))
    git(root, "branch", "-M", "main")
    git(root, "checkout", "-b", "work")
    git(root, "config", "uploadpack.allowFilter", "true")
    return root


@pytest.fixture
def clone(root, monkeypatch):
    def clone(*options):
        git(root.parent, "clone", *options, root.as_uri(), "clone")
        monkeypatch.chdir(root.parent / "clone")
        return root.parent / "clone"

    return clone


def move_main_on(root):
    git(root, "checkout", "main")
    commit(root, {"a/one.py": bare("one")})
    git(root, "checkout", "work")


@pytest.mark.parametrize("ref", ["main", "main...HEAD", "main...", "main..work"])
def test_changed_compares_with_where_the_branch_left(root, ref):
    commit(root, {"new.py": bare("three")})
    move_main_on(root)
    assert chosen(".", "--changed", ref) == ["three"]


def test_changed_leaves_out_what_a_merge_is_bringing_in(root):
    git(root, "checkout", "main")
    commit(root, {"theirs.py": bare("theirs")})
    git(root, "checkout", "work")
    commit(root, {"ours.py": bare("ours")})
    git(root, "merge", "--no-commit", "main")
    assert chosen(".", "--changed", "main") == ["ours"]


@pytest.mark.parametrize("state", ["on disk", "staged", "committed"])
@pytest.mark.parametrize("added", [[], ["three", "four", "five"]])
def test_changed_follows_a_move_but_not_a_copy(root, state, added):
    (root / "a/one.py").unlink()
    make_tree(root, {"d/moved.py": bare("one", "two", *added), "e/copy.py": bare("paya")})
    if state != "on disk":
        git(root, "add", "-A")
    if state == "committed":
        commit(root)
    assert chosen(".", "--changed", "main") == [*added, "paya"]


def test_changed_takes_a_renamed_class_without_its_methods_and_a_copied_one_whole(root):
    def java(name):
        return f"public class {name} {{\n    public int size() {{ return 1; }}\n}}\n"

    commit(root, {"Box.java": java("Box"), "Bag.java": java("Bag")})
    (root / "Box.java").unlink()
    make_tree(root, {"Crate.java": java("Crate"), "Bag.java": java("Bag") + java("Sack")})
    assert chosen(".", "--changed", "HEAD") == ["Sack", "size", "Crate"]


@pytest.mark.parametrize(
    ("ref", "cause"),
    [("main...main~0", "check out `main~0`"), ("", "empty"), ("--all", "not a git commit")],
)
def test_a_ref_that_cannot_be_compared_is_a_wrong_call(root, ref, cause):
    commit(root, {"new.py": bare("three")})
    result = run("write", ".", f"--changed={ref}")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_shallow_clone_without_the_merge_base_is_told_to_fetch(root, clone):
    commit(root, {"new.py": bare("three")})
    move_main_on(root)
    clone("--depth=1", "--no-single-branch")
    result = run("write", ".", "--changed", "origin/main")
    assert (result.exit_code, "git fetch --unshallow" in result.stderr) == (2, True)


def test_a_blob_that_a_partial_clone_lacks_is_reported_and_not_fetched(root, clone):
    git(root, "mv", "c/tax.py", "c/duty.py")
    commit(root, {"a/one.py": bare("one", "two", "three")})
    partial = clone("--filter=blob:none")
    result = run("write", "--json", ".", "--changed", "origin/main")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("error:") == 1 and "a/one.py: cannot compare" in result.stderr
    git(partial, *result.stderr.split("`")[-2].split()[1:])  # the command that it suggests
    assert chosen(".", "--changed", "origin/main") == ["three"]


def test_a_repository_that_git_refuses_gives_no_wrong_answer(root, monkeypatch):
    run("check", "--baseline")
    shutil.rmtree(root / "c")
    before = (root / FILE).read_bytes()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    status = run("status", "--json")
    assert records(status.stdout)[0]["org"] == "unknown" and "safe.directory" in status.stderr
    for command in (["write", ".", "--changed", "main"], ["check", "--baseline"]):
        result = run(*command)
        assert result.exit_code == 2 and "safe.directory" in result.stderr.splitlines()[-1]
    assert (root / FILE).read_bytes() == before


def listed():
    return list(json.loads(Path(FILE).read_text())["findings"])


def test_the_baseline_follows_staged_and_committed_renames(root):
    run("check", "--baseline")
    git(root, "mv", "b/pay.py", "b/settle.py")
    assert run("check").exit_code == 0
    commit(root)
    git(root, "mv", "b/settle.py", "a/clear.py")
    commit(root, {"a/clear.py": stale("pay") + bare("more")})
    git(root, "mv", "a", "z")
    assert accepted(root, "z/clear.py") == {"pay param-extra old"}
    assert run("check").exit_code == 0
    run("check", "--baseline", "c")
    assert listed() == ["c/tax.py", "z/clear.py"]


def test_the_entry_of_a_deleted_file_hides_nothing_in_a_later_one(root):
    run("check", "--baseline")
    git(root, "rm", "b/pay.py")
    commit(root)
    commit(root, {"d/pay.py": stale("pay")})
    assert run("check").stdout.startswith("d/pay.py:1: param-extra")


def test_without_history_a_file_is_followed_by_name_or_reported(root, clone):
    run("check", "--baseline")
    git(root, "mv", "b", "billing")
    git(root, "mv", "c/tax.py", "c/duty.py")
    commit(root)
    clone("--depth=1")
    result = run("check")
    assert [line.partition(":")[0] for line in result.stdout.splitlines()] == ["c/duty.py"]
    assert "lists c/tax.py, which cannot be found" in result.stderr


def test_a_sparse_checkout_keeps_the_other_files_entries(root):
    run("check", "--baseline")
    commit(root)
    git(root, "sparse-checkout", "set", "b")
    assert run("check", "--baseline").exit_code == 0
    assert listed() == ["b/pay.py", "c/tax.py"]
    commit(root, {"b/more.py": ""})
    git(root, "sparse-checkout", "set", "--no-cone", "/b/")
    assert (run("check", "--baseline").exit_code, (root / FILE).exists()) == (2, False)


def test_following_renames_and_reading_history_run_nothing_of_the_repository(root):
    run("check", "--baseline")
    git(root, "mv", "b/pay.py", "b/settle.py")
    commit(root, {".gitattributes": "* filter=x diff=x", "b/settle.py": stale("pay") + "# a\n"})
    signed = read_git(root, "cat-file", "commit", "HEAD").replace(
        b"\n\n", b"\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n", 1
    )
    (signed_file := root.parent / "signed").write_bytes(signed)
    new_head = read_git(root, "hash-object", "-w", "-t", "commit", str(signed_file))
    git(root, "update-ref", "HEAD", new_head.decode().strip())
    git(root, "mv", "c/tax.py", "c/duty.py")
    git(make_tree(root, {"c/duty.py": stale("tax") + "# b\n"}), "add", "c")
    (trap := root.parent / "trap").write_text(f"#!/bin/sh\ntouch {root}/ran\n")
    trap.chmod(0o755)
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "gpg.program"):
        git(root, "config", key, str(trap))
    git(root, "config", "log.showSignature", "true")
    assert run("check").exit_code == 0
    assert chosen(".", "--changed", "main") == []
    assert read_git(root, "log", "--follow", "--format=%H", "--", "b/settle.py").count(b"\n") == 2
    assert not (root / "ran").exists()


@pytest.mark.parametrize("with_git", [True, False])
def test_annotations_have_paths_from_the_repositorys_root(root, monkeypatch, with_git):
    if not with_git:
        shutil.rmtree(root / ".git")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(root.parent if with_git else root))
    monkeypatch.chdir(root / "b")
    for target in (".", "./pay.py", str(root / "b/pay.py")):
        assert run("check", target).stdout.startswith("::error file=b/pay.py,line=1,")
