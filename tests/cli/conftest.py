import pytest

from docshift.writer import pipeline
from support import FakeModel


@pytest.fixture
def model(monkeypatch):
    model = FakeModel()
    monkeypatch.setattr(pipeline, "connect", lambda *_: model)
    return model
