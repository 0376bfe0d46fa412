import pytest

from docshift import engine
from support import FakeModel


@pytest.fixture
def model(monkeypatch):
    model = FakeModel()
    monkeypatch.setattr(engine, "connect", lambda *_: model)
    return model
