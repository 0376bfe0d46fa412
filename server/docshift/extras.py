"""Say what to install when a feature needs more than a plain install has.

Docshift is not on PyPI, so no command here asks an index for a package of that name.
"""

import json
import os
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from docshift.errors import ModelError


class MissingTorch(ModelError):
    def __init__(self, feature: str) -> None:
        super().__init__(f"{feature} needs the `torch` extra; run: {install_command('torch')}")
        self.feature = feature


def has_torch() -> bool:
    """Say whether the `torch` extra is installed, without the seconds it takes to import it."""
    return all(map(find_spec, ("torch", "transformers", "peft")))


def require_torch(feature: str) -> None:
    if not has_torch():
        raise MissingTorch(feature)


def install_command(extra: str) -> str:
    """Give the shell command that adds an extra, with the tool that manages this environment."""
    from importlib.metadata import distribution  # It is slow to import, and seldom needed.

    installed, environment = distribution("docshift"), Path(sys.prefix)
    extras = _extras(installed.requires or [])
    packages = extras.get(extra, [])
    origin = installed.read_text("direct_url.json")
    if (environment / "pipx_metadata.json").exists():
        words = ["pipx", "inject", environment.name, *packages]
    elif (environment / "uv-receipt.toml").exists() and origin:
        # uv rebuilds a tool from this one requirement, so it must name the present extras too.
        wanted = [name for name in extras if name == extra or all(map(_is_installed, extras[name]))]
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        requirement = f"docshift[{','.join(wanted)}] @ {_source_url(origin)}"
        words = ["uv", "tool", "install", "--python", python, requirement]
    elif (installed.read_text("INSTALLER") or "").strip() == "uv":
        words = ["uv", "pip", "install", "--python", sys.executable, *packages]
    else:
        words = [sys.executable, "-m", "pip", "install", *packages]
    return " ".join(map(_quote, words))


def _extras(requirements: list[str]) -> dict[str, list[str]]:
    """Group lines such as `peft>=0.18; extra == 'torch'` by their extra."""
    extras: dict[str, list[str]] = {}
    for line in requirements:
        package, _, marker = line.partition(";")
        if match := re.search(r"""extra == ['"]([\w-]+)""", marker):
            extras.setdefault(match[1], []).append(package.strip())
    return extras


def _is_installed(requirement: str) -> bool:
    from importlib.metadata import distributions

    return any(True for _ in distributions(name=re.split(r"[^\w.-]", requirement)[0]))


def _source_url(direct_url: str) -> str:
    """Turn the installer's record of where Docshift came from (PEP 610) back into a URL."""
    record = json.loads(direct_url)
    if not (vcs := record.get("vcs_info")):
        return str(record["url"])
    revision = vcs.get("requested_revision")
    return f"{vcs['vcs']}+{record['url']}" + (f"@{revision}" if revision else "")


def _quote(word: str) -> str:
    if os.name == "nt":  # cmd.exe knows only double quotes.
        return f'"{word}"' if re.search(r"[^\w.:\\-]", word) else word
    return shlex.quote(word)
