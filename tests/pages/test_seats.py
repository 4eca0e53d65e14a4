import time

from fdrcore.cli.dashboard import CLASSROOM_VARIABLE, classroom_flags
from pages.parts.state.allowance import CLASSROOM
from pages.parts.state.seats import KEPT_SECONDS, RELOAD_SECONDS, Seats
from pages.parts.state.session import Session
from tests.pages.simulated_tab import SimulatedTab
from tests.pages.test_jobs import endless, was_cancelled


def test_a_reload_keeps_the_jobs_and_a_closed_tab_keeps_only_its_work_for_a_while():
    connected = {"first"}
    seats, session = Seats(connected.__contains__), Session()
    session.amend(pinned={"HR": [0, 0]})
    key, job, now = seats.add(session, "first").key, session.jobs.start(("search",), endless), time.monotonic()
    assert seats.take_back(key, "duplicate") is None

    connected.clear()
    seats.sweep(now + RELOAD_SECONDS - 1)
    assert seats.take_back(key, "second").session is session
    assert not job.cancelled
    seats.sweep(now + RELOAD_SECONDS + 5)
    assert was_cancelled(job)
    assert key in seats
    seats.sweep(now + KEPT_SECONDS + 5)
    assert key not in seats


def test_in_a_class_slow_jobs_take_turns_and_none_runs_for_ever(monkeypatch):
    monkeypatch.setenv(CLASSROOM_VARIABLE, "1")
    jobs = Session().jobs
    first = jobs.start(("study",), lambda progress: progress.begin("Working", 1) or endless(progress), slow=True)
    while first.progress.stage != "Working":
        time.sleep(0.01)
    second = jobs.start(("stability",), lambda _: "done", slow=True)
    assert not second.finished.wait(0.1)
    second.started += 10
    jobs.stop_overdue(first.started + CLASSROOM.job_seconds + 1)
    assert was_cancelled(first)
    assert second.finished.wait(5)
    assert second.result == "done"
    assert "at most 54,054 rows" in SimulatedTab(network="alarm", rows=100_000).text


def test_the_flags_for_a_class_keep_localhost_and_need_no_look_up():
    flags = set(classroom_flags("teacher.example.edu"))
    assert flags >= {f"--server.allowedHosts={host}" for host in ("teacher.example.edu", "localhost", "127.0.0.1")}
    assert flags >= {"--server.address=0.0.0.0", "--browser.serverAddress=teacher.example.edu"}
    assert "--server.address=127.0.0.1" in classroom_flags("class.localhost")
