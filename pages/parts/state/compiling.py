"""Noticing when Numba is at work, which makes a first run slow."""

from time import perf_counter

from numba.core import event


class Activity(event.Listener):
    def __init__(self, kind: str) -> None:
        self.started = self.ended = 0
        self.seconds = self._since = 0.0
        event.register(kind, self)

    @property
    def busy(self) -> bool:
        return self.started > self.ended

    def on_start(self, _: event.Event) -> None:
        if not self.busy:
            self._since = perf_counter()
        self.started += 1

    def on_end(self, _: event.Event) -> None:
        self.ended += 1
        if not self.busy:
            self.seconds += perf_counter() - self._since


COMPILING = Activity("numba:compile")
LOADING = Activity("numba:compiler_lock")  # compiling, or reading compiled code from the disk
