"""What release 0.3.0 stored: a cached adapter, its export, and a checkpoint after 3 of 12 steps.

That release wrote the files in `release_0_3/` for the repository and the model below. The model's
revision was fixed as "tiny", because its random weights may differ between versions of torch.
"""

import shutil
from pathlib import Path

import pytest

import tiny_models
from docshift.adapters import selection, store
from docshift.adapters.card import CARD, Verdict
from docshift.adapters.sharing import export_adapter, import_adapter
from docshift.adapters.training import adapt
from docshift.adapters.training.checkpoint import load_checkpoint
from docshift.adapters.training.loop import Loop
from docshift.models.choice import ModelChoice
from support import documented_module, make_repo, open_workspace

STORED = Path(__file__).with_name("release_0_3")
ADAPTER_ID = "ec786a-04cb1613"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_models.qwen(tmp_path_factory.mktemp("qwen"), width=32)


@pytest.fixture
def workspace(tmp_path, own_cache, monkeypatch):
    monkeypatch.setattr(selection, "revision", lambda _: "tiny")
    files = {"lamps.py": documented_module("lamp", 44)}
    return open_workspace(make_repo(tmp_path / "lamps", files, "https://example.com/acme/lamps"))


def test_a_cached_adapter_is_chosen_current_and_exported_alike(workspace, model, own_cache):
    shutil.copytree(STORED / "adapters", own_cache / "adapters", dirs_exist_ok=True)
    choice = ModelChoice(str(model), "cpu")
    adapter = selection.closest(workspace.domain, workspace.root / "lamps.py", choice, pytest.fail)
    assert (adapter.id, adapter.card.verdict) == (ADAPTER_ID, Verdict(11, 20.5, 31.25, 1, 0))
    assert not selection.is_stale(workspace, adapter)
    export_adapter(adapter, workspace.root / "export")
    assert (workspace.root / "export" / CARD).read_text() == (STORED / "export" / CARD).read_text()


def test_an_export_is_imported_under_the_same_id(workspace, model):
    assert import_adapter(STORED / "export", workspace.domain, model, "tiny").id == ADAPTER_ID
    assert [adapter.id for adapter in store.stored(pytest.fail)] == [ADAPTER_ID]


def test_a_checkpoint_resumes_once_the_release_number_matches(
    workspace, model, own_cache, monkeypatch
):
    shutil.copytree(STORED / "training", own_cache / "training", dirs_exist_ok=True)
    (checkpoint,) = (own_cache / "training").glob("*.safetensors")
    metadata, first_steps, run = load_checkpoint(checkpoint)[1], [], Loop.run
    monkeypatch.setattr(
        Loop, "run", lambda loop, *a: first_steps.append(loop.step) or run(loop, *a)
    )
    monkeypatch.setattr(adapt, "__version__", "0.3.0")
    choice = ModelChoice(str(model), "cpu", threads=2)
    outcome = adapt.adapt(workspace, choice, adapt.Request(), print, print, pytest.fail)
    card = outcome.adapter.card
    assert (first_steps, card.steps, checkpoint.exists()) == ([3], 12, False)
    assert (card.docs, card.verdict.held_out) == (metadata["docs"], len(metadata["before"]))
