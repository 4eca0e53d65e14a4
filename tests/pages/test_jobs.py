import gc
import time

from fdrcore.errors import Cancelled
from pages.parts.state.jobs import KEPT_JOBS, Jobs


def endless(progress):
    while True:
        progress.check()
        time.sleep(0.005)


def was_cancelled(job):
    return job.finished.wait(10) and isinstance(job.error, Cancelled)


def test_a_tab_keeps_only_its_latest_results_of_each_kind():
    jobs = Jobs()
    jobs.start(("layout", 0), lambda _: "kept").finished.wait()
    for number in range(3 * KEPT_JOBS):
        jobs.start(("search", number), lambda _, number=number: number).finished.wait()
    held = [number for number in range(3 * KEPT_JOBS) if jobs.find(("search", number))]
    assert held == list(range(2 * KEPT_JOBS, 3 * KEPT_JOBS))
    assert jobs.start(("layout", 0), endless).result == "kept"


def test_work_stops_when_nobody_waits_for_it():
    jobs = Jobs()
    replaced, latest = jobs.start(("search", 1), endless), jobs.start(("search", 2), endless)
    forgotten = jobs.start(("layout", "old table"), endless)
    jobs.forget("old table")
    assert was_cancelled(replaced)
    assert was_cancelled(forgotten)
    assert not latest.finished.is_set()
    del jobs
    gc.collect()
    assert was_cancelled(latest)
