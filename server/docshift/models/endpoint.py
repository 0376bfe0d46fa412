"""A model behind an OpenAI-compatible endpoint that the user chose."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.parse import urlsplit

import openai

from docshift.errors import ModelError, describe
from docshift.models.interface import Check, Slot, is_finished

_INSTRUCTION = "Finish the last line of the user's text. Reply with only the rest of that line."


class Endpoint:
    """Uses plain completion, or chat where the endpoint has only that."""

    def __init__(self, url: str, model: str) -> None:
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        self._model = model
        self._chat = False
        # The OPENAI_ variables are meant for OpenAI, and this may be any host.
        self._client = openai.OpenAI(
            base_url=url,
            api_key=os.environ.get("DOCSHIFT_API_KEY") or "none",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            timeout=120,
        )

    def fill(self, prefix: str, slots: Sequence[Slot], check: Check) -> list[str]:
        abandoned = threading.Event()
        pool = ThreadPoolExecutor(4)
        try:
            futures = [pool.submit(self._fill_one, prefix, slot, abandoned) for slot in slots]
            while wait(futures, timeout=0.05).not_done:
                check()
        finally:
            abandoned.set()
            pool.shutdown(wait=False, cancel_futures=True)
        try:
            return [future.result() for future in futures]
        except openai.APIStatusError as error:
            # The body is left out: some servers repeat the key in it.
            status = f"{error.status_code} {error.response.reason_phrase}"
            raise ModelError(f"the endpoint at {self._host} answered {status}") from error
        except Exception as error:
            raise ModelError(f"the endpoint at {self._host} failed: {describe(error)}") from error

    def _fill_one(self, prefix: str, slot: Slot, abandoned: threading.Event) -> str:
        self._model = self._model or self._client.models.list().data[0].id
        text = ""
        for piece in self._stream(prefix + slot.cue, slot.max_tokens):
            text += piece
            if abandoned.is_set() or is_finished(text):
                break
        return text.lstrip().removeprefix(slot.cue)  # A chat model may repeat the cue.

    def _stream(self, prompt: str, max_tokens: int) -> Iterator[str]:
        if not self._chat:
            try:
                stream = self._client.completions.create(
                    model=self._model,
                    prompt=prompt,
                    max_tokens=max_tokens,
                    temperature=0,
                    stream=True,
                )
            except (openai.NotFoundError, openai.BadRequestError):
                self._chat = True
            else:
                with stream:
                    for choice in (choice for chunk in stream for choice in chunk.choices):
                        yield (choice.text or "") + "\n" * (choice.finish_reason == "stop")
                return
        with self._client.chat.completions.create(
            model=self._model,
            messages=[
                {"role": "system", "content": _INSTRUCTION},
                {"role": "user", "content": prompt},
            ],
            max_tokens=max_tokens * 2,
            temperature=0,
            stream=True,
        ) as chat:
            for turn in (turn for chunk in chat for turn in chunk.choices):
                yield (turn.delta.content or "") + "\n" * (turn.finish_reason == "stop")
