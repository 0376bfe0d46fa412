"""In real VS Code, typing a doc by hand gives the same text with Docshift as without."""

import re

import pytest

from editor.launch import running_vscode
from support import SMALL_MODEL, make_repo, run_docshift

# One language for each kind of doc: a docstring, line comments and a block comment.
# Each file has an empty line where the doc of `total` goes, marked `$`, and the mark that opens it.
FILES = {
    "cart.py": ("def total(price):\n    $\n    return price * 2\n", '"""'),
    "cart.go": ("package cart\n\n$\nfunc total(price int) int {\n\treturn price * 2\n}\n", "//"),
    "order.ts": ("$\nexport function total(price: number) {\n  return price * 2;\n}\n", "/**"),
}
SOURCES = {name: source.replace("$", "", 1) for name, (source, _) in FILES.items()}
AFTER_THE_MARK = ["\nmy words", " my words"]


def open_and_wait_for_language(workbench, name):
    workbench.open_file(name)
    workbench.wait_for_text("total")
    workbench.wait_for_highlighting()
    if name.endswith(".ts"):  # TypeScript's server offers no template until it has started.
        press_mark(workbench, name)
        workbench.wait_for_suggestion("/** */")
        workbench.revert()


def press_mark(workbench, name):
    source, mark = FILES[name]
    workbench.go_to_end_of_line(source.partition("$")[0].count("\n") + 1)
    workbench.page.keyboard.type(mark, delay=100)


def type_mark(workbench, name, with_docshift):
    """Type the mark, and wait until everything that could take the next key is on the screen."""
    press_mark(workbench, name)
    if name.endswith(".ts"):
        workbench.page.locator(".suggest-widget.visible", has_text="/** */").wait_for()
    elif with_docshift:
        workbench.wait_for_ghost_text("")
    workbench.page.wait_for_timeout(1000)


def typed_texts(workbench, with_docshift):
    texts = {}
    for name in FILES:
        open_and_wait_for_language(workbench, name)
        for keys in AFTER_THE_MARK:
            type_mark(workbench, name, with_docshift)
            workbench.page.keyboard.type(keys, delay=100)
            texts[name, keys] = workbench.wait_for_text("my words")
            workbench.revert()
    return texts


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCSHIFT_MODEL", SMALL_MODEL)
    root = make_repo(tmp_path / "shop", {name: text.encode() for name, text in SOURCES.items()})
    # A keystroke never starts the model's download, so a command does.
    assert run_docshift("write", "--diff", "cart.py:1", cwd=root).returncode == 0
    return root


def test_a_doc_is_typed_as_without_docshift_and_the_suggestion_can_be_accepted(
    repo, tmp_path_factory
):
    with running_vscode(tmp_path_factory.mktemp("code"), repo, with_docshift=False) as workbench:
        expected = typed_texts(workbench, with_docshift=False)
    assert all(
        re.search(r"(?s)/\*\*.*my words.*\*/", expected["order.ts", k]) for k in AFTER_THE_MARK
    )

    with running_vscode(tmp_path_factory.mktemp("code"), repo) as workbench:
        workbench.open_file("cart.py")
        workbench.expect_status(r"local/shop")
        assert typed_texts(workbench, with_docshift=True) == expected

        # TypeScript's own list hides the ghost text until it is closed.
        type_mark(workbench, "order.ts", with_docshift=True)
        workbench.page.keyboard.press("Escape")
        workbench.wait_for_ghost_text("")
        workbench.page.keyboard.press("Tab")
        text = workbench.wait_for_text(r"(?s)\w.*\*/\nexport")
        assert re.fullmatch(r"(?s)/\*\*[^/]+\*/\n" + re.escape(SOURCES["order.ts"][1:]), text), text
