"""The direct cause of each false and each missed link (Armen and Tsamardinos 2014, section 4)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from fdrcore.errors import check_result
from fdrcore.evaluation.faithfulness import is_independent
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.evaluation.truth import Pair, Truth, ordered
from fdrcore.networks.network import Network
from fdrcore.runtime.progress import Progress
from fdrcore.search.citests.reliability import counted_constants, rows_for
from fdrcore.search.explain.tracing import Trial, deciding, link_trials, trace_pairs
from fdrcore.search.skeleton import Skeleton
from fdrcore.vocabulary import Term

FALSE_POSITIVE_TYPES = {
    "t1FP": Term("Bad luck", "A test with a truly separating set was performed, and found dependence by chance."),
    "ddFP": Term("Test skipped", "Every test with a separating set was skipped as unreliable, so the link stayed."),
    "fnFP": Term("Right test never tried", "No separating set was tried, usually because one of its links was missed."),
    "wkFP": Term("Kept on weak evidence", "A test found the pair independent, but the threshold reaches down to it."),
    "otherFP": Term("Cause unknown", "The true graph has undirected links or a cycle, so it names no separating sets."),
}
FALSE_NEGATIVE_TYPES = {
    "ddFN": Term("Untestable", "Even the test of the pair alone was skipped as unreliable, so the link was dropped."),
    "ufFN": Term("Unfaithful", "The pair really is independent given the deciding set, in spite of its link."),
    "t2FN": Term("Too weak to see", "The pair is dependent given the deciding set, but the evidence fell short."),
    "lpFN": Term("Ranked too low", "Every test found dependence, but the method gave the link too low a probability."),
    "otherFN": Term("Not searched", "A column was left out, or the pair was set aside before any test."),
}
ERROR_TYPES = FALSE_POSITIVE_TYPES | FALSE_NEGATIVE_TYPES
RANKING_TYPES = ("wkFP", "lpFN")  # of methods that rank by probability, where no single test decides


class Cause(NamedTuple):
    type: str
    pair: Pair
    trial: Trial | None  # the test to blame, where there is one


@dataclass(frozen=True, eq=False)
class ErrorTypes:
    """Why each link would be an error, whatever the threshold: a false one if it is kept, a true one if it is not."""

    evaluation: Evaluation
    ranked: tuple[Cause | None, ...]  # None for an exempt link, and for one that the relaxed definition excuses
    never_found: tuple[Cause, ...]

    def counts(self, *, q: float | None = None, t: float | None = None) -> dict[str, int]:
        counts = Counter(cause.type for cause in self._errors(q, t))
        return {name: counts[name] for name in ERROR_TYPES}

    def at(self, *, q: float | None = None, t: float | None = None) -> pd.DataFrame:
        """One row for each error: x, y, type, and the conditioning set and p-value of the test to blame."""
        names = self.evaluation.truth.names
        rows = [
            (
                names[x],
                names[y],
                error_type,
                tuple(names[variable] for variable in trial.given) if trial else None,
                np.exp(trial.log_p) if trial and trial.performed else np.nan,
            )
            for error_type, (x, y), trial in self._errors(q, t)
        ]
        return pd.DataFrame(rows, columns=["x", "y", "type", "given", "p_value"])

    def _errors(self, q: float | None, t: float | None) -> list[Cause]:
        kept = self.evaluation.result.count(q=q, t=t)
        false = [cause for cause in self.ranked[:kept] if cause and cause.type in FALSE_POSITIVE_TYPES]
        missed = [cause for cause in self.ranked[kept:] if cause and cause.type in FALSE_NEGATIVE_TYPES]
        return [*false, *missed, *self.never_found]


def classify_errors(evaluation: Evaluation, progress: Progress | None = None) -> ErrorTypes:
    """Replay the search to see which tests each pair was given, and judge them by the true graph.

    Parameters
    ----------
    evaluation : Evaluation
        The result of `evaluate` or `relax`.
    progress : Progress, optional
        To watch or cancel the replay from another thread.

    Returns
    -------
    ErrorTypes
        At a threshold, `counts` gives the number of errors of each type, and `at` lists them with the test to blame.

    Examples
    --------
    >>> import fdrcore
    >>> network = fdrcore.load_network("child")
    >>> evaluation = fdrcore.evaluate(fdrcore.estimate_fdr(fdrcore.learn(network.dataset(500), test="g")), network)
    >>> errors, outcome = fdrcore.classify_errors(evaluation).at(q=0.05), evaluation.at(q=0.05)
    >>> list(errors.columns), len(errors) == outcome.false + outcome.missed
    (['x', 'y', 'type', 'given', 'p_value'], True)
    """
    check_result(evaluation, Evaluation, "classify_errors", "evaluate")
    progress = progress or Progress()
    skeleton, truth = evaluation.result.skeleton, evaluation.truth
    found = [ordered(x, y) for x, y in skeleton.pairs.tolist()]
    pairs = [*found, *evaluation.never_found]
    progress.begin("Replaying the search", len(pairs))
    trials = trace_pairs(skeleton, [pair for pair in pairs if pair[1] < len(skeleton.data.names)], progress.child())
    trials |= _trials_of_constants(skeleton, truth)
    if skeleton.method.probability:  # its own deciding tests need not be among those of the replay
        for pair, trial in zip(found, link_trials(skeleton), strict=True):
            trials[pair] = [*trials[pair], trial]
    counted = evaluation.is_false | np.diff(evaluation.true_counts).astype(bool)

    def cause(pair: Pair, is_true: bool = True) -> Cause:
        progress.advance()
        by_tests = (missed_cause if is_true else false_cause)(truth, pair, trials.get(pair, []))
        if skeleton.method.probability:
            return _overruled(by_tests, deciding(trials.get(pair, [])), skeleton.settings.alpha)
        return by_tests

    ranked = tuple(cause(pair, evaluation.is_true[rank]) if counted[rank] else None for rank, pair in enumerate(found))
    return ErrorTypes(evaluation, ranked, tuple(map(cause, evaluation.never_found)))


def _overruled(cause: Cause, weakest: Trial | None, alpha: float) -> Cause:
    """A test is to blame only for an error that it made. Where the tests were right, the probability was wrong."""
    if weakest is None:
        return cause
    looks_independent = weakest.log_p > np.log(alpha)
    if cause.type in FALSE_POSITIVE_TYPES:
        return Cause("wkFP", cause.pair, weakest) if looks_independent else cause
    return cause if looks_independent else Cause("lpFN", cause.pair, weakest)


def _trials_of_constants(skeleton: Skeleton, truth: Truth) -> dict[Pair, list[Trial]]:
    """A column that never varies fails the first test of each of its links, if that is reliable enough to perform."""
    data, settings = skeleton.data, skeleton.settings
    constants = counted_constants(data, settings)
    levels = dict(zip(data.names, map(len, data.labels), strict=True)) | constants
    trials = {}
    for pair in truth.links if constants else ():
        ends = [truth.names[end] for end in pair]
        if all(end in levels for end in ends) and any(end in constants for end in ends):
            performed = data.n_rows >= rows_for(settings, [levels[end] for end in ends])
            trials[pair] = [Trial(*pair, (), performed, log_p=0, statistic=0, df=0, n=data.n_rows, strength=0, sign=0)]
    return trials


def false_cause(truth: Truth, pair: Pair, trials: Sequence[Trial]) -> Cause:
    """The report's figure 7."""
    if truth.parents is None:
        return Cause("otherFP", pair, None)
    separating = [trial for trial in trials if truth.separates(*pair, trial.given)]
    if performed := [trial for trial in separating if trial.performed]:
        return Cause("t1FP", pair, deciding(performed))
    return Cause("ddFP", pair, separating[0]) if separating else Cause("fnFP", pair, None)


def missed_cause(truth: Truth, pair: Pair, trials: Sequence[Trial]) -> Cause:
    """The report's figure 9. A graph without parameters is taken to be faithful."""
    if not trials:
        return Cause("otherFN", pair, None)
    trial = deciding(trials)
    if trial is None or not trial.performed:
        return Cause("ddFN", pair, trials[0])
    place = truth.source_positions
    # A column that the network lacks has no arcs, so conditioning on it changes nothing.
    given = tuple(sorted(place[variable] for variable in trial.given if variable in place))
    unfaithful = isinstance(truth.source, Network) and is_independent(
        truth.source, *(place[end] for end in pair), given
    )
    return Cause("ufFN" if unfaithful else "t2FN", pair, trial)
