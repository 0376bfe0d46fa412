"""What a user does and sees in a VS Code window."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, ViewportSize, expect, sync_playwright

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# The editor draws only the lines in view, so the window is tall enough for a whole file.
WINDOW = ViewportSize(width=1200, height=1200)
SCREENSHOT = ViewportSize(width=1200, height=750)
UI_TIMEOUT_MS = 60_000
# The first doc may have to wait for the model to be downloaded and converted.
MODEL_TIMEOUT_MS = 300_000


class Workbench:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.status = page.locator('[id="docshift.docshift.status"]')
        self._lines = page.locator(".editor-instance .view-lines > .view-line")

    def open_file(self, name: str) -> None:
        self.page.keyboard.press("ControlOrMeta+P")
        self.page.locator(".quick-input-box input").fill(name)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=name).first.click()
        expect(self.page.locator(".tab.active")).to_contain_text(name, timeout=UI_TIMEOUT_MS)

    def click_line(self, text: str) -> None:
        self._lines.filter(has_text=text).click()

    def go_to_end_of_line(self, number: int) -> None:
        self._lines.first.click()
        for key in ("ControlOrMeta+Home", *["ArrowDown"] * (number - 1), "End"):
            self.page.keyboard.press(key)

    def revert(self) -> None:
        self.run_command("File: Revert File")
        self.page.locator(".tab.active.dirty").wait_for(state="detached")

    def choose_code_action(self, title: str) -> None:
        self.page.keyboard.press("ControlOrMeta+.")
        self.page.locator(".action-widget .monaco-list-row.focused", has_text=title).wait_for()
        self.page.keyboard.press("Enter")

    def run_command(self, title: str) -> None:
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{title}")
        self.page.locator(".quick-input-list .monaco-list-row", has_text=title).first.click()

    def type_below(self, line: str, text: str) -> None:
        self.click_line(line)
        self.page.keyboard.press("End")
        self.page.keyboard.press("Enter")
        self.page.keyboard.type(text, delay=100)

    def wait_for_highlighting(self) -> None:
        """Wait until the language has loaded. Until then, all text has the first token colour."""
        self._lines.locator("span[class^=mtk]:not(.mtk1)").first.wait_for()
        self.page.wait_for_timeout(500)  # Its closing pairs load separately, and show nothing.

    def wait_for_ghost_text(self, text: str) -> None:
        # The first line of ghost text is drawn in the cursor's line, and the others below it.
        ghost = self.page.locator(".ghost-text-decoration, .suggest-preview-text", has_text=text)
        ghost.first.wait_for(state="attached", timeout=MODEL_TIMEOUT_MS)

    def wait_for_suggestion(self, text: str) -> None:
        """Open the list again until a provider that is still starting has joined it."""
        row = self.page.locator(".suggest-widget.visible .monaco-list-row", has_text=text)
        deadline = time.monotonic() + UI_TIMEOUT_MS / 1000
        while self.page.wait_for_timeout(1500) or not row.count():
            assert time.monotonic() < deadline, f"no {text} in the list"
            if self.page.locator(".suggest-widget.visible").count():
                self.page.keyboard.press("Escape")
            self.page.keyboard.press("Control+Space")

    def wait_for_text(self, pattern: str) -> str:
        deadline = time.monotonic() + UI_TIMEOUT_MS / 1000
        while not re.search(pattern, text := self.visible_text()):
            assert time.monotonic() < deadline, text
            self.page.wait_for_timeout(100)
        return text

    def open_preview(self) -> Locator:
        preview = self.page.locator(".bulk-edit-panel")
        preview.locator(".monaco-list-row").first.wait_for(timeout=MODEL_TIMEOUT_MS)
        return preview

    def wait_for_edit(self) -> None:
        """Wait until the active file has changed and the server's progress is gone."""
        self.page.locator(".tab.active.dirty").wait_for(timeout=MODEL_TIMEOUT_MS)
        self.page.locator('[id="status.progress"]').wait_for(
            state="hidden", timeout=MODEL_TIMEOUT_MS
        )
        self._wait_for_redraw()

    def visible_text(self) -> str:
        # The editor reuses its line elements, so only their offsets give the order.
        lines = self._lines.evaluate_all(
            "lines => lines.sort((a, b) => a.offsetTop - b.offsetTop).map(line => line.textContent)"
        )
        return "\n".join(lines).replace("\N{NO-BREAK SPACE}", " ")

    def expect_status(self, pattern: str) -> None:
        expect(self.status).to_contain_text(re.compile(pattern), timeout=UI_TIMEOUT_MS)

    def screenshot(self, path: Path) -> None:
        self.page.mouse.move(0, 0)
        self.page.set_viewport_size(SCREENSHOT)
        expect(self.status).to_be_in_viewport()
        self._wait_for_redraw()
        self.page.screenshot(path=path, style=".notifications-toasts { display: none !important }")
        self.page.set_viewport_size(WINDOW)

    def _wait_for_redraw(self) -> None:
        self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )


@contextmanager
def open_workbench(chromium: str, address: str, password: str, folder: Path) -> Iterator[Workbench]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport=WINDOW, locale="en-US")
        page.set_default_timeout(UI_TIMEOUT_MS)
        page.request.post(f"{address}/login", form={"password": password})
        page.goto(f"{address}/?folder={folder}")
        page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()
        yield Workbench(page)
        browser.close()
