"""What a repository cannot make Docshift do, and what never leaves the machine."""

import os

import pytest

from docshift.engine import Engine
from docshift.errors import SettingsError
from docshift.models.choice import ModelChoice
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from mock_endpoint import endpoint
from support import (
    FakeModel,
    document,
    documented_module,
    git,
    make_repo,
    make_tree,
    open_workspace,
    run_docshift,
    run_harness,
)

BARE = "def open_secret(secret):\n    return secret.open()\n"


def test_a_file_ignored_since_it_was_indexed_is_not_sent(tmp_path, own_cache):
    files = {"keys/vault.py": documented_module("secret", 3), "new.py": BARE}
    ours, sibling = (
        make_repo(
            tmp_path / name, files | {"a.py": documented_module(name, 1)}, f"git@h.test:o/{name}"
        )
        for name in ("ours", "sibling")
    )
    open_workspace(sibling)
    workspace, source = open_workspace(ours), read_source(ours / "new.py")
    (ours / ".gitignore").write_text("vault.py\n")
    git(sibling, "config", "core.excludesFile", make_tree(tmp_path, {"rules": "keys/\n"}) / "rules")
    model = FakeModel()
    engine = Engine(ModelChoice("m", "endpoint", endpoint="http://h.test"), model)
    engine.docs(Document(workspace, source.path, source.parsed)).draft(source.parsed.symbols[0])
    assert "open_sibling_0" in model.prompts[0] and "open_ours_0" in model.prompts[0]
    assert "vault" not in "".join(model.prompts)


def test_a_local_endpoint_is_not_reached_through_a_proxy(tmp_path):
    root = make_repo(tmp_path, {"new.py": BARE})
    with endpoint() as (options, direct), endpoint() as (proxy, proxied):
        variables = {"http_proxy": proxy[1].removesuffix("/v1"), "no_proxy": "", "NO_PROXY": ""}
        assert run_docshift("write", root, *options, **variables).returncode == 0
    assert direct and not proxied


def test_no_key_reaches_the_output_the_cache_or_a_run(tmp_path, own_cache):
    root = make_repo(tmp_path / "repo", {"a.py": documented_module("box", 20), "new.py": BARE})
    with endpoint() as (options, _):
        options[1] = options[1].replace("//", "//user:hunter2@")
        sizes = "--granularity repo --threshold 6 --samples 1 --task summarize --method icl-domain"
        harness = ["eval", *sizes.split(), "--corpus", root, "--out", tmp_path / "run", *options]
        results = [
            run_docshift("write", root, *options, DOCSHIFT_API_KEY="hunter2"),
            run_docshift("status", root, *options, DOCSHIFT_API_KEY="hunter2"),
            run_harness(*harness, DOCSHIFT_API_KEY="hunter2"),
        ]
    assert [each.returncode for each in results] == [0, 0, 0], results
    assert not any("hunter2" in each.stdout + each.stderr for each in results)
    files = (file for top in (tmp_path, own_cache) for file in top.rglob("*") if file.is_file())
    assert not [file for file in files if b"hunter2" in file.read_bytes()]


def test_a_repositorys_files_run_nothing_and_write_nowhere(tmp_path):
    trap = f"#!/bin/sh\ntouch {tmp_path / 'ran'}\n"
    python = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    files = dict.fromkeys(["sitecustomize.py", "docshift/__init__.py", "setup.py"], python)
    settings = f'model = "."\nendpoint = "http://h.test"\ncache_dir = "{tmp_path / "cache"}"\n'
    files |= {
        "git": trap,
        "new.py": BARE,
        "docshift.toml": settings,
        ".gitattributes": "* filter=x",
    }
    root = make_repo(tmp_path / "repo", files | {"adapter_config.json": "{}"})
    (root / "git").chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "filter.x.clean", "diff.external", "pager.remote"):
        git(root, "config", key, str(root / "git"))
    (root / "docshift-baseline.json").symlink_to(tmp_path / "outside")
    with endpoint() as (options, _):
        for command in (["write", ".", "--changed", "HEAD", *options], ["check", "--baseline"]):
            done = run_docshift(*command, cwd=root, PATH=f".:{os.environ['PATH']}")
            assert done.returncode == 0, done.stderr
    assert os.listdir(tmp_path) == ["repo"]


def test_links_out_loops_and_pipes_are_not_followed(tmp_path):
    outside = make_tree(
        tmp_path / "outside",
        {"a.py": documented_module("box", 2), "c.toml": "line-length = 41", "rules": "*.py"},
    )
    root = make_repo(tmp_path / "repo", {"new.py": BARE})
    links = {"out": outside, "a.py": outside / "a.py", "up": root, "loop.py": "loop.py"}
    links |= {
        "ruff.toml": outside / "c.toml",
        ".gitignore": outside / "rules",
        "tox.ini": "tox.ini",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "package.json")
    os.mkfifo(root / "pipe.py")
    assert open_workspace(root).paths == ["new.py"]
    summary = "Open the given secret and return the result of it."
    assert summary in document(root, "new.py", "open_secret", FakeModel(summary))
    (root / "docshift.toml").symlink_to(outside / "c.toml")
    with pytest.raises(SettingsError, match="link out of the workspace"):
        open_workspace(root)
