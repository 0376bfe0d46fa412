import asyncio

import pytest
from lsprotocol import types

from docshift.lsp import prefetch
from docshift.lsp.screen import Screen
from support import parse


class Written(prefetch.Prefetcher):
    """Records the docs that it writes."""

    def __init__(self):
        super().__init__()
        self.names = ""

    def offer(self, names):
        def candidate(name):
            return prefetch.Candidate(name, lambda _: setattr(self, "names", self.names + name))

        async def plan():
            return list(map(candidate, names))

        self.start(plan)

    async def settled(self):
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(others)
        return self.names


@pytest.fixture
def prefetcher(monkeypatch):
    monkeypatch.setattr(prefetch, "_REST_SECONDS", 0)
    return Written()


async def test_a_doc_is_prefetched_once_and_again_only_if_examples_change(prefetcher):
    def offer():
        prefetcher.offer("a")

    written = []
    for step in (offer, offer, prefetcher.repeat, prefetcher.stop, prefetcher.repeat):
        step()
        written.append(await prefetcher.settled())
    assert written == ["a", "a", "aa", "aa", "aa"]


async def test_only_the_first_few_are_written(prefetcher):
    for _ in range(2):
        prefetcher.offer("abcdefg")
        assert await prefetcher.settled() == "abcd"


async def test_a_plan_waits_for_a_request_and_outlasts_its_edit_but_not_typing(prefetcher):
    with prefetcher.paused():
        prefetcher.offer("a")
        assert await prefetcher.settled() == ""
    prefetcher.text_changed()
    assert await prefetcher.settled() == "a"
    prefetcher.text_changed()
    prefetcher.repeat()
    assert await prefetcher.settled() == "a"


@pytest.mark.parametrize(
    ("cursor", "visible", "expected"),
    [
        (45, None, "dcb"),
        (45, range(35, 65), "dc"),
        (45, range(35, 50), "dc"),
        (45, range(75, 200), "ef"),
        (None, range(0, 30), "ab"),
        (105, range(101, 200), ""),
    ],
)
def test_the_symbols_on_screen_are_ordered_from_the_cursor(cursor, visible, expected):
    parsed = parse("".join(f"def {name}(): pass" + "\n" * 20 for name in "abcdef"))
    screen = Screen(cursor and types.Position(cursor, 0), visible)
    assert "".join(each.name for each in screen.nearest_first(parsed.symbols)) == expected
