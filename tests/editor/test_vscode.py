"""The packaged extension, in real VS Code, against the real server."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import expect

from docshift.models.choice import LIGHT_MODEL
from editor.launch import running_vscode
from editor.scratch_repo import LABELS, RATES, SURCHARGES, create_repo
from editor.workbench import Workbench


@pytest.fixture
def workbench(tmp_path_factory: pytest.TempPathFactory, monkeypatch) -> Iterator[Workbench]:
    # The manual's screenshot shows what the default model writes.
    monkeypatch.setenv("DOCSHIFT_MODEL", "" if "DOCSHIFT_SCREENSHOT" in os.environ else LIGHT_MODEL)
    # A short name, because VS Code puts a socket under it.
    home = tmp_path_factory.mktemp("code")
    with running_vscode(home, create_repo(home)) as ui:
        yield ui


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
    workbench.screenshot(tmp_path / "written.png")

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


def test_suggestions_examples_fixes_and_the_walkthrough(
    workbench: Workbench, tmp_path: Path
) -> None:
    keyboard = workbench.page.keyboard
    workbench.open_file("rates.py")
    workbench.expect_status(r"acme/freight/pricing · \S+")
    workbench.type_below("def shipping_cost", '"""')
    workbench.wait_for_ghost_text("weight_kg")
    workbench.screenshot(Path(os.environ.get("DOCSHIFT_SCREENSHOT") or tmp_path / "ghost.png"))
    keyboard.press("Tab")
    written = workbench.wait_for_text(r"(?s)weight_kg: .*\"\"\"\n    if weight_kg")
    doc = text_inserted(RATES, written, before="    if weight_kg <= 0")
    assert re.fullmatch(r'(?s) {4}"""\w[^"]+Raises:[^"]+\n {4}"""\n', doc), doc

    workbench.run_command("Docshift: Show the examples")
    example = workbench.page.locator(".quick-input-list .monaco-list-row", has_text="surcharges.py")
    example.first.wait_for()
    workbench.screenshot(tmp_path / "examples.png")
    example.first.click()
    expect(workbench.page.locator(".tab.active")).to_contain_text("surcharges.py")

    workbench.click_line("def overweight_fee")
    keyboard.press("End")
    for _ in ": float) -> float:":
        keyboard.press("ArrowLeft")
    keyboard.type("s")
    workbench.page.locator(".squiggly-warning").first.wait_for()
    workbench.run_command("Go to Next Problem (Error")
    workbench.screenshot(tmp_path / "stale.png")
    keyboard.press("Escape")
    workbench.choose_code_action("Rename `limit_kg` to `limit_kgs` in the doc")
    fixed = workbench.wait_for_text("limit_kgs: Heaviest")
    assert fixed == SURCHARGES.replace("limit_kg:", "limit_kgs:")

    # TypeScript's own `/**` is first in the list that is asked for, and Docshift's is next.
    workbench.open_file("labels.ts")
    workbench.click_line("export function formatWeight")
    keyboard.press("ControlOrMeta+Shift+Enter")
    keyboard.insert_text("/** */")  # as the editor closes it, once its grammar has loaded
    for _ in " */":
        keyboard.press("ArrowLeft")
    workbench.wait_for_suggestion("/** */")
    keyboard.press("ArrowDown")
    workbench.page.locator(".suggest-widget .focused", has_text="Docshift").wait_for()
    workbench.screenshot(tmp_path / "list.png")
    keyboard.press("Tab")
    written = workbench.wait_for_text(r"(?s)@param kilograms.*\*/\nexport function formatWeight")
    doc = text_inserted(LABELS, written, before="export function formatWeight")
    assert re.fullmatch(r"(?s)/\*\*\n \* \S.*\n \*/\n", doc), doc

    workbench.run_command("Docshift: Get started")
    workbench.page.locator(".getting-started-step", has_text="Keep docs true").wait_for()
    # The extension opens it again a second later, which would close the command palette.
    workbench.page.wait_for_timeout(2500)
    workbench.page.screenshot(path=tmp_path / "walkthrough.png")
    workbench.run_command("Docshift: Open a sample file")
    workbench.wait_for_text("net_weight")
    workbench.run_command("Docshift: Document this file")
    expect(workbench.open_preview()).to_contain_text("gross_kg: ")
    workbench.screenshot(tmp_path / "file.png")
