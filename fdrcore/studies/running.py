"""Running a study on local threads or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from itertools import islice
from os import PathLike
from typing import Any

from fdrcore.errors import check_result
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import POLL, core_count
from fdrcore.search.settings import check_count
from fdrcore.studies.cluster import on_cluster
from fdrcore.studies.design import Replicate, Study
from fdrcore.studies.journal import Journal
from fdrcore.studies.replicate import run_replicate
from fdrcore.studies.runs import Run
from fdrcore.studies.summary import StudyResult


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
    """Run every replicate of a study. Threads and clusters give the same numbers.

    Parameters
    ----------
    study : Study
    path : path, optional
        A file to which each replicate is added as it finishes. Those already in it are not run again.
    earlier : StudyResult, optional
        Its replicates are reused where it shares them with this study.
    threads : int, default all cores
    cluster : dask.distributed.Client or str, optional
        A client, or a scheduler's address, to run on instead.
    progress : Progress, optional
    watch : callable, optional
        Is given the StudyResult so far after each replicate.

    Returns
    -------
    StudyResult
        With the DataFrames `summary`, `table` and `curves`.

    Examples
    --------
    >>> import fdrcore
    >>> result = fdrcore.run_study(fdrcore.Study(networks=["asia"], sizes=[200, 500], replicates=2))
    >>> len(result.runs), len(result.table)
    (4, 2)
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

    with _executor(threads, cluster, progress) as (executor, workers, check):

        def submit(replicate: Replicate) -> Future[list[Run]]:
            # Every worker has the catalogue, but may not have the user's files.
            network = (
                None if cluster and replicate.network not in conditions["files"] else study.sources[replicate.network]
            )
            return executor.submit(run_replicate, study, replicate, network, None if cluster else progress.child())

        waiting = [replicate for replicate in plan if replicate not in runs]
        with closing(_as_finished(submit, waiting, 2 * workers, check)) as finished:
            for replicate, new in finished:
                runs[replicate] = new
                if journal:
                    journal.add(replicate, new)
                if watch:
                    watch(StudyResult(conditions, dict(runs)))
                progress.advance()
    return StudyResult(conditions, runs)


def _as_finished(
    submit: Callable[[Replicate], Future[list[Run]]],
    replicates: Sequence[Replicate],
    window: int,
    check: Callable[[], None],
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
            check()
    finally:
        for future in running:
            future.cancel()


@contextmanager
def _executor(
    threads: int | None, cluster: Any, progress: Progress
) -> Iterator[tuple[Executor, int, Callable[[], None]]]:
    """An executor, the number of replicates that it runs at once, and a check that raises if the study must stop."""
    if cluster:
        with on_cluster(cluster, progress) as watched:
            yield watched.executor, watched.threads, watched.check
        return
    workers = threads or core_count()
    with one_blas_thread(), ThreadPoolExecutor(workers) as executor:
        try:
            yield executor, workers, progress.check
        except BaseException:
            progress.cancel()  # or leaving the pool would wait for its running searches
            raise
