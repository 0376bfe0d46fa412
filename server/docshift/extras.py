"""Say what to install when a feature needs more than a plain install has."""

from importlib.util import find_spec

from docshift.errors import DocshiftError


def require_torch(feature: str) -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        raise DocshiftError(f"{feature} needs the `torch` extra: pip install '.[torch]'")
