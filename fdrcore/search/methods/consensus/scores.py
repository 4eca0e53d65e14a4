"""The two models of a variable given its parents: contingency tables, and a linear model of the features."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from fdrcore.kernels.citests.basis import FULL_WIDTH
from fdrcore.kernels.citests.handles import Test
from fdrcore.kernels.citests.independence import Rules
from fdrcore.kernels.order_mcmc.candidates import Additions, linear_additions, test_additions
from fdrcore.kernels.order_mcmc.dirichlet import Dirichlet
from fdrcore.kernels.order_mcmc.families import Families, Prior
from fdrcore.kernels.order_mcmc.linear_families import RANK, LinearModel, Walk, score_linear
from fdrcore.kernels.order_mcmc.table_families import score_tables
from fdrcore.search.problem import Problem
from fdrcore.search.rows.own_past import own_pasts

LEAST_COST = 1.0  # of a parent, as log prior odds, so that a network of few variables is sparse too
CONCENTRATIONS = np.array([np.geomspace(0.3, 20, 3), np.geomspace(0.5, 100, 3)])  # the flat prior's, the nested one's
LOOSE_LEVEL = np.log(0.3)  # a variable that adds less to a context is no candidate


class Scores(ABC):
    """Every set of each variable's candidates, scored under two priors. The candidates can be replaced."""

    slack: float  # beyond the cost of a parent, so that one which matters only together with another is still tried

    def __init__(self, problem: Problem, width: int, most_parents: int) -> None:
        self.problem, counts = problem, np.arange(min(most_parents, width, problem.size - 1))
        # Beside one's own past, each number k of parents is equally likely: a set has prior 1 / C(size - 1, k).
        counts = np.maximum(counts - own_pasts(problem.data).shape[1], 0)
        costs = np.maximum(np.log((problem.size - 1 - counts) / (counts + 1)), LEAST_COST)
        self.prior = Prior(costs, float(costs.max(initial=0)) + self.slack)
        self.families = Families(np.full((problem.size, width), -1), np.zeros((2, problem.size, 1 << width)))

    def update(self, candidates: NDArray[np.int64]) -> Families:
        """Those that a variable had already move to its front, in their old order."""
        old = self.families.candidates
        same = (candidates[:, :, None] == old[:, None, :]) & (old[:, None, :] >= 0)
        places = np.where(same.any(axis=2), same.argmax(axis=2), old.shape[1] + (candidates < 0))
        candidates = np.take_along_axis(candidates, np.argsort(places, axis=1, kind="stable"), axis=1)
        self.families = self.families._replace(candidates=candidates)
        self._score(np.flatnonzero((candidates != old).any(axis=1)), same.any(axis=1) @ (1 << np.arange(old.shape[1])))
        return self.families

    @abstractmethod
    def _score(self, children: NDArray[np.int64], kept: NDArray[np.int64]) -> None:
        """`kept` is a mask of each variable's earlier candidates that remain."""

    @abstractmethod
    def try_additions(self, additions: Additions) -> None: ...


class TableScores(Scores):
    slack = 2.5

    def __init__(self, problem: Problem, width: int, most_parents: int) -> None:
        super().__init__(problem, width, most_parents)
        self._scores = np.empty((problem.size, 2, 1 << width))

    def _score(self, children: NDArray[np.int64], kept: NDArray[np.int64]) -> None:
        problem, width = self.problem, self.families.candidates.shape[1]

        def work(_: Test, rules: Rules) -> None:
            scratch = (
                np.empty((3, 3, 2 * problem.data.n_rows + 512)),
                np.zeros(CONCENTRATIONS.shape[1]),
                np.empty((2, 256)),
            )
            dirichlet = Dirichlet(problem.test.new_binned_counter(), CONCENTRATIONS, *scratch)
            best, given, tickets = np.empty(1 << width), np.empty(width, np.int64), problem.progress.done
            score_tables(
                rules, self.prior, dirichlet, self.families, self._scores, kept, children, best, given, tickets
            )

        problem.workers.run("Scoring sets of parents", len(children), work)

    def try_additions(self, additions: Additions) -> None:
        self.problem.workers.run(
            "Choosing possible parents",
            len(additions.children),
            lambda test, rules: test_additions(test, rules, additions, self.problem.progress.done),
            ceiling=LOOSE_LEVEL,
            skips_blind=False,
        )


class LinearScores(Scores):
    slack = 1.0

    def __init__(self, problem: Problem, width: int, most_parents: int) -> None:
        super().__init__(problem, width, most_parents)
        features = problem.test.features
        self.model = LinearModel(
            problem.test.correlations, features.variables, features.presence, features.curved_pairs
        )

    def _columns(self, children: NDArray[np.int64], *lists: NDArray[np.int64]) -> int:
        """The most that any child has together with its row of each list."""
        widths = np.append(self.model.variables[:, FULL_WIDTH], 0)
        return int((widths[children] + sum(widths[each].sum(axis=1) for each in lists)).max(initial=1))

    def _score(self, children: NDArray[np.int64], kept: NDArray[np.int64]) -> None:
        problem, width = self.problem, self.families.candidates.shape[1]
        size = self._columns(children, self.families.candidates[children])

        def work(_: Test, rules: Rules) -> None:
            walk = Walk(
                np.empty((len(self.prior.parent_costs) + 1, 2, size, size)),
                np.empty((RANK + 1, width + 1), np.int64),
                np.empty(size, np.int64),
                np.empty(width + 1),
                np.empty(1 << width),
            )
            score_linear(rules, self.prior, self.model, walk, self.families, children, problem.progress.done)

        problem.workers.run("Scoring sets of parents", len(children), work)

    def try_additions(self, additions: Additions) -> None:
        children, contexts, tickets = additions.children, additions.contexts[:, 1:], self.problem.progress.done
        pivots = self._columns(children, contexts)
        size = pivots + self._columns(np.arange(self.problem.size), additions.shortlists)

        def work(_: Test, rules: Rules) -> None:
            linear_additions(self.model, rules, additions, np.empty(size, np.int64), np.empty((pivots, size)), tickets)

        self.problem.workers.run("Choosing possible parents", len(children), work, ceiling=LOOSE_LEVEL)


def scores_for(problem: Problem, width: int, most_parents: int) -> Scores:
    return (TableScores if problem.test.scored_by_tables else LinearScores)(problem, width, most_parents)
