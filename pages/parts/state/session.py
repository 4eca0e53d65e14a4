"""One browser tab: its work, how that came about, and the jobs behind it. It outlives a reload."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Literal, NamedTuple

import streamlit as st

from fdrcore.networks.recipe import Recipe
from pages.parts.state.benchmarks import DEFAULT_NETWORK, benchmark
from pages.parts.state.history import History
from pages.parts.state.jobs import Jobs
from pages.parts.state.work import Work


class Message(NamedTuple):
    text: str
    kind: Literal["info", "warning", "error"] = "error"
    rejected: Recipe | None = None  # a table that other reading options may rescue
    asks_for_n: bool = False  # the rejected table is a correlation matrix


def _put_away(old: Work, new: Work) -> Work:
    return old if old.recipe.key == new.recipe.key else old.lightened()


@dataclass(eq=False)
class Session:
    history: History[Work] = field(default_factory=lambda: History(Work(DEFAULT_NETWORK, benchmark()), _put_away))
    shelf: dict[str, Work] = field(default_factory=dict)  # the latest work on each other table, the newest last
    jobs: Jobs = field(default_factory=Jobs)
    loading: Lock = field(default_factory=Lock)
    message: Message | None = None
    awaits_upload: bool = False  # "Your data" is chosen, but there are none yet
    memory: dict[Hashable, Any] = field(default_factory=dict)  # small things that single widgets remember

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def tables(self) -> dict[str, Work]:
        return self.shelf | {self.work.table: self.work}

    @property
    def has_work(self) -> bool:
        """Whether the tab holds anything that its address would not bring back."""
        made = any(one.is_own or one.is_edited or one.pinned or one.checks for one in self.tables.values())
        return made or bool("study" in self.memory and self.memory["study"].history.past)

    def commit(self, new: Work) -> None:
        """One step that Undo takes back. After an InputError the last work is still in place."""
        _ = new.recipe.data, new.recipe.truth
        self._moving(lambda: self.history.add(new))

    def amend(self, **changes: Any) -> None:
        """A change that was not the user's, such as a check that finishes, is no step of its own."""
        self.history.now = self.work.changed(**changes)

    def undo(self) -> None:
        self._moving(self.history.undo)

    def redo(self) -> None:
        self._moving(self.history.redo)

    def _moving(self, move: Callable[[], None]) -> None:
        old = self.work
        move()
        new = self.work
        if new.table != old.table:
            self.shelf.pop(new.table, None)
            self.shelf[old.table] = old.lightened()
            self.awaits_upload = False
        if (new.recipe, new.search) != (old.recipe, old.search):
            self.message = None
        self.jobs.stop(old.wanted_jobs - new.wanted_jobs)
        if old.is_heavy and old.recipe.key != new.recipe.key:
            self.jobs.forget(old.recipe.key)


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
    return st.session_state.session


def work() -> Work:
    return session().work


def current_recipe() -> Recipe:
    return work().recipe


def change(**changes: Any) -> None:
    """How a widget changes the work. It takes the fields of Work."""
    session().commit(work().changed(**changes))
