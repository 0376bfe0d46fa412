"""A model behind an OpenAI-compatible endpoint that the user chose."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import openai

from docshift.errors import ModelError, describe
from docshift.models.interface import ONE_SENTENCE, TEMPERATURE, Check, Slot

_FINISH_LINE = "Finish the last line of the user's text. Reply with only the rest of that line."
_FINISH_CODE = "Write the body of the user's last function. Reply with only the body, indented."
_ADVICE = {
    **dict.fromkeys((401, 403), "check DOCSHIFT_API_KEY"),
    404: "check its URL and the model's name",
    429: "wait, and ask again",
}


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
        with self._explaining():
            return [future.result() for future in futures]

    def model_name(self) -> str:
        """Give the chosen model, or else the endpoint's first."""
        with self._explaining():
            self._model = self._model or self._client.models.list().data[0].id
        return self._model

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except openai.APIStatusError as error:
            # The body is left out: some servers repeat the key in it.
            status = f"{error.status_code} {error.response.reason_phrase}"
            advice = _ADVICE.get(error.status_code, "see its log")
            raise ModelError(f"the endpoint at {self._host} answered {status}; {advice}") from error
        except Exception as error:
            raise ModelError(f"the endpoint at {self._host} failed: {describe(error)}") from error

    def _fill_one(self, prefix: str, slot: Slot, abandoned: threading.Event) -> str:
        options: dict[str, Any] = {"model": self.model_name(), "temperature": 0}
        if slot.seed is not None:
            options |= {"temperature": TEMPERATURE, "seed": slot.seed}
        if not self._chat:
            try:
                return self._complete(prefix + slot.cue, slot, options, abandoned)
            except (openai.NotFoundError, openai.BadRequestError):
                self._chat = True
        return self._converse(prefix + slot.cue, slot, options, abandoned)

    def _complete(
        self, prompt: str, slot: Slot, options: dict[str, Any], abandoned: threading.Event
    ) -> str:
        text = ""
        with self._client.completions.create(
            prompt=prompt, max_tokens=slot.max_tokens, stream=True, **options
        ) as stream:
            for choice in (choice for chunk in stream for choice in chunk.choices):
                text += (choice.text or "") + slot.ending * (choice.finish_reason == "stop")
                if abandoned.is_set() or slot.is_finished(text):
                    break
        return text

    def _converse(
        self, prompt: str, slot: Slot, options: dict[str, Any], abandoned: threading.Event
    ) -> str:
        one_line = slot.stop == ONE_SENTENCE
        instruction = _FINISH_LINE if one_line else _FINISH_CODE
        text, ended = "", False
        with self._client.chat.completions.create(
            messages=[
                {"role": "system", "content": instruction},
                {"role": "user", "content": prompt},
            ],
            max_tokens=slot.max_tokens * 3,
            stream=True,
            **options,
        ) as stream:
            for choice in (choice for chunk in stream for choice in chunk.choices):
                text, ended = text + (choice.delta.content or ""), choice.finish_reason == "stop"
                if abandoned.is_set():
                    break
        # A chat model may fence its answer, and repeat what it was to continue.
        text = re.sub(r"(?m)^```.*\n?", "", text).rpartition(slot.cue.strip())[2]
        return (" " + text.strip() if one_line else "\n" + text.strip("\n")) + slot.ending * ended
