"""Consensus: each link's probability, from averaging over networks and from tests that check it.

A posterior alone is overconfident: it trusts its model, and that its chains saw every good network. So it is one
predictor among several, in a model of how often a link is real. `python -m benchmarks.fit_consensus` fits that model
on networks whose links are known, and writes it to CALIBRATION.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.notes import plural
from fdrcore.paths import ASSETS
from fdrcore.search.found import Found
from fdrcore.search.methods.consensus.averaging import effort_for
from fdrcore.search.methods.consensus.predictors import USUAL_ROWS, USUAL_VARIABLES, Predictors, propose_links
from fdrcore.search.problem import Problem

CALIBRATION = ASSETS / "consensus.json"
LEAST_PROBABILITY = 0.01  # of a link that is listed


class Calibration(NamedTuple):
    """Log odds that are linear in the predictors, plus a few smooth steps in them. A constant is the last predictor."""

    slopes: NDArray[np.float64]
    step_slopes: NDArray[np.float64]  # a column for each step
    step_heights: NDArray[np.float64]

    def log_odds(self, predictors: NDArray[np.float64]) -> NDArray[np.float64]:
        """Of each row."""
        design = np.column_stack([predictors, np.ones(len(predictors))])
        return design @ self.slopes + np.tanh(design @ self.step_slopes) @ self.step_heights


def regimes(predictors: Predictors) -> NDArray[np.str_]:
    """The kinds of problem whose FDR is held apart, each by a margin on its log odds."""
    wide = predictors.variables + np.log(USUAL_VARIABLES) > predictors.rows + np.log(USUAL_ROWS) + 1e-9
    return np.select([predictors.by_tables == 1, wide, predictors.complete < 0.9], ["tables", "wide", "gaps"], "linear")


@cache
def fitted_calibration() -> tuple[Calibration, dict[str, float]]:
    fitted = json.loads(CALIBRATION.read_text(encoding="utf-8"))
    weights = np.array([fitted["weights"][name] for name in (*Predictors._fields, "constant")])
    return Calibration(weights[:, 0], weights[:, 1:], np.array(fitted["step_heights"])), fitted["margins"]


def search(problem: Problem, around: list[int] | None) -> Found:
    found, predictors = propose_links(problem)
    model, margins = fitted_calibration()
    log_odds = model.log_odds(np.column_stack(predictors)) - [margins[each] for each in regimes(predictors).tolist()]
    log_local_fdr = -np.logaddexp(0.0, log_odds)
    return found._replace(log_scale=log_local_fdr).take(log_local_fdr < np.log1p(-LEAST_PROBABILITY))


def describe(problem: Problem) -> str:
    model = "Dirichlet-multinomial tables" if problem.test.scored_by_tables else "a linear model under Zellner's prior"
    if not problem.test.scored_by_tables and problem.data.incomplete.any():
        model += ", on correlations estimated by EM"
    parents, given = min(effort_for(problem).parents, problem.size - 1), min(problem.largest_set, problem.size - 2)
    return (
        f"Networks with up to {plural(parents, 'parent')} for each variable were scored by {model}. Beside the subset "
        "search, each link was tested given the likely parents of its ends, in sets of up to "
        f"{plural(given, 'variable')}."
    )
