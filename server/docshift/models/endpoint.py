"""A model behind an OpenAI-compatible endpoint that the user chose."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import openai

from docshift.errors import ModelError, describe
from docshift.models.choice import host_of
from docshift.models.interface import ONE_SENTENCE, TEMPERATURE, CancelCheck, Slot, never_cancelled
from docshift.threads import in_daemon

_SECONDS = 120  # for one answer
_BATCH = 4
_FINISH_LINE = "Finish the last line of the user's text. Reply with only the rest of that line."
_FINISH_CODE = "Write the body of the user's last function. Reply with only the body, indented."
_ADVICE = {
    **dict.fromkeys((401, 403), "check DOCSHIFT_API_KEY"),
    404: "check its URL and the model's name",
    429: "wait, and ask again",
}


def _is_local(url: str) -> bool:
    local_hosts = r"(.*\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|::1?"
    return bool(re.fullmatch(local_hosts, urlsplit(url).hostname or ""))


class Endpoint:
    """Uses plain completion, or chat where the endpoint has only that."""

    def __init__(self, url: str, model: str) -> None:
        self._host, self._key = host_of(url), os.environ.get("DOCSHIFT_API_KEY", "").strip()
        self._model = model
        self._chat = False
        # The OPENAI_ variables are meant for OpenAI, and this may be any host.
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            timeout=_SECONDS,
            # A proxy in the environment must not receive code that is meant for a local server.
            http_client=openai.DefaultHttpxClient(trust_env=not _is_local(url)),
        )

    def fill(self, prefix: str, slots: Sequence[Slot], check: CancelCheck) -> list[str]:
        abandoned = threading.Event()
        texts: list[str] = []
        try:
            for batch in (slots[n : n + _BATCH] for n in range(0, len(slots), _BATCH)):
                jobs = [partial(self._fill_one, prefix, slot, abandoned) for slot in batch]
                texts += self._wait_for(jobs, check)
        finally:
            abandoned.set()
        return texts

    def _wait_for(self, jobs: Sequence[Callable[[], str]], check: CancelCheck) -> list[str]:
        """Run jobs under one deadline. The client's own timeout restarts at each retry and byte."""
        futures, deadline = list(map(in_daemon, jobs)), time.monotonic() + _SECONDS
        while wait(futures, timeout=0.05).not_done:
            check()
            if time.monotonic() > deadline:
                raise ModelError(f"the endpoint at {self._host} took over {_SECONDS} seconds")
        with self._translate_errors():
            return [future.result() for future in futures]

    def model_name(self) -> str:
        """Give the chosen model, or else the endpoint's first."""
        if not self._model:
            (self._model,) = self._wait_for(
                [lambda: self._client.models.list().data[0].id], never_cancelled
            )
        return self._model

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except openai.APIStatusError as error:
            # The body is left out: some servers repeat the key in it.
            status = f"{error.status_code} {error.response.reason_phrase}"
            advice = _ADVICE.get(error.status_code, "see its log")
            raise ModelError(f"the endpoint at {self._host} answered {status}; {advice}") from None
        except Exception as error:
            cause = describe(error).replace(self._key, "[key]") if self._key else describe(error)
            raise ModelError(f"the endpoint at {self._host} failed: {cause}") from None

    def _fill_one(self, prefix: str, slot: Slot, abandoned: threading.Event) -> str:
        options: dict[str, Any] = {"model": self.model_name(), "temperature": 0}
        if slot.seed is not None:
            options |= {"temperature": TEMPERATURE, "seed": slot.seed}
        if not self._chat:
            try:
                return self._complete(prefix + slot.cue, slot, options, abandoned)
            except (openai.NotFoundError, openai.BadRequestError):
                self._chat = True
        return self._complete_by_chat(prefix + slot.cue, slot, options, abandoned)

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

    def _complete_by_chat(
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
        # A chat model may put its answer in a code fence, and may repeat the cue.
        text = re.sub(r"(?m)^```.*\n?", "", text).rpartition(slot.cue.strip())[2]
        return (" " + text.strip() if one_line else "\n" + text.strip("\n")) + slot.ending * ended
