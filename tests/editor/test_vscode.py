"""The packaged extension, in real VS Code, against the real server."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from editor.code_server import CodeServer
from editor.scratch_repo import LABELS, RATES, create_repo
from editor.vsix import build_vsix
from editor.workbench import Workbench, open_workbench
from support import require


@pytest.fixture
def workbench(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Workbench]:
    code_server, chromium, npm = map(require, ["code-server", "chromium", "npm"])
    # A short name, because VS Code puts a socket under it.
    home = tmp_path_factory.mktemp("code")
    vscode = CodeServer(code_server, home)
    server = Path(sys.executable).with_name("docshift")
    vscode.install(build_vsix(npm), {"docshift.serverPath": str(server)})
    repo = create_repo(home)
    with vscode.serve() as address, open_workbench(chromium, address, vscode.password, repo) as ui:
        yield ui
    print(vscode.extension_log())  # pytest shows this when the test has failed.


def text_inserted(original: str, edited: str, before: str) -> str:
    """Return what was inserted ahead of `before`, having checked that nothing else changed."""
    head, marker, tail = original.partition(before)
    match = re.fullmatch(f"{re.escape(head)}(.+){re.escape(marker + tail)}", edited, re.DOTALL)
    assert match, edited
    return match[1]


def test_docs_are_written_in_the_editor(workbench: Workbench, tmp_path: Path) -> None:
    workbench.open_file("rates.py")
    workbench.expect_status(r"acme/freight/pricing · \S+")
    workbench.click_line("return round")
    workbench.choose_code_action("Write doc comment")
    workbench.wait_for_edit()
    doc = text_inserted(RATES, workbench.visible_text(), before="    if weight_kg <= 0")
    google_style = (
        r' {4}"""\S.*\n\n'
        r" {4}Args:\n {8}weight_kg: \S.*\n {8}rate_per_kg: \S.*\n\n"
        r" {4}Returns:\n {8}\S.*\n\n"
        r" {4}Raises:\n {8}ValueError: \S.*\n"
        r' {4}"""\n'
    )
    assert re.fullmatch(google_style, doc, re.DOTALL), doc
    workbench.screenshot(Path(os.environ.get("DOCSHIFT_SCREENSHOT") or tmp_path / "vscode.png"))

    workbench.open_file("labels.ts")
    workbench.expect_status(r"acme/freight/web · \S+")
    workbench.click_line("kilograms.toFixed")
    workbench.page.keyboard.press("ControlOrMeta+K")
    workbench.page.keyboard.press("ControlOrMeta+G")
    workbench.wait_for_edit()
    doc = text_inserted(LABELS, workbench.visible_text(), before="export function formatWeight")
    tsdoc_style = r"/\*\*\n \* \S.*\n \* @param kilograms - \S.*\n \* @returns \S.*\n \*/\n"
    assert re.fullmatch(tsdoc_style, doc, re.DOTALL), doc


def test_a_body_is_previewed_and_then_applied(workbench: Workbench, tmp_path: Path) -> None:
    workbench.open_file("weights.go")
    workbench.expect_status(r"acme/freight/scale · \S+")
    workbench.click_line("panic")
    workbench.choose_code_action("Implement from doc comment")
    preview = workbench.open_preview()
    assert workbench.page.locator(".tab.dirty").count() == 0
    preview.locator("input[type=checkbox]").last.check()
    workbench.screenshot(tmp_path / "preview.png")
    preview.get_by_role("button", name="Apply").click()
    workbench.wait_for_edit()
    text = workbench.visible_text()
    assert "panic" not in text
    assert re.search(r"func NetWeight.*\{\n\s+(?s:.*)return ", text), text
