"""Undo and redo: a list of immutable values."""

from collections.abc import Callable
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")

STEPS = 200


class History(Generic[Value]):
    """`put_away(old, new)` gives the form in which a value is kept once another has taken its place."""

    def __init__(self, first: Value, put_away: Callable[[Value, Value], Value] = lambda old, _: old) -> None:
        self.now, self._put_away = first, put_away
        self.past: list[Value] = []
        self.future: list[Value] = []
        self._lock = Lock()  # a job revises from its own thread

    def add(self, value: Value) -> None:
        with self._lock:
            if value is not self.now:
                self.future.clear()
                self._step(value, self.past)
                del self.past[:-STEPS]

    def undo(self) -> None:
        with self._lock:
            if self.past:
                self._step(self.past.pop(), self.future)

    def redo(self) -> None:
        with self._lock:
            if self.future:
                self._step(self.future.pop(), self.past)

    def revise(self, revised: Callable[[Value], Value]) -> None:
        """For news that is no step of its own, and holds for the values on either side too."""
        with self._lock:
            self.now = revised(self.now)
            self.past, self.future = list(map(revised, self.past)), list(map(revised, self.future))

    def _step(self, value: Value, behind: list[Value]) -> None:
        behind.append(self._put_away(self.now, value))
        self.now = value
