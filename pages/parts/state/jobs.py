"""Long work runs on a thread of its own, so that a page stays alive, shows progress and can cancel."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from fdrcore.runtime.progress import Progress
from pages.parts.state.allowance import allowance

Result = TypeVar("Result")

# A key names the kind of work first, and then everything that its result depends on.
Key = tuple[Hashable, ...]

KEPT_JOBS = 8  # of each kind, in each tab

_everyones_jobs: weakref.WeakSet["Job[Any]"] = weakref.WeakSet()
_everyones_lock = threading.Lock()


class Job(Generic[Result]):
    """One call of `work(progress)`. When it has finished, it has a `result` or an `error`."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.progress = Progress()
        self.result: Result | None = None
        self.error: Exception | None = None
        self.finished = threading.Event()
        self.started = monotonic()
        self.overdue = False  # it was stopped for taking longer than a tab is allowed
        with _everyones_lock:
            _everyones_jobs.add(self)
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def cancelled(self) -> bool:
        return self.result is None and bool(self.progress.stop[0])

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.result = work(self.progress)
        except Exception as error:
            self.error = error
        finally:
            self.finished.set()


class Jobs:
    """One browser tab's most recent jobs. They are also its cache: the same key is never worked out twice."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[Key, Job[Any]] = OrderedDict()
        self._turns = threading.Semaphore(allowance().slow_jobs)
        weakref.finalize(self, _cancel, self._jobs.values())  # nobody waits for a closed tab's work

    def find(self, key: Key) -> Job[Any] | None:
        if key in self._jobs:
            self._jobs.move_to_end(key)
        return self._jobs.get(key)

    def start(self, key: Key, work: Callable[[Progress], Result], slow: bool = False) -> Job[Result]:
        """The job with this key. A new one replaces any unfinished job of the same kind. A slow one waits its turn."""
        if job := self.find(key):
            return job
        for other in self._like(key):
            if (job := self._jobs.get(other)) and job.result is None:
                self.drop(other)
        for other in self._like(key)[: 1 - KEPT_JOBS]:
            self.drop(other)
        self._jobs[key] = job = Job(partial(self._in_turn, self._turns, work) if slow else work)
        return job

    @staticmethod
    def _in_turn(turns: threading.Semaphore, work: Callable[[Progress], Result], progress: Progress) -> Result:
        while not turns.acquire(timeout=0.2):
            progress.begin("Waiting for this tab's other job", 1)
        try:
            return work(progress)
        finally:
            turns.release()

    def _like(self, key: Key) -> list[Key]:
        """The keys of the same kind, from the least recently used."""
        return [other for other in list(self._jobs) if other[0] == key[0]]

    def drop(self, key: Key) -> None:
        if job := self._jobs.pop(key, None):
            job.progress.cancel()

    def stop(self, keys: Iterable[Key] | None = None) -> None:
        """Drop those of these jobs, or of all, that have no result. Whoever asks for one again starts it afresh."""
        for key in list(self._jobs if keys is None else keys):
            if (job := self._jobs.get(key)) and job.result is None:
                self.drop(key)

    def stop_overdue(self, now: float) -> None:
        for job in list(self._jobs.values()):
            if not job.finished.is_set() and now - job.started > allowance().job_seconds:
                job.overdue = True
                job.progress.cancel()

    def forget(self, part: Hashable) -> None:
        """Drop every job that depends on `part`."""
        for key in list(self._jobs):
            if part in key:
                self.drop(key)


def _cancel(jobs: Iterable[Job[Any]]) -> None:
    for job in list(jobs):
        job.progress.cancel()


def cancel_every_job() -> None:
    """For shutdown, which would otherwise wait for running searches."""
    with _everyones_lock:
        _cancel(_everyones_jobs)
