"""A Dataset and Settings, made ready for the kernels."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError
from fdrcore.kernels.citests import independence
from fdrcore.kernels.citests.independence import FORBIDDEN, Rules
from fdrcore.kernels.skeleton.second_look import MAX_SET
from fdrcore.kernels.skeleton.subsets import Evidence
from fdrcore.runtime.caching import cached_property
from fdrcore.runtime.progress import Progress
from fdrcore.search.citests.prepared import PreparedTest
from fdrcore.search.citests.reliability import counted_constants, rows_needed, size_factors
from fdrcore.search.knowledge import Constraints, tier_numbers
from fdrcore.search.links import Links
from fdrcore.search.numbering import by_content, by_name
from fdrcore.search.settings import Settings
from fdrcore.search.steps.hubs import hub_pool
from fdrcore.search.steps.relations import Relations
from fdrcore.search.workers import Workers
from fdrcore.vocabulary import METHODS, TESTS
from fdrcore.vocabulary.terms import load

LARGEST_UNLIMITED_SET = 30  # a search that reached it would have made a billion tests for one pair
THREADED_CELLS = 1 << 16  # in a smaller table, waking a thread costs more than it saves


def position_of(data: Dataset, name: Hashable) -> int:
    if name not in data.names:
        raise InputError(f"There is no variable {name!r} in the analysis. Check its spelling, and the data notes.")
    return data.names.index(name)


class Problem:
    """`order` turns a kernel's number for a variable into its position in the Dataset, and `place` turns it back."""

    def __init__(
        self, data: Dataset, settings: Settings, threads: int | None, progress: Progress, largest_set: int = 0
    ) -> None:
        self.data, self.settings, self.progress = data, settings, progress
        self.size = len(data.names)
        small = self.size * max(data.n_rows, 20 * self.size) < THREADED_CELLS
        self.threads = 1 if small and METHODS[settings.method].quick else threads
        self.order = by_content(data) if METHODS[settings.method].random else by_name(data)
        self.place = np.argsort(self.order)
        self.max_k = min(LARGEST_UNLIMITED_SET if settings.max_k is None else settings.max_k, LARGEST_UNLIMITED_SET)
        self.largest_set = max(self.max_k, MAX_SET, largest_set)
        self.target = None if settings.target is None else int(self.place[position_of(data, settings.target)])
        self.known = Constraints(data, self.order)
        self.relations = Relations(data.derived if settings.runs("derived_columns") else (), self.place)
        self.test: PreparedTest = load(TESTS[settings.test].prepare)(
            data, self.order, self.largest_set, self.threads, progress
        )

    @cached_property
    def set_aside(self) -> dict[int, list[int]]:
        from fdrcore.search.steps.derived import columns_to_set_aside  # the steps build on this module

        return columns_to_set_aside(self)

    @cached_property
    def status(self) -> NDArray[np.int8]:
        """`known.status`, with the columns that are set aside kept out of the search."""
        if not self.set_aside:
            return self.known.status
        status = self.known.status.copy() if self.known.status.size else np.zeros((self.size, self.size), np.int8)
        aside = list(self.set_aside)
        status[aside] = status[:, aside] = FORBIDDEN
        return status

    @property
    def hypotheses(self) -> int:
        constants = len(counted_constants(self.data, self.settings))
        with_constants = constants if self.target is not None else constants * self.size + math.comb(constants, 2)
        return self.known.free_pairs(self.target) + with_constants

    @cached_property
    def rules(self) -> Rules:
        settings, data = self.settings, self.data
        variables = np.ones((self.size, 3), np.int64)
        variables[:, independence.TIER] = tier_numbers(data)[self.order] if data.knowledge.tiers else -1
        if settings.reliability != "none" and TESTS[settings.test].counts_cells:
            levels = np.array([len(data.labels[variable]) for variable in self.order])
            variables[:, independence.ENDS], variables[:, independence.STRATA] = size_factors(
                levels, settings.reliability
            )
        return Rules(
            ceiling=float(np.log(settings.alpha)),
            max_k=int(self.max_k),
            pool=hub_pool(settings) or self.size,
            as_odds=False,
            skips_blind=settings.runs("blind_tests"),
            rows=round(data.n_rows * data.row_share),
            variables=variables,
            rows_needed=rows_needed(settings),
            status=self.status,
            watched=np.empty(0, np.int64),
            stop=self.progress.stop,
            tally=np.empty(0, np.int64),
            trace=np.empty((0, 0)),
            marginals=np.empty((0, 0)),
        )

    @cached_property
    def workers(self) -> Workers:
        return Workers(self.test.new_test, self.rules, self.threads, self.progress)

    def watch(self, keys: NDArray[np.int64], capacity: int) -> None:
        """From now on each thread records up to `capacity` tests of the pairs with these sorted keys."""
        trace = np.empty((capacity, independence.TRACE_HEAD + self.largest_set + 1))
        rules = self.rules._replace(watched=keys, trace=trace)
        self.workers = Workers(self.test.new_test, rules, self.threads, self.progress)

    def new_evidence(self, others: NDArray[np.int64]) -> Evidence:
        """For the subset search, whose millions of candidates need no room for larger sets."""
        return Evidence(others, np.empty(len(others)), np.zeros((len(others), self.max_k + 1), np.int64))

    def widened(self, links: Links) -> Links:
        """With room for the largest sets."""
        sets = np.zeros((len(links.x), self.largest_set + 1), np.int64)
        sets[:, : links.sets.shape[1]] = links.sets
        return links._replace(sets=sets)

    def new_links(self, x: NDArray[np.int64], y: NDArray[np.int64]) -> Links:
        """Links that no test has weakened yet."""
        return Links(x.copy(), y.copy(), np.full(len(x), -np.inf), np.zeros((len(x), self.largest_set + 1), np.int64))

    def required_links(self) -> Links:
        return self.new_links(*np.nonzero(np.triu(self.known.status == independence.REQUIRED)))

    def new_scratch(self, rows: int) -> NDArray[np.int64]:
        return np.empty((rows, max(self.size, self.largest_set) + 2), np.int64)
