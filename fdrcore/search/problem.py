"""A Dataset and Settings, made ready for the kernels."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError
from fdrcore.kernels.citests import independence
from fdrcore.kernels.citests.binding import MixedTest, bind
from fdrcore.kernels.citests.counting import Counter
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import FORBIDDEN, REQUIRED, Rules
from fdrcore.kernels.skeleton.second_look import MAX_SET
from fdrcore.kernels.skeleton.subsets import Evidence
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.caching import cached_property
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly, run_workers
from fdrcore.search.citests.features import Features, linear_test_factory, raw_features, scored_features
from fdrcore.search.citests.reliability import rows_needed, size_factors
from fdrcore.search.citests.tables import counter_factory, table_test_factory
from fdrcore.search.knowledge import allowed_arcs, arc_positions, tier_numbers
from fdrcore.search.links import Links
from fdrcore.search.settings import Settings

Result = TypeVar("Result")

POOL = 5
LARGEST_UNLIMITED_SET = 30  # a search that reached it would have made a billion tests for one pair
QUICK_WORK = 1e9  # pairs times rows: a bounded search of this size ends within a second or so
THREADED_CELLS = 1 << 16  # in a smaller table, waking a thread costs more than it saves


def position_of(data: Dataset, name: Hashable) -> int:
    if name not in data.names:
        raise InputError(f"There is no variable {name!r} in the analysis. Check its spelling, and the data notes.")
    return data.names.index(name)


class Problem:
    """Kernels see the variables in order of name, so that the order of the columns never changes a result.

    `order` turns a kernel's number for a variable into its position in the Dataset, and `place` turns it back.
    """

    def __init__(
        self, data: Dataset, settings: Settings, threads: int | None, progress: Progress, largest_set: int = 0
    ) -> None:
        self.data, self.settings, self.progress = data, settings, progress
        self.size = len(data.names)
        self.threads = threads if self.size * max(data.n_rows, 20 * self.size) >= THREADED_CELLS else 1
        keys = [str(name) for name in data.names]
        self.order = np.array(sorted(range(self.size), key=keys.__getitem__))
        self.place = np.argsort(self.order)
        self.calibrated = settings.test == "auto"
        self.max_k = min(LARGEST_UNLIMITED_SET if settings.max_k is None else settings.max_k, LARGEST_UNLIMITED_SET)
        self.largest_set = max(self.max_k, MAX_SET, largest_set)
        self.target = None if settings.target is None else self.number_of(settings.target)
        self.trace_rows = 0
        self.workers: list[tuple[Test, Rules]] = []
        self._idle: list[tuple[Test, Rules]] = []

    def number_of(self, name: Hashable) -> int:
        return int(self.place[position_of(self.data, name)])

    @property
    def uses_tables_only(self) -> bool:
        return self.settings.test != "fisher-z" and not len(self.data.numbers)

    @property
    def is_flexible(self) -> bool:
        """Whether the thorough linear test has more to condition on than the plain one: curves, steps or cells."""
        return self.calibrated and (len(self.data.codes) > 0 or len(self.features.features) > self.size)

    @cached_property
    def features(self) -> Features:
        with one_blas_thread():
            if self.calibrated:
                return scored_features(self.data, self.order, self.threads, self.progress)
            return raw_features(self.data, self.order)

    @cached_property
    def new_counter(self) -> Callable[[], Counter]:
        return counter_factory(self.data, self.order, self.largest_set)

    @cached_property
    def new_linear_test(self) -> Callable[[], Test]:
        return linear_test_factory(self.data, self.features, self.largest_set, self.calibrated)

    @cached_property
    def new_test(self) -> Callable[[], Test]:
        """Each call gives a test with its own scratch space."""
        data = self.data
        if self.uses_tables_only:
            return table_test_factory(self.new_counter, data.n_rows, self.calibrated)
        if self.settings.test == "g":
            raise InputError(
                f"The G test needs categories, but {data.names[int(np.argmax(data.is_numeric))]!r} is numeric. "
                "Use the calibrated test (auto), or bin the column."
            )
        new_linear = self.new_linear_test
        if not self.calibrated or not len(data.codes):
            return new_linear
        new_tables = table_test_factory(self.new_counter, data.n_rows, calibrated=True)
        return lambda: bind(MixedTest(new_tables(), new_linear(), ~data.is_numeric[self.order]))

    @cached_property
    def allowed_arcs(self) -> NDArray[np.bool_]:
        """[a, b]: prior knowledge allows a to be a parent of b."""
        return allowed_arcs(self.data)[np.ix_(self.order, self.order)]

    @property
    def required_arcs(self) -> NDArray[np.int64]:
        return self.place[arc_positions(self.data, self.data.knowledge.required)]

    @cached_property
    def known_status(self) -> NDArray[np.int8]:
        """FREE, FORBIDDEN or REQUIRED for each pair, by prior knowledge. Empty without any."""
        if not self.data.knowledge:
            return np.empty((0, 0), np.int8)
        status = np.where(self.allowed_arcs | self.allowed_arcs.T, np.int8(independence.FREE), np.int8(FORBIDDEN))
        causes, effects = self.required_arcs
        status[causes, effects] = status[effects, causes] = REQUIRED
        np.fill_diagonal(status, FORBIDDEN)
        return status

    @cached_property
    def set_aside(self) -> dict[int, list[int]]:
        """Derived columns, with their sources. Given one of them its source can look independent of everything."""
        if not self.calibrated:
            return {}
        derived = {
            int(self.place[entry.column]): self.place[list(entry.sources)].tolist() for entry in self.data.derived
        }
        if self.target in derived:
            # The target is searched, so it is the sources that would hide its links.
            return {source: [self.target] for source in derived[self.target]} | {
                column: sources for column, sources in derived.items() if column != self.target
            }
        return derived

    @cached_property
    def status(self) -> NDArray[np.int8]:
        """`known_status`, with the columns that are set aside kept out of the search."""
        if not self.set_aside:
            return self.known_status
        status = self.known_status.copy() if self.known_status.size else np.zeros((self.size, self.size), np.int8)
        aside = list(self.set_aside)
        status[aside] = status[:, aside] = FORBIDDEN
        return status

    @property
    def hypotheses(self) -> int:
        if self.target is not None:
            return self.size - 1 if not self.known_status.size else int(np.sum(self.known_status[self.target] == 0))
        if self.known_status.size:
            return int(np.count_nonzero(self.known_status == independence.FREE)) // 2
        return self.size * (self.size - 1) // 2

    @cached_property
    def rules(self) -> Rules:
        settings, data = self.settings, self.data
        variables = np.ones((self.size, 3), np.int64)
        variables[:, independence.TIER] = tier_numbers(data)[self.order] if data.knowledge.tiers else -1
        if settings.reliability != "none" and settings.test != "fisher-z":
            levels = np.array([len(data.labels[variable]) for variable in self.order])
            variables[:, independence.ENDS], variables[:, independence.STRATA] = size_factors(
                levels, settings.reliability
            )
        return Rules(
            ceiling=float(np.log(settings.alpha)),
            max_k=int(self.max_k),
            pool=POOL if self.calibrated and settings.max_k is not None else self.size,
            as_odds=False,
            rows=data.n_rows,
            variables=variables,
            rows_needed=rows_needed(settings),
            status=self.status,
            watched=np.empty(0, np.int64),
            stop=self.progress.stop,
            tally=np.empty(0, np.int64),
            trace=np.empty((0, 0)),
        )

    def watch(self, keys: NDArray[np.int64], capacity: int) -> None:
        """From now on each thread records up to `capacity` tests of the pairs with these sorted keys."""
        self.rules, self.trace_rows = self.rules._replace(watched=keys), capacity
        self.workers, self._idle = [], []

    @property
    def test_count(self) -> int:
        return sum(int(rules.tally[independence.TESTS]) for _, rules in self.workers)

    def new_evidence(self, others: NDArray[np.int64]) -> Evidence:
        return Evidence(others, np.empty(len(others)), np.zeros((len(others), self.largest_set + 1), np.int64))

    def new_links(self, x: NDArray[np.int64], y: NDArray[np.int64]) -> Links:
        """Links that no test has weakened yet."""
        return Links(x.copy(), y.copy(), np.full(len(x), -np.inf), self.new_evidence(y).sets)

    def new_scratch(self, rows: int) -> NDArray[np.int64]:
        return np.empty((rows, max(self.size, self.largest_set) + 2), np.int64)

    def begin(self, stage: str, total: int) -> None:
        self.new_test, self.rules  # noqa: B018 (prepared here, once, and not by each thread)
        self.progress.begin(stage, total)

    def run(self, stage: str, total: int, work: Callable[[Test, Rules], Result], **changes: Any) -> list[Result]:
        """Calls `work` on each thread, with its own test and rules. `progress.done` is their shared queue."""
        self.begin(stage, total)
        threads = self.threads if total > 1 else 1
        return run_workers(lambda: self.call(work, **changes), threads, self.progress)

    def interruptibly(self, job: Callable[[], Result]) -> Result:
        """Runs a job that may be long so that Ctrl-C stops it."""
        quick = self.size * self.size * max(self.data.n_rows, 1000) < QUICK_WORK and self.rules.pool == POOL
        quick = quick and self.settings.method != "consensus"
        return job() if quick else run_interruptibly(job, self.progress)

    def call(self, work: Callable[[Test, Rules], Result], **changes: Any) -> Result:
        """Calls `work` once, on this thread."""
        try:
            worker = self._idle.pop()
        except IndexError:
            trace = np.empty((self.trace_rows, independence.TRACE_HEAD + self.largest_set + 1))
            # The tally fills two cache lines, so that no other thread writes beside it.
            worker = self.new_test(), self.rules._replace(tally=np.zeros(16, np.int64), trace=trace)
            self.workers.append(worker)
        try:
            return work(worker[0], worker[1]._replace(**changes) if changes else worker[1])
        finally:
            self._idle.append(worker)
