"""Undo and redo: a list of immutable values."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")

STEPS = 200


class History(Generic[Value]):
    """`put_away(old, new)` gives the form in which a value is kept once another has taken its place."""

    def __init__(self, first: Value, put_away: Callable[[Value, Value], Value] = lambda old, _: old) -> None:
        self.now, self._put_away = first, put_away
        self.past: deque[Value] = deque(maxlen=STEPS)
        self.future: deque[Value] = deque()

    def add(self, value: Value) -> None:
        if value is not self.now:
            self.future.clear()
            self._step(value, self.past)

    def undo(self) -> None:
        if self.past:
            self._step(self.past.pop(), self.future)

    def redo(self) -> None:
        if self.future:
            self._step(self.future.pop(), self.past)

    def revise(self, revised: Callable[[Value], Value]) -> None:
        """For news that is no step of its own, and holds for the values on either side too."""
        self.now = revised(self.now)
        self.past, self.future = (deque(map(revised, list(values)), STEPS) for values in (self.past, self.future))

    def _step(self, value: Value, behind: deque[Value]) -> None:
        behind.append(self._put_away(self.now, value))
        self.now = value
