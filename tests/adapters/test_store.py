import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

import tiny_models
from docshift.adapters import store as adapter_store
from docshift.adapters.card import CARD, Card, Verdict, read_card, write_card
from docshift.adapters.selection import closest, doc_digests, has_drifted, purpose_for
from docshift.engine import Engine
from docshift.models.choice import LIGHT_MODEL, ModelChoice
from docshift.models.files import CONFIG, TENSORS
from docshift.models.interface import Slot
from docshift.models.runtimes.lora import write_weights
from docshift.status import status as status_fields
from docshift.syntax.source import read_source
from docshift.workspace.document import Document
from shift_harness.bench.editor import running_editor
from support import documented_module, hide_torch, make_repo, open_workspace, records, run_docshift

BETTER = Verdict(30, 40.0, 44.0, 1, 1)
FILES = {"src/deep/a.py": documented_module("lamp", 50), "other/b.py": "x = 1\n"}
REMOTE = "https://example.com/acme/lamps.git"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_models.qwen(tmp_path_factory.mktemp("qwen"))


@pytest.fixture
def workspace(tmp_path, own_cache, model, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_MODEL", str(model))
    return open_workspace(make_repo(tmp_path / "lamps", FILES, REMOTE))


def weights(rank=2, width=128):
    name, rng = "base_model.model.model.layers.1.self_attn.q_proj", np.random.default_rng(0)
    shapes = {"A": (rank, width), "B": (width, rank)}
    return {f"{name}.lora_{k}.weight": rng.normal(size=s).astype("f") for k, s in shapes.items()}


def store(workspace, model, scope="repo", folder=".", verdict=BETTER, tensors=None, **changes):
    purpose = replace(purpose_for(workspace.domain, scope, folder, model), **changes)
    created = f"2027-01-{len(adapter_store.folders()) + 1:02}"
    with adapter_store.scratch_folder() as scratch:
        write_weights(scratch, tensors or weights(), str(model), 4)
        docs = doc_digests(workspace, purpose)
        write_card(scratch, Card(purpose, str(model), 4, "own", docs, created, 9, verdict))
        return adapter_store.keep(scratch)


def chosen(workspace, model, path="src/deep/a.py", warn=pytest.fail):
    return closest(workspace.domain, workspace.root / path, ModelChoice(str(model), "cpu"), warn)


def test_the_closest_adapter_wins(workspace, model):
    assert chosen(workspace, model) is None
    for scope, folder in (("org", "."), ("repo", "."), ("folder", "src"), ("folder", "src/deep")):
        assert store(workspace, model, scope, folder) == chosen(workspace, model)
    assert chosen(workspace, model, "other/b.py").card.purpose.scope == "repo"


def test_only_an_orgs_adapter_reaches_another_repository_and_only_in_that_org(
    workspace, model, tmp_path
):
    store(workspace, model)
    shared = store(workspace, model, "org")
    for number, (place, expected) in enumerate(
        [("example.com/ACME", shared), ("example.com/rival", None), ("example.org/acme", None)]
    ):
        other = open_workspace(make_repo(tmp_path / str(number), FILES, f"https://{place}/doors"))
        assert chosen(other, model) == expected


@pytest.mark.parametrize(
    "unfit",
    [
        {"verdict": replace(BETTER, after=40.0)},
        {"verdict": replace(BETTER, parroted_after=2)},
        {"revision": "another"},
        {"prompt": 0},
    ],
)
def test_an_adapter_that_lost_or_is_for_another_model_or_prompt_is_not_used(
    workspace, model, unfit
):
    store(workspace, model, **unfit)
    assert chosen(workspace, model) is None


def test_a_new_adapter_replaces_the_old_only_if_it_passed(workspace, model):
    first = store(workspace, model)
    store(workspace, model, verdict=replace(BETTER, after=1.0))
    assert chosen(workspace, model) == first
    last = store(workspace, model)
    assert adapter_store.folders() == [last.folder]


@pytest.mark.parametrize("file", [CARD, CONFIG, TENSORS])
@pytest.mark.parametrize("damage", ["cut", "changed", "gone"])
def test_a_corrupt_adapter_is_reported_and_the_next_is_used(workspace, model, file, damage):
    fallback, broken = store(workspace, model, "org"), store(workspace, model)
    assert chosen(workspace, model) == broken
    data = (broken.folder / file).read_bytes()
    (broken.folder / file).unlink()
    changed = data[:-1] + b"!" if file == TENSORS else data.replace(b"4", b"[]")
    if damage != "gone":
        (broken.folder / file).write_bytes(data[:40] if damage == "cut" else changed)
    warnings = []
    assert chosen(workspace, model, warn=warnings.append) == fallback
    assert [broken.id in warning for warning in warnings] == [True]


def test_the_least_recently_used_are_evicted(workspace, model, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_ADAPTER_MB", "1")
    large = weights(rank=400)
    used, idle = (store(workspace, model, "folder", name, tensors=large) for name in "ab")
    for adapter in (used, idle):
        os.utime(adapter.folder, (0, 0))
    used.touch()
    new = store(workspace, model, tensors=large)
    assert set(adapter_store.folders()) == {used.folder, new.folder}


@given(st.integers(40, 3000), st.sampled_from([0, 0.03, 0.3, 1]))
def test_drift_is_estimated_from_a_sample(count, share):
    def sample(changed):
        docs = (f"{n} {n < changed}" for n in range(count))
        return sorted(map(adapter_store.digest, docs))[:256]

    assert has_drifted(sample(0), sample(int(count * share))) == (share > 0.1)


def test_status_shows_the_adapter_and_when_it_is_stale(workspace, model):
    def status():
        (fields,) = records(run_docshift("status", workspace.root, "--json").stdout)
        return fields["adapter"], fields["stale"]

    adapter = store(workspace, model)
    assert status() == (adapter.id, False)
    (workspace.root / "other/b.py").write_text(documented_module("door", 30))
    assert status() == (adapter.id, True)


@pytest.mark.parametrize(
    ("changes", "choice", "reason"),
    [
        ({"verdict": Verdict(30, 44.0, 40.0, 1, 1)}, {}, "is switched off"),
        ({"scope": "folder", "folder": "other"}, {}, "is only for the folder other"),
        ({}, {"endpoint": "http://h.test"}, "needs a local model"),
        ({}, {"model": "nobody/absent"}, "choose that model"),
        ({"revision": "another"}, {}, "another revision"),
        ({"prompt": 0}, {}, "another release's prompts"),
    ],
)
def test_status_says_why_an_adapter_is_not_in_use(workspace, model, changes, choice, reason):
    adapter = store(workspace, model, **changes)
    engine = Engine(replace(ModelChoice(str(model), "cpu"), **choice))
    fields = status_fields(workspace, workspace.root / "src/deep/a.py", None, engine)
    assert fields["adapter"] is None
    assert fields["unused"].startswith(adapter.id) and reason in fields["unused"]


def test_an_adapter_of_another_model_waits_for_that_model(workspace, model, tmp_path):
    adapter, other = store(workspace, model), tiny_models.qwen(tmp_path / "other", seed=1)

    def shown(folder):
        fields = status_fields(
            workspace, workspace.root, None, Engine(ModelChoice(str(folder), "cpu"))
        )
        return fields["adapter"], fields["unused"]

    assert f"was trained on {model}; choose that model" in shown(other)[1]
    assert shown(model) == (adapter.id, None)


def test_an_export_for_the_light_model_is_refused_before_the_default_is_downloaded(
    workspace, model, tmp_path
):
    source = shutil.copytree((adapter := store(workspace, model)).folder, tmp_path / "given")
    write_card(source, replace(adapter.card, model=LIGHT_MODEL))
    offline = {"DOCSHIFT_MODEL": "", "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    result = run_docshift("adapters", "import", source, workspace.root, **offline)
    assert (result.returncode, f"other weights ({LIGHT_MODEL})" in result.stderr) == (1, True)


def test_a_teammate_imports_an_export_and_removes_it(workspace, model, tmp_path):
    adapter, shared = store(workspace, model), tmp_path / "out" / "lamps"
    assert run_docshift("adapters", "export", adapter.id, shared).returncode == 0
    assert "exists already" in run_docshift("adapters", "export", adapter.id, shared).stderr
    teammate = {"DOCSHIFT_CACHE_DIR": str(tmp_path / "cache")}
    clone = make_repo(tmp_path / "clone", FILES, "git@example.com:acme/lamps.git")
    assert run_docshift("adapters", "import", shared, clone, **teammate).returncode == 0
    (listed,) = records(run_docshift("adapters", "list", "--json", **teammate).stdout)
    (status,) = records(run_docshift("status", clone, "--json", **teammate).stdout)
    assert (status["adapter"], status["stale"], listed["after"]) == (listed["adapter"], False, 44)
    assert run_docshift("adapters", "remove", "..", **teammate).returncode == 2
    run_docshift("adapters", "remove", listed["adapter"], **teammate)
    assert not run_docshift("adapters", "list", **teammate).stdout


def test_an_import_is_refused_unless_it_fits(workspace, model, tmp_path):
    def refusal(adapter, root=workspace.root):
        copy = shutil.copytree(adapter.folder, tmp_path / adapter.id)
        adapter_store.remove(adapter.folder)
        result = run_docshift("adapters", "import", copy, root)
        assert (result.returncode, adapter_store.folders()) == (1, [])
        return result.stderr

    elsewhere = make_repo(tmp_path / "doors", FILES, "https://example.com/acme/doors")
    assert "it is for example.com/acme/lamps" in refusal(store(workspace, model), elsewhere)
    assert "other weights" in refusal(store(workspace, model, revision="another"))
    assert "fits no layer" in refusal(store(workspace, model, "org", tensors=weights(width=64)))


def test_an_imported_config_is_written_anew(workspace, model, tmp_path):
    source = shutil.copytree((adapter := store(workspace, model)).folder, tmp_path / "given")
    config = json.loads((source / CONFIG).read_text())
    (source / CONFIG).write_text(json.dumps(config | {"megatron_core": "their_module"}))
    write_card(source, adapter.card)
    assert run_docshift("adapters", "import", source, workspace.root).returncode == 0
    assert [json.loads((each / CONFIG).read_text()) for each in adapter_store.folders()] == [config]


def unverified_answer(workspace, model):
    """Give what the writer's model says. Random weights rarely make a usable sentence."""
    source = read_source(workspace.root / "new.py")
    document = Document(workspace, source.path, source.parsed)
    writer = Engine(ModelChoice(str(model), "cpu")).docs(document)
    return writer.generator.model.fill(source.parsed.text, [Slot("Doc:", 8)], writer.check)


def test_without_torch_an_adapter_is_shared_used_and_removed(
    workspace, model, tmp_path, monkeypatch
):
    def succeed(*arguments):
        done = run_docshift(*arguments, cwd=workspace.root)
        assert done.returncode == 0, done.stderr
        return done.stdout

    adapter = store(workspace, model)
    hide_torch(tmp_path / "site", monkeypatch)
    succeed("adapters", "export", adapter.id, tmp_path / "export")
    succeed("adapters", "remove", adapter.id)
    assert not succeed("adapters", "list")
    succeed("adapters", "import", tmp_path / "export")
    assert adapter.id in succeed("adapters", "list")
    (cached,) = records(succeed("adapt", "--json"))
    assert (cached["adapter"], cached["trained"]) == (adapter.id, False)

    (workspace.root / "new.py").write_text("def open_lamp(lamp):\n    return lamp.open()\n")
    done = run_docshift("write", "--diff", "new.py", cwd=workspace.root)
    assert '"""' in done.stdout or "the model wrote no usable summary" in done.stderr
    # This process has torch, and must look for the model process of an install that has none.
    monkeypatch.setattr("docshift.models.process.address.has_torch", lambda: False)
    adapted = unverified_answer(workspace, model)
    succeed("adapters", "remove", adapter.id)
    assert adapted != unverified_answer(workspace, model)


@pytest.mark.parametrize("cache", ["empty", "stale", "current"])
def test_without_torch_training_is_refused_in_one_line(
    workspace, model, tmp_path, monkeypatch, cache
):
    if cache == "empty":  # The refusal comes before the model is looked for.
        monkeypatch.setenv("DOCSHIFT_MODEL", str(tmp_path / "absent"))
    else:
        store(workspace, model)
    if cache == "stale":
        (workspace.root / "other/b.py").write_text(documented_module("door", 30))
    hide_torch(tmp_path / "site", monkeypatch)
    done = run_docshift("adapt", workspace.root, *["--force"] * (cache == "current"))
    (line,) = done.stderr.splitlines()
    assert done.returncode and "`torch` extra" in line


async def test_without_torch_the_editor_says_what_training_needs(workspace, tmp_path, monkeypatch):
    hide_torch(tmp_path / "site", monkeypatch)
    async with running_editor() as editor:
        params = types.ExecuteCommandParams(
            "docshift.trainAdapter", [{"uri": workspace.root.as_uri()}]
        )
        await editor.workspace_execute_command_async(params)
    (message,) = editor.messages
    assert "`torch` extra" in message


def test_a_card_of_format_1_opens(tmp_path):
    (tmp_path / CONFIG).write_text('{"r": 8}')
    (tmp_path / TENSORS).write_bytes(b"tensors")
    (tmp_path / CARD).write_text(
        """{"format": 1, "purpose": {"scope": "repo", "owner": "example.com/acme/lamps",
        "folder": ".", "revision": "r", "prompt": 1}, "model": "m", "alpha": 16, "source": "own",
        "docs": ["00"], "created": "2027-01-02", "steps": 60, "verdict": {"held_out": 30,
        "before": 40.0, "after": 44.0, "parroted_before": 1, "parroted_after": 1},
        "checksum": "e482df56a5f5f3a52950e71d"}"""
    )
    assert read_card(tmp_path).verdict == BETTER
