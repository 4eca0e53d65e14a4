"""Watching and cancelling a job from another thread."""

import numpy as np

from fdrcore.errors import Cancelled


class Progress:
    """Pass one to a long call, to watch or stop it from any other thread.

    Attributes
    ----------
    stage : str
        What the call is doing.
    fraction : float
        The share of that stage that is finished.

    Examples
    --------
    >>> import fdrcore
    >>> progress = fdrcore.Progress()
    >>> progress.cancel()
    >>> try:
    ...     fdrcore.learn(fdrcore.load_network("asia").sample(200), progress=progress)
    ... except fdrcore.Cancelled:
    ...     print("stopped")
    stopped
    """

    def __init__(self) -> None:
        self.stage = "Starting"
        self.total = 1
        self.done = np.zeros(1, np.int64)
        self.stop = np.zeros(1, np.int64)

    @property
    def fraction(self) -> float:
        """The share of the current stage that is finished."""
        return min(int(self.done[0]) / self.total, 1.0)

    def cancel(self) -> None:
        """Make the call raise Cancelled."""
        self.stop[0] = 1

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def begin(self, stage: str, total: int) -> None:
        self.check()
        self.done[0] = 0
        self.stage, self.total = stage, max(total, 1)

    def advance(self, steps: int = 1) -> None:
        self.check()
        self.done[0] += steps

    def child(self) -> "Progress":
        """For a step inside this job: it is cancelled with the job, but keeps its own count."""
        child = Progress()
        child.stop = self.stop
        return child
