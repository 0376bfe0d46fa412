"""Files, and names of files, that are not UTF-8."""

import codecs
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docshift.syntax.source import decode_source
from in_process import run
from support import documented_module, make_repo, make_tree, open_workspace, records

BARE = """public class Size {
    public void set(int größe, int b) { log("Länge: “5” €…"); }
}
"""
SWAPPED = """public class Size {
    /**
     * Setzt die Größe… für 5 €.
     *
     * @param b die Höhe
     * @param größe die Länge
     */
    public void set(int größe, int b) { }
}
"""
FORMS = {
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "mixed": lambda text: text.encode() + b"// \xf6 \x81\n",
    "mixed after a BOM": lambda text: text.encode("utf-8-sig") + b"// \xf6\n",
}


@pytest.fixture
def root(tmp_path, monkeypatch, model):
    monkeypatch.chdir(root := make_repo(tmp_path, {}))
    return root


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("text", "command"), [(SWAPPED, ["check", "--fix"]), (BARE, ["write", "Size.java:2"])]
)
def test_an_edit_is_the_one_made_in_utf8_and_keeps_the_encoding(root, form, text, command):
    results = []
    for save in (str.encode, FORMS[form]):
        (root / "Size.java").write_bytes(save(text))
        assert run(*command).exit_code == 0
        results.append((root / "Size.java").read_bytes())
    assert results[0] != text.encode()
    assert results[1] == FORMS[form](results[0].decode())


@given(
    st.lists(st.sampled_from([b"\xe9", b"\xc3", b"\xa9", b"\x81", b"\x85", b"\xf0\x9f", b"a\n"])),
    st.sampled_from(["a.py", "a.rb", "a.java"]),
)
def test_any_bytes_give_valid_text_and_come_back(pieces, name):
    source = decode_source(Path(name), raw := b"".join(pieces))
    assert source.parsed.text.encode() == source.parsed.data
    assert source.encode("x\n" + source.parsed.text) == b"x\n" + raw


def test_a_declaration_is_read_beside_the_bytes_that_it_declares():
    raw = "# Размер\n# coding: cp1251\n".encode("cp1251")
    assert decode_source(Path("a.py"), raw).parsed.text.startswith("# Размер")


def test_a_latin1_file_takes_only_characters_that_it_has(root, model):
    (root / "Size.java").write_bytes(before := BARE.encode("cp1252"))
    model.summaries = ["Set the café up."]
    refused = run("write", "Size.java:2")
    assert (refused.exit_code, (root / "Size.java").read_bytes()) == (1, before)
    assert "no doc for `set`: the file is not valid utf-8, so `é` cannot be added" in refused.stderr
    model.summaries = ["Set the größe up."]
    assert run("write", "Size.java:2").exit_code == 0
    assert " the größe up.".encode("latin-1") in (root / "Size.java").read_bytes()


@pytest.mark.parametrize("form", ["utf-16-be", "cp1252"])
def test_its_docs_are_examples_and_its_diff_can_be_read(root, model, form):
    make_tree(root, {"Old.java": FORMS[form](SWAPPED), "Size.java": FORMS[form](BARE)})
    assert open_workspace(root).index.count() == 1
    assert records(run("write", "--json", "Size.java:2").stdout)[0]["params"] == ["größe", "b"]
    assert "Setzt die Größe… für 5 €." in model.prompts[0]
    diff = run("write", "--diff", "Size.java:2").stdout_bytes
    assert b"\n+     * Frobnicate it.\n" in diff
    if form == "cp1252":
        subprocess.run(["git", "apply", "--check"], input=diff, check=True)


def test_names_that_are_not_utf8(tmp_path, monkeypatch, model):
    name = os.fsdecode(b"d\xe9p\xf4t/caf\xe9.py")
    stub = 'def one(n):\n    """Add one."""\n    pass\n\n\ndef two(n):\n    return n\n'
    files = {name: stub, "peers.py": documented_module("box", 3)}
    monkeypatch.chdir(make_repo(tmp_path / os.fsdecode(b"r\xe9"), files))
    for command in (["check"], ["check", "--baseline", "--missing"], ["status", name]):
        assert run(*command).exit_code == 0
    assert run("check", "--missing").exit_code == 0
    assert open_workspace(Path()).index.count() == 4
    assert [each["path"] for each in records(run("write", "--json", ".").stdout)] == [name]
    run("implement", "--diff", f"{name}:1")
    assert any("def one" in prompt.encode().decode() for prompt in model.prompts[-1:])
    assert all(prompt.encode() for prompt in model.prompts)
    subprocess.run(["git", "apply"], input=run("write", "--diff", ".").stdout_bytes, check=True)
    assert "Frobnicate" in Path(name).read_text()
