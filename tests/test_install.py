"""The package as users get it, away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from docshift.errors import SettingsError
from shift_harness.inputs import require
from support import SMALL_MODEL, documented_module, make_repo, records

CHECKOUT = Path(__file__).parents[1]


def test_an_installed_copy_has_every_file_and_runs(tmp_path):
    """Only Docshift is installed anew. Its dependencies are this environment's."""
    source = tmp_path / "source"
    for name in ("server", "harness"):
        shutil.copytree(
            CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    venv.create(env := tmp_path / "env")
    pip = [sys.executable, "-m", "pip", "--python", env / "bin" / "python", "install", "--no-deps"]
    subprocess.run([*pip, "-q", f"git+{make_repo(source, {}).as_uri()}"], check=True)
    (site,) = env.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    for top in (source / "server", source / "harness"):
        assert all((site / file.relative_to(top)).exists() for file in top.rglob("*"))

    files = {"a.py": documented_module("box", 20), "new.py": "def area(r):\n    return r * r\n"}
    root = make_repo(tmp_path / "project", files)

    def run(program, options):
        command = [env / "bin" / program, *options.split(), "--json", "--model", SMALL_MODEL]
        return records(subprocess.check_output(command, cwd=root, text=True))

    assert [each["symbol"] for each in run("docshift", "write .")] == ["area"]
    sizes = "--threshold 6 --samples 1 --method docshift"
    assert len(run("shift-harness", f"eval --granularity repo --corpus . {sizes}")) == 2


def test_a_missing_extra_is_named():
    with pytest.raises(SettingsError, match=r"needs the `ray` extra: run `pip install"):
        require("no_such_module", "ray")
