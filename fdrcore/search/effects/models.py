"""One link's effect, with its 95% interval and p-value, given a set of variables."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaln, log_ndtr

from fdrcore.data.dataset import Dataset
from fdrcore.search.effects.codings import Moments, Terms
from fdrcore.search.effects.logistic import Coefficient, last_coefficient
from fdrcore.search.effects.record import CORRELATION, CRAMERS_V, ETA, ODDS_RATIO, Effect

Z_95 = 1.959963984540054
CLEAR = math.log(1e-3)  # the log p-value at which a curve or an interaction is taken to be there
STRAIGHT_PART = 0.15  # a trend that explains less than this part of what a curve does would misdescribe the link
LEAST_ROWS_KEPT = 0.5  # a covariate's gaps may cost a link no more than half of its rows
LEAST_VARIANCE_KEPT = 0.01  # covariates that leave less of an end are a copy of it
ROWS_PER_TERM = 5
MOST_NUISANCE_TERMS, ROWS_PER_NUISANCE_TERM = 60, 20
MOST_INTERACTIONS = 200
MOST_INTERACTION_ROWS = 50_000
NEGLIGIBLE = 1e-9


class Association(NamedTuple):
    """Between two blocks of terms. `share` is Pillai's trace over its largest value: R² if a block has one term."""

    share: float
    df: int
    residual_df: int

    @property
    def log_p(self) -> float:
        """Of Pillai's F approximation, which is the usual F test if a block has one term."""
        if self.df < 1 or self.residual_df < 1:
            return 0.0
        a, b, rest = self.residual_df / 2, self.df / 2, max(1 - self.share, 1e-16)
        if (p := betainc(a, b, rest)) > 1e-300:
            return math.log(p)
        # The first term of the incomplete beta function's continued fraction (DLMF 8.17.22).
        front = a * math.log(rest) + b * math.log(self.share) - math.log(a) - betaln(a, b)
        return front - math.log1p(-(a + b) * rest / (a + 1))

    @property
    def adjusted(self) -> float:
        """The share less what chance alone would give, as in the adjusted R²."""
        return max(1 - (1 - self.share) * (self.df + self.residual_df) / max(self.residual_df, 1), 0.0)

    def bound(self, z: float) -> float:
        """The share whose noncentral F puts the observed F at the normal deviate z (Laubscher 1960)."""
        odds, centre = self.share / max(1 - self.share, 1e-16), float(self.df)
        for _ in range(8):
            spread = 2 - self.df / centre
            root = max(math.sqrt((2 * self.residual_df - 1) * odds) - z * math.sqrt(odds + spread), 0.0)
            centre = max((root * root + spread) / 2, self.df)
        return (centre - self.df) / (centre + self.residual_df + 1)


def whitener(products: NDArray[np.float64], n: int) -> NDArray[np.float64]:
    """W with W' products W = I, and one column for each direction in which the terms vary."""
    if len(products) < 2:
        return products**-0.5 if products.sum() > NEGLIGIBLE * n else np.empty((len(products), 0))
    values, vectors = np.linalg.eigh(products)
    varying = values > NEGLIGIBLE * n
    return vectors[:, varying] / np.sqrt(values[varying])


class Partial:
    """The cross products of two ends' terms, those of x first, once the covariates are regressed out."""

    def __init__(self, products: NDArray[np.float64], x_width: int, y_width: int, n: int, worth: float) -> None:
        ends = x_width + y_width
        explained = products[:ends, ends:] @ whitener(products[ends:, ends:], n)
        self.plain, self.x_width, self.n = products[:ends, :ends], x_width, n
        self.left, self.df = self.plain - explained @ explained.T, int(worth) - 1 - explained.shape[1]
        self.covariates = explained.shape[1]

    @classmethod
    def of(
        cls, terms: Terms, moments: Moments, x: int, y: int, given: Sequence[int], curved: bool = False
    ) -> "Partial":
        widths = [(z, terms[z].width if curved or z in (x, y) else terms[z].linear) for z in (x, y, *given)]
        chosen = [moments.starts[variable] + term for variable, width in widths for term in range(width)]
        return cls(
            moments.products.take(chosen, 0).take(chosen, 1), terms[x].width, terms[y].width, moments.n, moments.worth
        )

    def association(self, x_terms: int, y_terms: int) -> Association:
        """Between the first terms of each end."""
        x, y = slice(x_terms), slice(self.x_width, self.x_width + y_terms)
        cross = whitener(self.left[x, x], self.n).T @ self.left[x, y] @ whitener(self.left[y, y], self.n)
        fewer, more = sorted(cross.shape)
        share = min(float(np.vdot(cross, cross)) / max(fewer, 1), 1.0)
        return Association(share, fewer * more, fewer * (self.df - more))

    def keeps_variation(self, x_terms: int, y_terms: int) -> bool:
        left, plain = self.left.diagonal(), self.plain.diagonal()
        blocks = slice(x_terms), slice(self.x_width, self.x_width + y_terms)
        return all(left[b].sum() > max(LEAST_VARIANCE_KEPT * plain[b].sum(), NEGLIGIBLE * self.n) for b in blocks)

    @property
    def plain_sign(self) -> int:
        y = self.x_width
        clear = self.plain[0, y] ** 2 * self.n > Z_95**2 * self.plain[0, 0] * self.plain[y, y]
        return int(np.sign(self.plain[0, y])) if clear else 0


def usable(terms: Terms, x: int, y: int, candidates: Sequence[int]) -> tuple[tuple[int, ...], Moments, Partial]:
    """The candidates, taken in turn, that leave enough rows and enough variation to measure the link."""
    rows = terms.complete((x, y))
    least_rows = LEAST_ROWS_KEPT * (terms.data.n_rows if isinstance(rows, slice) else len(rows))

    def fit(given: Sequence[int]) -> tuple[Moments, Partial]:
        moments = terms.moments((x, y, *given))
        return moments, Partial.of(terms, moments, x, y, given)

    def sound(partial: Partial) -> bool:
        enough = partial.n >= max(least_rows, ROWS_PER_TERM * (1 + partial.covariates))
        return enough and partial.keeps_variation(terms[x].linear, terms[y].linear)

    moments, whole = fit(candidates)
    if not candidates or sound(whole):
        return tuple(candidates), moments, whole
    kept: tuple[int, ...] = ()
    for candidate in candidates:
        if sound(fit((*kept, candidate))[1]):
            kept += (candidate,)
    return kept, *fit(kept)


def measure(terms: Terms, x: int, y: int, candidates: Sequence[int] = (), curved: bool | None = None) -> Effect:
    """The effect of the pair, given those of the candidates that are usable. y is the outcome of an odds ratio.

    Unless `curved` says so, the data decide whether a trend describes the link.
    """
    given, moments, partial = usable(terms, x, y, candidates)
    first, second, names = terms[x], terms[y], terms.data.names
    blank = Effect(n=partial.n, given=tuple(names[variable] for variable in given))
    straight = partial.association(first.linear, second.linear)
    if straight.df < 1 or straight.residual_df < 2:
        return blank
    shaped = None
    if curved or (curved is None and straight.share < STRAIGHT_PART):
        shaped = _curve(terms, x, y, given, moments, forced=bool(curved))
    if curved is None and shaped is None and straight.log_p > CLEAR and given:
        shaped = _interaction(terms, x, y, given, straight)
    if shaped or not (first.signed and second.signed):
        found = shaped or straight
        kind = ETA if shaped or any(end.signed and not end.compared for end in (first, second)) else CRAMERS_V
        size, low, high = (math.sqrt(share) for share in (found.adjusted, found.bound(Z_95), found.bound(-Z_95)))
        return Effect(kind, size, min(low, size), max(high, size), found.log_p, blank.n, blank.given, size)
    strength = math.sqrt(straight.share)
    back: np.ufunc
    if first.compared and second.compared and suits_logits(terms.data):
        centre, error = log_odds_ratio(terms, x, y, given)
        kind, back, log_p = ODDS_RATIO, np.exp, math.log(2) + float(log_ndtr(-abs(centre) / error))
    else:
        centre = math.copysign(math.atanh(min(strength, 1 - 1e-15)), partial.left[0, partial.x_width])
        kind, back, log_p, error = CORRELATION, np.tanh, straight.log_p, (straight.residual_df - 1) ** -0.5
    estimate, low, high = back([centre, centre - Z_95 * error, centre + Z_95 * error]).tolist()
    compared = (f"{names[end]}: {' vs '.join(terms[end].compared[::-1])}" for end in (x, y) if terms[end].compared)
    signs = int(np.sign(centre)), partial.plain_sign
    return Effect(kind, estimate, low, high, log_p, blank.n, blank.given, strength, *signs, "; ".join(sorted(compared)))


def _outweighs(wider: Association, straight: Association) -> bool:
    """Whether further terms clearly carry nearly all of the dependence."""
    gain = (wider.share - straight.share) / max(1 - straight.share, NEGLIGIBLE)
    added = Association(max(gain, 0.0), wider.df - straight.df, wider.residual_df)
    return straight.share < STRAIGHT_PART * wider.adjusted and added.log_p < CLEAR


def _curve(terms: Terms, x: int, y: int, given: Sequence[int], moments: Moments, forced: bool) -> Association | None:
    """A U has a partial correlation near 0, however strong it is. Covariates curve too, lest theirs be taken for it."""
    first, second = terms[x], terms[y]
    widths = sorted({(first.width, second.linear), (first.linear, second.width)} - {(first.linear, second.linear)})
    if not widths:
        return None
    partial = Partial.of(terms, moments, x, y, given, curved=True)
    straight, curves = partial.association(first.linear, second.linear), (partial.association(*w) for w in widths)
    return max(
        (curve for curve in curves if forced or _outweighs(curve, straight)), key=lambda c: c.adjusted, default=None
    )


def _interaction(terms: Terms, x: int, y: int, given: Sequence[int], straight: Association) -> Association | None:
    """An effect whose sign turns with a covariate averages to nothing."""
    if terms[x].linear * sum(terms[z].linear for z in given) > MOST_INTERACTIONS:
        return None
    rows = terms.rows((x, y, *given))
    rows = rows[:: -(-len(rows) // MOST_INTERACTION_ROWS)]
    cause, outcome, covariates = terms.linear([x], rows)[1:], terms.linear([y], rows)[1:], terms.linear(given, rows)
    crossed = (cause[:, None] * covariates).reshape(-1, len(rows))
    block, worth = terms.centred(np.concatenate([crossed, outcome, covariates[1:]]), rows)
    wider = Partial(block @ block.T, len(crossed), len(outcome), len(rows), worth).association(
        len(crossed), len(outcome)
    )
    return wider if _outweighs(wider, straight) else None


def log_odds_ratio(terms: Terms, x: int, y: int, given: Sequence[int]) -> Coefficient:
    """Of y's higher value, between x's higher and lower ones, by logistic regression on x and the given variables."""
    rows, counts = _distinct_rows(terms, (x, y, *given))
    ends = terms.linear([x, y], rows)[1:]
    higher = ends > ends.min(axis=1, keepdims=True)
    estimate, error = last_coefficient(np.vstack([terms.design(given, rows), higher[0]]), higher[1], counts)
    nuisance = terms.data.nuisance
    return Coefficient(estimate, error * (1.0 if nuisance is None else math.sqrt(nuisance.design_effect)))


def suits_logits(data: Dataset) -> bool:
    """With a term for each of many small groups, a logistic regression overstates its odds ratios."""
    return data.nuisance is None or data.nuisance.rank <= min(MOST_NUISANCE_TERMS, data.n_rows / ROWS_PER_NUISANCE_TERM)


def _distinct_rows(terms: Terms, variables: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.float64] | float]:
    """The complete rows. Where the variables make a small table, one row for each cell, with the cell's count."""
    data = terms.data
    rows, shape = terms.rows(variables), [len(data.labels[z]) for z in variables]
    if data.nuisance is not None or not 0 < math.prod(shape) <= len(rows):
        return rows, 1.0
    cells = np.ravel_multi_index(tuple(data.codes[data.slots[list(variables)]][:, rows]), shape)
    counts = np.bincount(cells)
    examples = np.empty(len(counts), np.intp)
    examples[cells] = rows
    return examples[counts > 0], counts[counts > 0].astype(float)
