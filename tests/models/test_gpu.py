import pytest

from docshift.errors import ModelError
from docshift.models import download, gpu
from docshift.models.choice import ModelChoice
from docshift.models.process.client import connect

NO_KERNEL = "raise RuntimeError('CUDA error: no kernel image is available')"


@pytest.fixture
def card(tmp_path, monkeypatch):
    def install(probe, memory=8e9, driver=13000):
        monkeypatch.setattr(gpu, "_first_card", lambda: ("Some Card", memory, driver))
        monkeypatch.setattr(gpu, "_PROBE", probe)

    monkeypatch.setenv("DOCSHIFT_CACHE_DIR", str(tmp_path))
    (library := tmp_path / "libtorch_cuda.so").touch()
    monkeypatch.setattr(gpu, "_cuda_torch", lambda: library)
    return install


def test_a_card_that_torch_cannot_use_is_named_and_tried_again_with_a_new_driver(card, capsys):
    card(NO_KERNEL)
    assert not gpu.has_usable_gpu()
    assert "Some Card: RuntimeError: CUDA error: no kernel image" in capsys.readouterr().err
    card("pass")
    assert not gpu.has_usable_gpu()
    card("pass", driver=13010)
    assert gpu.has_usable_gpu()


def test_a_small_card_is_not_used(card):
    card("pass", memory=2e9)
    assert not gpu.has_usable_gpu()


def test_a_busy_card_is_tried_again(card):
    card("raise RuntimeError('CUDA error: out of memory')")
    assert not gpu.has_usable_gpu()
    card("pass")
    assert gpu.has_usable_gpu()


def test_a_card_that_was_asked_for_is_tried_before_the_download(card, monkeypatch):
    card(NO_KERNEL)
    monkeypatch.setattr(download, "_cached", lambda _: None)
    monkeypatch.setattr(download, "_snapshot", lambda *_, **__: pytest.fail("it downloaded"))
    with pytest.raises(ModelError, match=r"^torch cannot run on this GPU .*no kernel image"):
        connect(ModelChoice("acme/model", "cuda"), download.no_progress)


def test_a_fault_that_may_pass_is_named_and_not_remembered(card, capsys):
    card("raise RuntimeError('CUDA unknown error')")
    assert not gpu.has_usable_gpu()
    assert "CUDA unknown error" in capsys.readouterr().err
    card("pass")
    assert gpu.has_usable_gpu()
