"""Whether a link with an ordered end is the same in every group.

Stretching a column changes its slopes and keeps its correlations. Widening a cause does the opposite. Neither changes
how the variables work, so a link differs only if it does by every measure: the p-value is the largest (Berger 1982).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc, ndtri

from fdrcore.search.effects.codings import Terms, powers
from fdrcore.search.effects.models import whitener

LEAST_ROWS = 10  # that a group must have left, to take part
LEAST_PER_LABEL = 5


class Estimate(NamedTuple):
    values: NDArray[np.float64]
    covariance: NDArray[np.float64]
    df: float


class End(NamedTuple):
    """One ordered variable in one group's complete rows."""

    scores: NDArray[np.float64]  # normal scores within the group
    in_units: NDArray[np.float64]  # the same, moved and stretched to the column's own mean and spread in the group
    reliability: float  # the correlation of tied scores with the untied ones behind them


@dataclass(frozen=True)
class Sample:
    """One group's rows that are complete for a link."""

    terms: Terms
    rows: NDArray[np.intp]
    given: Sequence[int]

    @property
    def n(self) -> int:
        return len(self.rows)

    def end(self, variable: int, unit: float) -> End:
        raw = self.terms.data.column(variable)[self.rows] / unit
        scores = self.terms[variable].terms(self.rows)[0]
        scores = (scores - scores.mean()) / scores.std()
        distinct, counts = np.unique(scores, return_counts=True)
        # E[s Z] is the sum, over the steps of s, of each step's height times the normal density there.
        cuts = ndtri(np.cumsum(counts)[:-1] / self.n)
        reliability = np.diff(distinct) @ np.exp(-cuts * cuts / 2) / np.sqrt(2 * np.pi)
        return End(scores, raw.mean() + scores * np.mean(scores * (raw - raw.mean())), float(reliability))

    def varies(self, variable: int) -> bool:
        return self.n >= LEAST_ROWS and bool(np.ptp(self.terms.data.column(variable)[self.rows]))

    def residuals(self, block: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
        """Given the covariates, with the degrees of freedom that are left."""
        both = np.concatenate([block, self.terms.linear(self.given, self.rows)[1:]])
        both, worth = self.terms.centred(both, self.rows)
        block, covariates = both[: len(block)], both[len(block) :]
        basis = whitener(covariates @ covariates.T, self.n).T @ covariates
        return block - block @ basis.T @ basis, worth - 1 - len(basis)

    def slopes(self, causes: NDArray[np.float64], outcome: NDArray[np.float64]) -> Estimate | None:
        """Least squares. In each direction the variance is the larger of the classical one and the sandwich (HC3)."""
        block, df = self.residuals(np.vstack([causes, outcome / outcome.std()]))
        root, df = whitener(block[:-1] @ block[:-1].T, self.n), df - len(causes)
        if root.shape[1] < len(causes) or df < LEAST_ROWS / 2:
            return None
        basis = root.T @ block[:-1]
        fitted = basis @ block[-1]
        errors = block[-1] - fitted @ basis
        influence = basis * (errors / np.maximum(1 - (basis * basis).sum(axis=0), 0.1))
        variances, directions = np.linalg.eigh(influence @ influence.T)
        variances = np.maximum(variances * self.n, errors @ errors + 1e-9) / df
        spread = root @ directions * np.sqrt(variances) * outcome.std()
        return Estimate(root @ fitted * outcome.std(), spread @ spread.T, df)

    def correlation(self, first: End, second: End) -> Estimate | None:
        """Fisher's z, less the weakening by ties, which moves with a variable's mean."""
        block, df = self.residuals(np.array([first.scores, second.scores]))
        if df < LEAST_ROWS / 2 or block.std(axis=1).min() < 1e-6:
            return None
        a, b = block / block.std(axis=1, keepdims=True)
        r, weakening = np.mean(a * b), first.reliability * second.reliability
        # The influence function of r gives its variance without assuming normality.
        variance = max(np.var(a * b - r * (a * a + b * b) / 2), (1 - r * r) ** 2) / (df - 2) / weakening**2
        latent = np.clip(r / weakening, -0.999, 0.999)
        return Estimate(np.arctanh([latent]), np.array([[variance / (1 - latent**2) ** 2 + 1e-12]]), df)


def homogeneity(estimates: Sequence[Estimate | None]) -> float:
    """The p-value of Cochran's Q, or NaN with fewer than two estimates. The smallest group sets the tails' weight."""
    known = [estimate for estimate in estimates if estimate is not None]
    if len(known) < 2:
        return np.nan
    precisions = [np.linalg.inv(estimate.covariance) for estimate in known]
    pairs = list(zip(precisions, (estimate.values for estimate in known), strict=True))
    common = np.linalg.solve(np.sum(precisions, axis=0), np.sum([weight @ own for weight, own in pairs], axis=0))
    statistic = sum((own - common) @ weight @ (own - common) for weight, own in pairs)
    df = len(common) * (len(known) - 1)
    return float(fdtrc(df, min(estimate.df for estimate in known), statistic / df))


def has_order(samples: Sequence[Sample], variable: int) -> bool:
    """Labels have one if the groups share just two of them."""
    codings = [sample.terms[variable] for sample in samples]
    unordered = samples[0].terms.data.kinds[variable] == "categorical"
    return not unordered or all(coding.compared and coding.compared == codings[0].compared for coding in codings)


def compare_slopes(samples: Sequence[Sample], x: int, y: int, *, curved: bool, either_way: bool) -> float:
    """y has an order. With `either_way`, y may as well be the cause, so its slope must differ too."""
    ys = _ends(samples, y)
    if not has_order(samples, x):
        return _compare_means(samples, x, ys)
    xs = _ends(samples, x)
    groups = list(zip(samples, xs, ys, strict=True))
    degree = min(sample.terms[x].width for sample in samples) if curved else 1
    measures = [_in_units(samples, xs, ys, degree)]
    if curved:
        measures.append([sample.slopes(powers(a.scores, degree), b.scores) for sample, a, b in groups])
    else:
        measures.append([sample.correlation(a, b) for sample, a, b in groups])
        if either_way:
            measures.append(_in_units(samples, ys, xs, 1))
    return float(np.max([homogeneity(estimates) for estimates in measures]))


def _ends(samples: Sequence[Sample], variable: int) -> list[End]:
    """In one unit for all the groups, in which no square overflows."""
    unit = max(float(np.abs(sample.terms.data.column(variable)[sample.rows]).max()) for sample in samples)
    return [sample.end(variable, unit) for sample in samples]


def _in_units(samples: Sequence[Sample], xs: list[End], ys: list[End], degree: int) -> list[Estimate | None]:
    pooled = np.concatenate([end.in_units for end in xs])
    centre, spread = pooled.mean(), pooled.std()
    causes = (((end.in_units - centre) / spread) ** np.arange(1, degree + 1)[:, None] for end in xs)
    return [sample.slopes(own, end.in_units) for sample, own, end in zip(samples, causes, ys, strict=True)]


def _compare_means(samples: Sequence[Sample], x: int, ys: list[End]) -> float:
    """The contrasts between those labels that are common in every group. Rows with another are left out."""
    codes = [sample.terms.data.column(x)[sample.rows] for sample in samples]
    counts = np.array([np.bincount(own, minlength=256) for own in codes])
    common = np.flatnonzero(counts.min(axis=0) >= LEAST_PER_LABEL)
    if len(common) < 2:
        return np.nan
    measures: list[list[Estimate | None]] = [[], []]
    for sample, own, end in zip(samples, codes, ys, strict=True):
        kept = np.isin(own, common)
        part, causes = replace(sample, rows=sample.rows[kept]), (own[kept] == common[1:, None]).astype(float)
        for estimates, outcome in zip(measures, (end.scores[kept], end.in_units[kept]), strict=True):
            estimates.append(part.slopes(causes, outcome) if np.ptp(outcome) else None)
    return float(np.max([homogeneity(estimates) for estimates in measures]))
