import pytest

from docshift.models.download import locate
from support import SMALL_MODEL


@pytest.fixture(scope="session")
def small_model():
    return locate(SMALL_MODEL, lambda *_: None)
