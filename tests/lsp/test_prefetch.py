import asyncio

from docshift.lsp import prefetch


async def test_a_doc_is_prefetched_once_and_again_only_while_the_cursor_rests(monkeypatch):
    monkeypatch.setattr(prefetch, "_REST_SECONDS", 0)
    resting, runs, counts = prefetch.Prefetcher(), [], []

    async def work(check):
        runs.append(check)

    def rest():
        resting.start("one function", work)

    for step in (rest, rest, resting.repeat, resting.stop, resting.repeat):
        step()
        await asyncio.sleep(0.01)
        counts.append(len(runs))
    assert counts == [1, 1, 2, 2, 2]
