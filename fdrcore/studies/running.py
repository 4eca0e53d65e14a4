"""Running a study on local threads or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from os import PathLike
from pkgutil import resolve_name
from typing import Any

from fdrcore import __version__
from fdrcore.errors import InputError, check_result
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import core_count
from fdrcore.search.settings import check_count
from fdrcore.studies.design import Replicate, Study
from fdrcore.studies.journal import Journal
from fdrcore.studies.replicate import run_replicate
from fdrcore.studies.runs import Run
from fdrcore.studies.summary import StudyResult

POLL = 0.2  # seconds between looks at the stop flag
CONNECT_TIMEOUT = 10
VERSION = "fdrcore:__version__"


def run_study(
    study: Study,
    *,
    path: str | PathLike[str] | None = None,
    earlier: StudyResult | None = None,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress | None = None,
    watch: Callable[[StudyResult], None] | None = None,
) -> StudyResult:
    """Run every replicate, on `threads` local threads or on a `cluster`: a Dask client or a scheduler's address.

    With a `path`, each replicate is written as it finishes, and those already in the file are not run again.
    Nor are those that an `earlier` result shares with this study. `watch` is given the results so far after each one.
    """
    check_result(study, Study, "run_study", "Study")
    if threads is not None:
        check_count("threads", threads, least=1)
    progress = progress or Progress()
    conditions, plan = study.conditions, study.plan()
    journal = None if path is None else Journal(path, conditions)
    runs = journal.earlier.shared_with(study) if journal else {}
    for replicate, reused in (earlier.shared_with(study) if earlier else {}).items():
        if journal and replicate not in runs:
            journal.add(replicate, reused)
        runs[replicate] = reused
    progress.begin("Running replicates", len(plan))
    progress.advance(len(runs))

    with _executor(threads, cluster, progress) as (executor, workers):

        def submit(replicate: Replicate) -> Future[list[Run]]:
            # Every worker has the catalogue, but may not have the user's files.
            network = (
                None if cluster and replicate.network not in conditions["files"] else study.sources[replicate.network]
            )
            return executor.submit(run_replicate, study, replicate, network, None if cluster else progress.child())

        waiting = [replicate for replicate in plan if replicate not in runs]
        with closing(_as_finished(submit, waiting, 2 * workers, progress)) as finished:
            for replicate, new in finished:
                runs[replicate] = new
                if journal:
                    journal.add(replicate, new)
                if watch:
                    watch(StudyResult(conditions, dict(runs)))
                progress.advance()
    return StudyResult(conditions, runs)


def _as_finished(
    submit: Callable[[Replicate], Future[list[Run]]], replicates: Sequence[Replicate], window: int, progress: Progress
) -> Generator[tuple[Replicate, list[Run]], None, None]:
    """Only `window` replicates are handed out at a time, so that they finish roughly in order."""
    queue = iter(replicates)
    running: dict[Future[list[Run]], Replicate] = {}
    try:
        while True:
            running |= {submit(replicate): replicate for replicate in islice(queue, window - len(running))}
            if not running:
                return
            for future in wait(running, POLL, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            progress.check()
    finally:
        for future in running:
            future.cancel()


@contextmanager
def _executor(threads: int | None, cluster: Any, progress: Progress) -> Iterator[tuple[Executor, int]]:
    """An executor and the number of replicates that it runs at once."""
    with ExitStack() as stack:
        if cluster:
            client = stack.enter_context(_connect(cluster)) if isinstance(cluster, str) else cluster
            _check_installed(client)
            executor, workers = client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
        else:
            workers = threads or core_count()
            stack.enter_context(one_blas_thread())
            executor = stack.enter_context(ThreadPoolExecutor(workers))
        try:
            yield executor, workers
        except BaseException:
            progress.cancel()  # or leaving the pool would wait for its running searches
            raise


def _check_installed(client: Any) -> None:
    """A machine without this release would give other numbers, or fail with an error about unpickling."""
    if not hasattr(client, "run_on_scheduler"):
        raise InputError(f"cluster must be a Dask client or a scheduler's address, not {client!r}.")
    try:
        versions = {client.run_on_scheduler(resolve_name, VERSION), *client.run(resolve_name, VERSION).values()}
    except ImportError:
        versions = set()
    if versions != {__version__}:
        raise InputError(f"Install fdrcore {__version__} on the cluster's scheduler and on each of its workers.")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A cluster needs Dask. Install it with: pip install 'fdrcore[dask]'") from error
    try:
        return Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, and that it is running."
        ) from error
