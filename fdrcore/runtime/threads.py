"""Running work on several threads. Kernels release the GIL, so plain threads use every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import count
from threading import current_thread, main_thread
from typing import TypeVar

from fdrcore.runtime.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL = 0.2  # seconds between looks at Ctrl-C or a stop flag
BATCH_VALUES = 1 << 20  # enough to be worth a call, and few enough to stay in the cache

_limit: int | None = None


def _renew_pool() -> None:
    global _pool
    _pool = ThreadPoolExecutor(max_workers=4 * core_count(), thread_name_prefix="fdrcore")


def core_count() -> int:
    """The threads of any work that is not given a number."""
    return _limit or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def limit_threads(threads: int | None) -> None:
    """For the whole process, and so also for work that takes no `threads`, such as reading a file or its effects."""
    global _limit
    _limit = threads


_pool: ThreadPoolExecutor
_renew_pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_pool)


def run_workers(work: Callable[[], Result], threads: int | None, progress: Progress) -> list[Result]:
    """Call `work` here and on up to `threads - 1` other threads. The calls share one queue of their own.

    A call that has not started when this thread's call ends is withdrawn, so nested and
    concurrent jobs never wait for a place in the pool.
    """
    futures = [_pool.submit(work) for _ in range((threads or core_count()) - 1)]
    try:
        results = [work()]
        results += [_result(future) for future in futures if not future.cancel()]
    except KeyboardInterrupt:
        progress.cancel()
        raise
    progress.check()
    return results


def run_interruptibly(job: Callable[[], Result], progress: Progress) -> Result:
    """Python sees Ctrl-C only on the main thread and outside kernels, so that thread just waits."""
    if current_thread() is not main_thread():
        return job()
    future = _pool.submit(job)
    try:
        return _result(future)
    except KeyboardInterrupt:
        progress.cancel()
        raise


def _result(future: Future[Result]) -> Result:
    """On Windows before Python 3.14, Ctrl-C cannot interrupt a wait that has no time limit."""
    while not wait([future], POLL).done:
        pass
    return future.result()


def batches(count: int, size: int) -> list[slice]:
    return [slice(start, start + max(size, 1)) for start in range(0, count, max(size, 1))]


def map_threads(
    function: Callable[[Item], Result], items: Sequence[Item], threads: int | None, progress: Progress
) -> list[Result]:
    """`function` of each item, in order, advancing `progress` by one for each."""
    results: dict[int, Result] = {}
    tickets = count()

    def work() -> None:
        while (index := next(tickets)) < len(items):
            results[index] = function(items[index])
            progress.advance()

    run_workers(work, min(threads or core_count(), max(len(items), 1)), progress)
    return [results[index] for index in range(len(items))]
