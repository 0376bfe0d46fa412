import platform
import sys
from pathlib import Path

import pytest

from docshift.models import choice
from docshift.models.choice import CPU_MODEL, GPU_MODEL, LIGHT_MODEL, choose_model, training_device
from support import make_tree

pytestmark = pytest.mark.usefixtures("no_chosen_model")


@pytest.mark.parametrize(
    ("machine", "setting", "model", "writes_on", "trains_on"),
    [
        ("plain", "auto", CPU_MODEL, "cpu", "cpu"),
        ("plain", "CUDA", GPU_MODEL, "cuda", "cuda"),
        ("nvidia", "auto", GPU_MODEL, "cuda", "cuda"),
        ("nvidia", "cpu", CPU_MODEL, "cpu", "cpu"),
        ("apple", "auto", CPU_MODEL, "cpu", "mps"),
        ("apple", "cpu", CPU_MODEL, "cpu", "cpu"),
        ("apple", "mps", CPU_MODEL, "mps", "mps"),
    ],
)
def test_each_machine_gets_its_model_and_devices(
    monkeypatch, machine, setting, model, writes_on, trains_on
):
    monkeypatch.setenv("DOCSHIFT_DEVICE", setting)
    with monkeypatch.context() as patch:
        patch.setattr(choice, "has_usable_gpu", lambda: machine == "nvidia")
        patch.setattr(sys, "platform", "darwin" if machine == "apple" else "win32")
        patch.setattr(platform, "machine", lambda: "arm64")
        chosen = choose_model().model, choose_model().device, training_device()
    assert chosen == (model, writes_on, trains_on)


def test_a_repository_cannot_stand_in_for_a_model(tmp_path, monkeypatch):
    known = (CPU_MODEL, LIGHT_MODEL, GPU_MODEL)
    monkeypatch.chdir(make_tree(tmp_path, {f"{n}/config.json": "" for n in (*known, "acme/big")}))
    assert choose_model().model == CPU_MODEL
    assert all(choose_model(name).model == name for name in known)
    assert choose_model("acme/big").model == str(Path("acme/big").resolve())
    for name in (*known, "acme/big"):
        monkeypatch.setenv("DOCSHIFT_MODEL", name)
        assert choose_model().model == name
