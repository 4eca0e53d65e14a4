"""Whether a link between two categorical variables has the same odds ratios in every group.

This is the score test of a multinomial logit in which all but the link's own coefficients differ between the groups.
For two-by-two tables with nothing given, it is Breslow and Day's test.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag
from scipy.special import chdtrc, softmax

from fdrcore.findings.groups.slopes import Sample

MOST_LABELS = 6  # rarer labels are merged
MOST_COVARIATE_TERMS = 100
RIDGE = 1e-3  # keeps the coefficients of empty cells finite
LEAST_INFORMATION = 1.0  # a contrast with less rests on cells too empty for the chi-squared law


def compare_odds(samples: Sequence[Sample], x: int, y: int) -> float:
    causes, outcomes = _merged(samples, x), _merged(samples, y)
    levels, labels = (max(int(own.max()) for own in codes) for codes in (causes, outcomes))
    tables = [_Table(*parts, levels, labels) for parts in zip(samples, causes, outcomes, strict=True)]
    shared = np.zeros(levels * labels)
    for _ in range(50):
        scores, informations = zip(*(table.profile(shared) for table in tables), strict=True)
        step = np.linalg.solve(sum(informations) + RIDGE * np.eye(len(shared)), sum(scores) - RIDGE * shared)
        shrink = max(np.abs(step).max(), *(table.largest_move(step) for table in tables), 2.0) / 2
        shared += step / shrink
        if max([np.abs(step).max(), *(table.move(step, shrink) for table in tables)]) < 1e-3:
            break
    # The scores of each group's own coefficients, and their covariance once the shared ones are fitted.
    stacked, score = np.vstack(informations), np.concatenate(scores)
    weights = stacked @ np.linalg.inv(sum(informations) + RIDGE * np.eye(len(shared)))
    variances, directions = np.linalg.eigh(block_diag(*informations) - weights @ stacked.T)
    informative = variances > LEAST_INFORMATION
    if not informative.any():
        return np.nan
    statistic = np.sum((directions.T @ (score - weights @ sum(scores)))[informative] ** 2 / variances[informative])
    nuisance = samples[0].terms.data.nuisance
    return float(chdtrc(informative.sum(), statistic / (1.0 if nuisance is None else nuisance.design_effect)))


def _merged(samples: Sequence[Sample], variable: int) -> list[NDArray[np.intp]]:
    """Codes from 0, commonest first."""
    values = [sample.terms.data.column(variable)[sample.rows] for sample in samples]
    _, codes, counts = np.unique(np.concatenate(values), return_inverse=True, return_counts=True)
    ranks = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), MOST_LABELS - 1)
    return np.split(ranks[codes], np.cumsum([len(own) for own in values])[:-1])


class _Table:
    """One group, with the coefficients that are its own."""

    def __init__(
        self, sample: Sample, cause: NDArray[np.intp], outcome: NDArray[np.intp], levels: int, labels: int
    ) -> None:
        covariates = sample.terms.design(sample.given, sample.rows)[: 1 + MOST_COVARIATE_TERMS]
        design = np.vstack([cause == np.arange(1, levels + 1)[:, None], covariates])
        # Rows that are alike in all terms are one row with counts. A generic combination of the terms tells them apart.
        _, first, cells = np.unique(np.sin(np.arange(1, len(design) + 1)) @ design, True, True)
        self.design, self.shared_size = design[:, first], levels * labels
        self.counts = np.bincount(outcome * len(first) + cells, minlength=(labels + 1) * len(first))
        self.counts = self.counts.reshape(labels + 1, -1)
        self.own = np.zeros(len(covariates) * labels)

    def profile(self, shared: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The score and information of the link's coefficients, with the group's own profiled out."""
        design, totals, split = self.design, self.counts.sum(axis=0), self.shared_size
        logits = np.append(shared, self.own).reshape(len(design), -1).T @ design
        chances = softmax(np.vstack([np.zeros(len(totals)), logits]), axis=0)[1:]
        score = (design @ (self.counts[1:] - totals * chances).T).ravel()
        crossed = (design[:, None] * chances).reshape(len(score), -1)
        information = -(crossed * totals) @ crossed.T
        for label, own in enumerate(chances):
            information[label :: len(chances), label :: len(chances)] += (design * (totals * own)) @ design.T
        right = np.column_stack([score[split:] - RIDGE * self.own, information[split:, :split]])
        self.solved = np.linalg.solve(information[split:, split:] + RIDGE * np.eye(len(self.own)), right)
        explained = information[:split, split:] @ self.solved
        return score[:split] - explained[:, 0], information[:split, :split] - explained[:, 1:]

    def _step(self, shared_step: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.solved[:, 0] - self.solved[:, 1:] @ shared_step

    def largest_move(self, shared_step: NDArray[np.float64]) -> float:
        return float(np.abs(self._step(shared_step)).max())

    def move(self, shared_step: NDArray[np.float64], shrink: float) -> float:
        self.own += self._step(shared_step) / shrink
        return self.largest_move(shared_step)
