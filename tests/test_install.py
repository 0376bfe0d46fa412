"""The package as users get it: away from the checkout, and without torch."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from docshift.errors import SettingsError
from docshift.models.choice import CPU_MODEL
from shift_harness.inputs import require
from support import SMALL_MODEL, documented_module, make_repo, make_tree, records

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
TORCH_EXTRA = [str(Requirement(each)) for each in PROJECT["optional-dependencies"]["torch"]]
BARE = "def area(r):\n    return r * r\n"


def plain_dependencies():
    """Give the distributions of this environment that a plain install would bring."""
    found, pending = {}, list(map(Requirement, PROJECT["dependencies"]))
    while pending:
        wanted = pending.pop()
        for extra in {"", *wanted.extras}:
            if (wanted.name, extra) not in found:
                found[wanted.name, extra] = installed = distribution(wanted.name)
                needs = map(Requirement, installed.requires or [])
                pending += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    return {each.name: each for each in found.values()}.values()


class Install:
    """Docshift installed from a git URL, with links to its plain dependencies and no others."""

    def __init__(self, folder):
        self.source, self.env = folder / "source", folder / "my env"
        for name in ("server", "harness"):
            skipped = shutil.ignore_patterns("__pycache__")
            shutil.copytree(CHECKOUT / name, self.source / name, ignore=skipped)
        for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
            shutil.copy(CHECKOUT / name, self.source)
        self.url = f"git+{make_repo(self.source, {}).as_uri()}"
        venv.create(self.env)
        self.python = self.env / "bin" / "python"
        pip = [sys.executable, "-I", "-m", "pip", "--python", self.python, "install", "-q"]
        subprocess.run([*pip, "--no-deps", self.url], env=self.variables(), check=True)
        (self.site,) = self.env.glob("lib/*/site-packages")
        for package in plain_dependencies():
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                if not (self.site / top).exists():
                    (self.site / top).symlink_to(package.locate_file(top))

    def variables(self, **changes):
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        # This install starts a model process of its own, which the other tests would not stop.
        return inherited | {"DOCSHIFT_DEVICE": "auto", "DOCSHIFT_IDLE_SECONDS": "10"} | changes

    def run(self, line, cwd, stdin=None, **changes):
        program, *arguments = shlex.split(line)
        command, variables = [self.env / "bin" / program, *arguments], self.variables(**changes)
        options = {"input": stdin, "capture_output": True, "text": True}
        return subprocess.run(command, cwd=cwd, env=variables, **options)

    def evaluate(self, code):
        result = self.run(f"python -c {shlex.quote(code)}", self.env)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("install"))


def test_a_plain_install_has_every_file_and_is_light(plain):
    for top in (plain.source / "server", plain.source / "harness"):
        assert all((plain.site / file.relative_to(top)).exists() for file in top.rglob("*"))
    assert not any((plain.site / name).exists() for name in ("torch", "transformers", "peft"))
    walk = os.walk(plain.site, followlinks=True)
    size = sum(Path(folder, name).stat().st_size for folder, _, names in walk for name in names)
    assert 100e6 < size < 450e6


def test_a_plain_install_gets_no_newer_version_than_the_tested_one():
    """The tests run beside transformers, whose upper bounds a plain install does not inherit."""
    ours = {each.name: each for each in map(Requirement, PROJECT["dependencies"])}
    for package in TORCH_EXTRA:
        for theirs in map(Requirement, distribution(Requirement(package).name).requires):
            if theirs.name in ours and not theirs.marker:
                bounds = [each.version for each in theirs.specifier if each.operator == "<"]
                assert not any(bound in ours[theirs.name].specifier for bound in bounds), theirs


def test_a_plain_install_runs_the_everyday_commands(plain, tmp_path):
    files = {
        "a.py": documented_module("box", 20),
        "new.py": BARE,
        "stale.py": 'def half(x):\n    """Halve it.\n\n    :param y: It.\n    """\n    return x\n',
        "stub.py": 'def add(a, b):\n    """Return the sum of a and b."""\n    ...\n',
    }
    root = make_repo(tmp_path, files)

    def run(line, code=0):
        result = plain.run(f"{line} --json --model {SMALL_MODEL}", root)
        assert result.returncode == code, result.stderr
        return records(result.stdout)

    assert [each["symbol"] for each in run("docshift write .")] == ["area"]
    assert [each["symbol"] for each in run("docshift implement stub.py:1")] == ["add"]
    sizes = "--threshold 6 --samples 1 --method docshift"
    assert len(run(f"shift-harness eval --granularity repo --corpus . {sizes}")) == 2
    assert {each["symbol"] for each in run("docshift check stale.py", code=1)} == {"half"}

    request = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}'
    served = plain.run("docshift serve", root, f"Content-Length: {len(request)}\r\n\r\n{request}")
    assert "docshift.writeDoc" in served.stdout, served.stderr


def test_apple_silicon_without_torch_gets_the_cpu_and_its_model(plain, no_chosen_model):
    code = """
import platform, sys
from docshift.models.choice import choose_model
sys.platform, platform.machine = "darwin", lambda: "arm64"
print(choose_model().device, choose_model().model)
"""
    assert plain.evaluate(code).split() == ["cpu", CPU_MODEL]


@pytest.mark.parametrize("need", ["DOCSHIFT_DEVICE=cuda", "DOCSHIFT_RUNTIME=torch", "gpt2"])
def test_what_needs_torch_says_so_in_one_line(plain, tmp_path, need):
    root = make_tree(tmp_path / "project", {"new.py": BARE})
    gpt2 = {"config.json": '{"model_type": "gpt2"}', "model.safetensors": ""}
    name, _, value = need.partition("=")
    changes = {name: value} if value else {"DOCSHIFT_MODEL": str(make_tree(tmp_path / "m", gpt2))}
    result = plain.run("docshift write .", root, **changes)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    command = shlex.split(line.partition("needs the `torch` extra; run: ")[2])
    assert command == [str(plain.python), "-m", "pip", "install", *TORCH_EXTRA]
    assert (root / "new.py").read_text() == BARE


def test_the_command_is_for_the_tool_that_made_the_environment(plain):
    def command_with(file, text=""):
        before = file.read_text() if file.exists() else None
        file.write_text(text)
        try:
            code = "from docshift.extras import install_command; print(install_command('torch'))"
            return shlex.split(plain.evaluate(code))
        finally:
            file.unlink() if before is None else file.write_text(before)

    pipx = command_with(plain.env / "pipx_metadata.json")
    assert pipx == ["pipx", "inject", "my env", *TORCH_EXTRA]
    uv_tool = command_with(plain.env / "uv-receipt.toml")
    assert (uv_tool[:3], uv_tool[-1]) == (
        ["uv", "tool", "install"],
        f"docshift[torch] @ {plain.url}",
    )
    uv = command_with(next(plain.site.glob("docshift-*.dist-info/INSTALLER")), "uv")
    assert uv == ["uv", "pip", "install", "--python", str(plain.python), *TORCH_EXTRA]


def test_a_missing_extra_is_named():
    with pytest.raises(SettingsError, match=r"needs the `ray` extra; run: .*pip install .*ray"):
        require("no_such_module", "ray")
