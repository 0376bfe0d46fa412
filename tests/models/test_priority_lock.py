import threading
import time
from concurrent.futures import ThreadPoolExecutor

from docshift.models.process.priority_lock import PriorityLock


def test_background_work_is_preempted_and_restarts():
    lock, events, served = PriorityLock(), [], threading.Event()
    begun = threading.Event()

    def slow(check):
        events.append("background")
        begun.set()
        while not served.is_set():
            check()
            time.sleep(0.001)
        return "done"

    def urgent(check):
        check()
        events.append("urgent")
        served.set()

    with ThreadPoolExecutor() as pool:
        background = pool.submit(lock.run, slow, lambda: None, True)
        begun.wait()
        lock.run(urgent, lambda: None, False)
        assert background.result() == "done"
    assert events == ["background", "urgent", "background"]
    assert not lock.busy
