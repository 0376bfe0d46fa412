"""The commands, with a fake model behind them."""

import subprocess

import pytest

from docshift.errors import ModelError
from in_process import chosen, run
from support import FakeModel, git, make_repo, make_tree, records, run_docshift

SHOP = '''
    class Base:
        """The root of all shops."""

        def total(self):
            """Add up the prices."""

    class Shop(Base):
        def total(self):
            return 1

        def refund(self, order):
            def check():
                pass

            raise ValueError(order)

        def _helper(self):
            pass
'''


@pytest.fixture
def shop(tmp_path, monkeypatch, model):
    files = {"src/shop.py": SHOP, "tests/test_shop.py": "def test_total():\n    pass\n"}
    monkeypatch.chdir(make_repo(tmp_path, files, "git@example.com:acme/shop.git"))
    return tmp_path


def test_what_each_target_chooses(shop):
    assert chosen(".") == chosen("src", "src/shop.py") == ["Shop", "refund"]
    assert chosen(".", "--all") == ["Shop", "total", "refund", "check", "_helper", "test_total"]
    assert chosen("src/shop.py:18", "src/shop.py:9", "src/shop.py:5") == ["total", "_helper"]
    assert chosen("tests/test_shop.py") == ["test_total"]


def test_settings_choose_kinds_and_exclude_paths(shop):
    (shop / "docshift.toml").write_text("kinds = ['private', 'test']\nexclude = ['tests/']")
    assert chosen(".") == chosen("src", "tests/test_shop.py") == ["_helper"]


def test_a_repository_cannot_choose_the_model(shop, no_chosen_model):
    (shop / "docshift.toml").write_text("model = 'a/b'\nendpoint = 'http://localhost:1'")
    result = run("status", "--json")
    [status] = records(result.stdout)
    assert (status["model"], status["device"]) == ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "cpu")
    assert "ignoring `endpoint`" in result.stderr


def test_changed_takes_what_differs_and_runs_nothing_of_the_repository(shop):
    path = shop / "src/shop.py"
    path.write_text("\n\n" + path.read_text().replace("ValueError", "KeyError"))
    make_tree(shop, {"src/new.js": "function fresh() {}", ".gitattributes": "* filter=x diff=x"})
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv"):
        git(shop, "config", key, f"touch {shop}/ran; cat")
    assert chosen(".", "--changed", "HEAD") == ["fresh", "refund"]
    assert not (shop / "ran").exists()
    assert run("write", ".", "--changed", "nowhere").exit_code == 2


def test_json_has_the_contracts_fields_and_changes_nothing(shop):
    before = (shop / "src/shop.py").read_bytes()
    [record] = records(run("write", "--json", "src/shop.py:15").stdout)
    assert record.pop("seconds") >= 0
    assert record.pop("examples")[0]["path"] == "src/shop.py"
    assert record.pop("doc").startswith('"""Frobnicate it.')
    assert record == {
        **{"path": "src/shop.py", "line": 11, "symbol": "refund", "owner": "Shop"},
        **{"summary": "Frobnicate it.", "params": ["order"], "returns": False, "yields": False},
        "raises": ["ValueError"],
    }
    assert (shop / "src/shop.py").read_bytes() == before


def test_the_diff_is_what_write_does_and_a_second_run_does_nothing(shop):
    path = shop / "src/shop.py"
    path.write_bytes(before := path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    diff = run("write", "--diff", ".").stdout_bytes
    assert path.read_bytes() == before
    assert run("write", ".").exit_code == 0
    after = path.read_bytes()
    assert after.count(b"\n") == after.count(b"\r\n") > before.count(b"\n")
    assert "Nothing to document" in run("write", ".").stderr
    assert path.read_bytes() == after
    subprocess.run(["git", "apply", "--reverse"], input=diff, check=True)
    assert path.read_bytes() == before


def test_bad_files_get_a_line_each_and_the_rest_go_on(shop):
    files = {"src/a.js": b"// \0\nfunction a() {}", "src/b.py": "def b(): pass", "notes.txt": ""}
    make_tree(shop, files)
    (shop / "src/b.py").chmod(0o444)
    result = run("write", "src", "gone.py", "notes.txt", "src/shop.py:99")
    errors = [line for line in result.stderr.splitlines() if line.startswith("error: ")]
    assert [error.partition(" (")[0] for error in errors] == [
        "error: gone.py: no such file or folder",
        "error: notes.txt: not a supported language",
        "error: src/a.js: binary data, UTF-32, or UTF-16 without a BOM; save it as UTF-8",
        "error: src/b.py: the file is read-only",
        "error: src/shop.py:99: no function or class here",
    ]
    assert result.exit_code == 1
    assert (shop / "src/shop.py").read_text().count("Frobnicate") == 2


def test_losing_the_model_keeps_the_finished_docs(shop, model, monkeypatch):
    def fill(prefix, slots, check):
        if "refund`" in slots[0].cue:
            raise ModelError("it is gone")
        return FakeModel().fill(prefix, slots, check)

    monkeypatch.setattr(model, "fill", fill)
    result = run("write", ".")
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (1, "error: it is gone")
    assert (shop / "src/shop.py").read_text().count("Frobnicate") == 1


@pytest.mark.parametrize(
    "arguments",
    [["write"], ["write", "gone.py"], ["write", "src:3"], ["status", "gone"], ["implement", "src"]],
)
def test_a_wrong_call_exits_with_2(shop, arguments):
    assert run(*arguments).exit_code == 2


def test_status(shop):
    [status] = records(run("status", "--json", "src").stdout)
    wanted = {"org": "acme", "repo": "shop", "folder": "src", "examples": 2, "adapter": None}
    assert wanted.items() <= status.items()
    assert "acme" in run("status").stdout


@pytest.mark.parametrize("command", ["--help", "status"])
def test_light_commands_import_no_model_library(shop, command):
    result = run_docshift(command, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "onnxruntime", "transformers", "numpy"}
