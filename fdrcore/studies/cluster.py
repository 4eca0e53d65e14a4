"""A Dask cluster that a study runs on. Dask waits for ever for workers, so their absence is watched for here."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from time import monotonic, sleep
from typing import Any

from fdrcore import __version__
from fdrcore.errors import InputError
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import POLL

CONNECT_TIMEOUT = 10  # seconds
PATIENCE = 15  # seconds without a worker, which is enough for one to start or restart
VERSION = "fdrcore:__version__"
RESUME = "Replicates that were written to the study's file are kept, and the same call resumes it."


class Cluster:
    def __init__(self, client: Any, progress: Progress) -> None:
        self._client, self._progress = client, progress
        self._staffed = monotonic()  # when it last had a worker
        self.threads = 0
        self.check()
        while not self.threads:
            sleep(POLL)
            self.check()
        self._check_installed()
        self.executor: Executor = client.get_executor(pure=False)

    def check(self) -> None:
        self._progress.check()
        if self.threads and monotonic() - self._staffed < 1:
            return
        if self._client.status != "running":
            raise ConnectionError
        self.threads = sum(self._client.nthreads().values())
        if self.threads:
            self._staffed = monotonic()
        elif monotonic() - self._staffed > PATIENCE:
            raise InputError(f"The Dask cluster has had no worker for {PATIENCE} seconds. Start one. {RESUME}")

    def _check_installed(self) -> None:
        """A machine without this release would give other numbers, or fail with an error about unpickling."""
        try:
            workers = self._client.run(resolve_name, VERSION)
            versions = {self._client.run_on_scheduler(resolve_name, VERSION), *workers.values()}
        except ImportError:
            versions = set()
        if versions != {__version__}:
            raise InputError(f"Install fdrcore {__version__} on the cluster's scheduler and on each of its workers.")


@contextmanager
def on_cluster(cluster: Any, progress: Progress) -> Iterator[Cluster]:
    """`cluster` is a client or a scheduler's address. Its failures within the block become InputError."""
    try:
        from distributed import KilledWorker
    except ImportError:
        raise InputError("A cluster needs Dask. Install it with: pip install 'fdrcore[dask]'") from None
    with ExitStack() as stack:
        client = stack.enter_context(_connect(cluster)) if isinstance(cluster, str) else cluster
        if not hasattr(client, "run_on_scheduler"):
            raise InputError(f"cluster must be a Dask client or a scheduler's address, not {client!r}.")
        try:
            yield Cluster(client, progress)
        except KilledWorker:
            raise InputError(
                f"Dask's workers died repeatedly on one replicate. Give them more memory. {RESUME}"
            ) from None
        except (CancelledError, OSError):
            raise InputError(f"The connection to the Dask scheduler was lost. Start it again. {RESUME}") from None


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        return Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, and that it is running."
        ) from error
