import threading
import time
from collections import Counter

import pytest

from docshift.errors import Cancelled
from docshift.models.interface import never_cancelled
from docshift.models.process.scheduler import Scheduler
from docshift.threads import in_daemon


def test_background_work_is_preempted_and_restarts():
    scheduler, events, served, begun = Scheduler(), [], threading.Event(), threading.Event()

    def slow(items, check):
        events.append("background")
        begun.set()
        while not served.is_set():
            check()
            time.sleep(0.001)
        return {"slow": "done"}

    def urgent(items, check):
        check()
        events.append("urgent")
        served.set()
        return {"urgent": None}

    background = in_daemon(lambda: scheduler.run("slow", slow, never_cancelled, "a", True))
    begun.wait()
    scheduler.run("urgent", urgent, never_cancelled, "a", False)
    assert background.result() == "done"
    assert events == ["background", "urgent", "background"]
    assert not scheduler.busy


def lined_up(jobs):
    """Start jobs in order. Each is a name, a kind, the steps that it takes, and a check."""
    scheduler, batches, taken, futures = Scheduler(), [], Counter(), []
    needed, ready = {name: steps for name, _, steps, _ in jobs}, threading.Event()

    def hold(items, check):
        return {"hold": ready.wait()}

    def step(items, check):
        batches.append("".join(items))
        taken.update(items)
        return {name: name.upper() for name in items if taken[name] == needed[name]}

    def start(*arguments):
        futures.append(in_daemon(lambda: scheduler.run(*arguments, False)))
        while len(scheduler._line) < len(futures):
            time.sleep(0.001)

    start("hold", hold, never_cancelled, "hold")
    for name, kind, _, check in jobs:
        start(name, step, lambda check=check: batches and check(), kind)
    ready.set()
    return futures[1:], batches


def test_jobs_of_one_kind_share_steps_but_overtake_no_other():
    jobs = [("a", 1, 1), ("b", 1, 3), ("c", 2, 1), ("d", 1, 1)]
    futures, batches = lined_up([(*job, never_cancelled) for job in jobs])
    assert [future.result() for future in futures] == list("ABCD")
    assert batches == ["ab", "b", "b", "c", "d"]


def test_a_cancelled_job_leaves_the_others_to_finish():
    def cancelled():
        raise Cancelled

    (first, second), batches = lined_up([("a", 1, 9, cancelled), ("b", 1, 2, never_cancelled)])
    assert second.result() == "B" and batches == ["ab", "b"]
    with pytest.raises(Cancelled):
        first.result()
