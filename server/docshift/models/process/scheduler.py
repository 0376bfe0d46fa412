"""Decide whose work runs next. Jobs of one kind share steps, and background jobs give way."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, TypeVar

from docshift.models.interface import CancelCheck

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Preempted(Exception):
    pass


@dataclass(eq=False)
class _Job:
    item: Any
    kind: object
    background: bool
    results: list[Any] = field(default_factory=list)  # empty until it is done


class Scheduler:
    """The first job in line runs one step at a time, for itself and for those behind it."""

    def __init__(self) -> None:
        self._line: list[_Job] = []  # foreground jobs first, and otherwise the oldest first
        self._stepping = False
        self._changed = threading.Condition()

    @property
    def busy(self) -> bool:
        return bool(self._line)

    def run(
        self,
        item: Item,
        step: Callable[[list[Item], CancelCheck], Mapping[Item, Result]],
        check: CancelCheck,
        kind: object,
        background: bool,
    ) -> Result:
        """Give an item's result. A step advances some items, and gives the results that it has.

        A step gets the items of one kind from the head of the line, so no job is overtaken.
        """
        job = _Job(item, (kind, background), background)

        def check_preempted() -> None:
            check()
            if background and not self._line[0].background:
                raise _Preempted

        with self._in_line(job):
            while batch := self._await_turn(job, check):
                results: Mapping[Item, Result] = {}
                try:
                    with suppress(_Preempted):
                        results = step([each.item for each in batch], check_preempted)
                finally:
                    self._end_step(batch, results)
        result: Result = job.results[0]
        return result

    @contextmanager
    def _in_line(self, job: _Job) -> Iterator[None]:
        with self._changed:
            self._line = sorted([*self._line, job], key=lambda each: each.background)
        try:
            yield
        finally:
            with self._changed:
                self._line = [each for each in self._line if each is not job]
                self._changed.notify_all()

    def _await_turn(self, job: _Job, check: CancelCheck) -> list[_Job]:
        """Give the jobs of the next step once this one is first, or none once it is done."""
        with self._changed:
            while not job.results:
                check()
                if self._line[0] is job and not self._stepping:
                    self._stepping = True
                    return list(takewhile(lambda each: each.kind == job.kind, self._line))
                self._changed.wait()
        return []

    def _end_step(self, batch: list[_Job], results: Mapping[Any, Any]) -> None:
        with self._changed:
            for job in (each for each in batch if each.item in results):
                job.results.append(results[job.item])
            self._line, self._stepping = [each for each in self._line if not each.results], False
            self._changed.notify_all()
