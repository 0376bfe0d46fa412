import threading
import time
from concurrent.futures import ThreadPoolExecutor

from docshift.models.process.priority_lock import PriorityLock


def test_background_work_gives_way_and_is_begun_again():
    turns, events, served = PriorityLock(), [], threading.Event()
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
        background = pool.submit(turns.take, slow, lambda: None, True)
        begun.wait()
        turns.take(urgent, lambda: None, False)
        assert background.result() == "done"
    assert events == ["background", "urgent", "background"]
    assert not turns.busy
