import os

import pytest
from hypothesis import settings

from docshift.cache import cache_folder
from docshift.writer.docs.asking import Asker
from support import SMALL_MODEL, stop_model_process

os.environ["OMP_NUM_THREADS"] = "1"  # before torch is imported
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests away from the user's own cache, settings and model process."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("DOCSHIFT_")]:
            if name != "DOCSHIFT_SCREENSHOT":
                patch.delenv(name)
        patch.delenv("VIRTUAL_ENV", raising=False)
        patch.setenv("DOCSHIFT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DOCSHIFT_DEVICE", "cpu")
        patch.setenv("DOCSHIFT_THREADS", "1")  # Two test files run at once.
        patch.setenv("DOCSHIFT_MODEL", SMALL_MODEL)  # The default is too large to download or run.
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        yield
        stop_model_process()


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    """A cache, and so a model process, that no other test shares."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("DOCSHIFT_CACHE_DIR", str(folder))
    yield folder
    stop_model_process()


@pytest.fixture(scope="session")
def converted(private_cache):
    """The session's converted models."""
    return cache_folder("converted")


@pytest.fixture
def own_process(converted, own_cache):
    """Like `own_cache`, but no model has to be converted again."""
    (own_cache / "converted").symlink_to(converted)
    return own_cache


@pytest.fixture
def no_chosen_model(monkeypatch):
    """For tests of which model is the default. They must not run it."""
    monkeypatch.delenv("DOCSHIFT_MODEL")


@pytest.fixture
def unverified(monkeypatch):
    """Keep a fake model's sentences whole, for tests of how any text is laid out."""
    for check in ("refused_at", "unsupported_at"):
        monkeypatch.setattr(Asker, check, lambda *_: None)
