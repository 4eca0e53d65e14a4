"""Why a pair is linked or not, in a plain sentence."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import in_words, plural
from fdrcore.errors import InputError
from fdrcore.kernels.citests.blindness import visible_excess
from fdrcore.kernels.citests.independence import FORBIDDEN
from fdrcore.runtime.progress import Progress
from fdrcore.search.explain.across_parts import in_context, parts_testing
from fdrcore.search.explain.tracing import Trial, deciding, in_users_terms, link_trials, test_pair, trace_pairs
from fdrcore.search.knowledge import allowed_arcs
from fdrcore.search.problem import Problem, position_of
from fdrcore.search.skeleton import HasSkeleton, Part, Skeleton, as_skeleton, from_parts

VERY_STRONG = 0.5  # a non-centrality for each row, as of a correlation of 0.6


class Explanation(NamedTuple):
    """The sentence is plain text. It holds the user's column names, so a page must escape it."""

    verdict: str  # linked, independent, untestable, unlikely, assumed, forbidden, derived or not searched
    sentence: str
    trial: Trial | None  # the deciding test


def explain(skeleton: Skeleton | HasSkeleton, x: Hashable, y: Hashable) -> Explanation:
    """Say why two variables are linked, or why they are not.

    Parameters
    ----------
    skeleton : Skeleton or FdrResult
        The result of `learn` or `estimate_fdr`.
    x, y : column names

    Returns
    -------
    Explanation
        A `verdict`, a plain `sentence` and the deciding `trial`. "linked" holds whatever the threshold.

    Examples
    --------
    >>> import fdrcore
    >>> skeleton = fdrcore.learn(fdrcore.load_network("asia").sample(5000))
    >>> fdrcore.explain(skeleton, "smoke", "bronc").verdict
    'linked'
    """
    skeleton = as_skeleton(skeleton, "explain")
    first, second = position_of(skeleton.data, x), position_of(skeleton.data, y)
    if first == second:
        raise InputError("Choose two different variables.")
    ranks = np.flatnonzero(np.isin(skeleton.pairs, (first, second)).all(axis=1))
    if not len(ranks):
        ends = np.concatenate([skeleton.pairs[:, :, None], skeleton.also], axis=2)
        ranks = np.flatnonzero(((ends == first).any(axis=2) & (ends == second).any(axis=2)[:, ::-1]).any(axis=1))
    if skeleton.data.structure is not None:
        return _across_parts(skeleton, first, second, ranks.tolist())
    if len(ranks):
        return _link(skeleton, ranks[0], link_trials(skeleton)[ranks[0]])
    return _ruled_out(skeleton, first, second) or _absence(skeleton, first, second)


def explain_links(skeleton: Skeleton) -> list[Explanation]:
    """One for each rank."""
    trials = link_trials(skeleton)
    if skeleton.data.structure is None:
        return [_link(skeleton, rank, trial) for rank, trial in enumerate(trials)]

    def of_part(part: Part) -> list[Explanation]:
        found = explain_links(part.skeleton)
        return [each._replace(sentence=in_context(each.sentence, part, skeleton.data)) for each in found]

    found = from_parts(skeleton, of_part)
    return [each._replace(trial=each.trial and trial) for each, trial in zip(found, trials, strict=True)]


def _across_parts(skeleton: Skeleton, x: int, y: int, ranks: list[int]) -> Explanation:
    """The pair's links at every lag and level, strongest first, or else why each level has none."""
    data, links = skeleton.data, explain_links(skeleton) if ranks else []
    found = [links[rank] for rank in ranks if rank == ranks[0] or rank < skeleton.believed]
    for part, first, second in () if found else parts_testing(skeleton, x, y):
        verdict, sentence, trial = _ruled_out(part.skeleton, first, second) or _absence(part.skeleton, first, second)
        if verdict == "forbidden" and allowed_arcs(data)[[x, y], [y, x]].any():
            verdict, sentence = "independent", f"the means of {listed(data, (x, y))} only echo their single rows."
        found.append(Explanation(verdict, in_context(sentence, part, data), trial and in_users_terms(trial, part)))
    if not found:
        sentence = f"{listed(data, (x, y))} could not be tested: at no level are both left to vary."
        return Explanation("untestable", sentence, None)
    return found[0]._replace(sentence=" ".join(each.sentence for each in found))


def p_text(log_p: float) -> str:
    """Two figures, even below the smallest float."""
    if log_p > math.log(1e-4):
        return f"{math.exp(log_p):.2g}"
    exponent = math.floor(log_p / math.log(10) + 0.002)
    return f"{10 ** (log_p / math.log(10) - exponent):.1f}e{exponent}"


def listed(data: Dataset, variables: Sequence[int]) -> str:
    return in_words([data.names[variable] for variable in variables])


def _figures(trial: Trial) -> str:
    return f"p = {p_text(trial.log_p)}, n = {trial.n:,}, effect size {trial.strength:.2f}"


def _condition(data: Dataset, trial: Trial) -> str:
    return f"given {listed(data, trial.given)}" if trial.given else "with nothing given"


def _link(skeleton: Skeleton, rank: int, trial: Trial) -> Explanation:
    data = skeleton.data
    pair, effect = listed(data, (trial.x, trial.y)), skeleton.effects[rank]
    if skeleton.assumed[rank]:
        sentence = f"{pair} are linked because you required it. The link was not tested. {effect.sentence}"
        return Explanation("assumed", sentence.strip(), None)
    if skeleton.derived[rank]:
        return Explanation("derived", f"{_definition(data, trial.x, trial.y)} This link counts in no FDR.", None)
    probability = -math.expm1(skeleton.log_scale[rank])
    shown = "over 0.99" if probability > 0.99 else f"{probability:.2f}"
    if skeleton.method.probability:
        opening = skeleton.method.probability.verdict.format(pair=pair, probability=shown)
    else:
        opening = f"{pair} stayed dependent in every test."
    for columns in skeleton.ends(rank):
        if len(columns) > 1:
            opening += f" The data cannot tell which of {listed(data, columns)} has the link."
    sentences = [opening, effect.sentence]
    if skeleton.method.ranks_by_tests or not effect.kind:
        sentences.append(f"The weakest evidence came {_condition(data, trial)}: p = {p_text(trial.log_p)}.")
    else:
        sentences.append(f"That model gives p = {p_text(effect.log_p)}.")
    return Explanation("linked", " ".join(filter(None, sentences)), trial)


def _definition(data: Dataset, *ends: int) -> str:
    entry = next(
        entry for entry in data.derived if set(ends) <= {entry.column, *entry.sources} and entry.column in ends
    )
    return f"{data.names[entry.column]} {'repeats' if entry.twin else 'follows from'} {listed(data, entry.sources)}."


def _ruled_out(skeleton: Skeleton, x: int, y: int) -> Explanation | None:
    """The reasons for which a pair gets no test at all."""
    data = skeleton.data
    problem, pair = Problem(data, skeleton.settings, 1, Progress()), listed(data, (x, y))
    ends = problem.place[[x, y]].tolist()
    if problem.known.status.size and problem.known.status[tuple(ends)] == FORBIDDEN:
        return Explanation("forbidden", f"Your prior knowledge rules out a link between {pair}.", None)
    if problem.target is not None and problem.target not in ends:
        return Explanation("not searched", f"Only the neighbours of {skeleton.settings.target} were sought.", None)
    for end in ends:
        if end in problem.set_aside:
            column, sources = (
                data.names[problem.order[end]],
                listed(data, problem.order[problem.set_aside[end]].tolist()),
            )
            sentence = f"{column} follows from {sources}, and has a link only where it explains one better than that."
            return Explanation("derived", sentence, None)
    return None


def _absence(skeleton: Skeleton, x: int, y: int) -> Explanation:
    data = skeleton.data
    (trials,) = trace_pairs(skeleton, [(x, y)]).values()
    pair, trial = listed(data, (x, y)), deciding(trials)
    if trial is None:
        sentence = f"{pair} could not be tested: the reliability rule asks for more rows. They may still be linked."
        return Explanation("untestable", sentence, next(iter(trials), None))
    condition = _condition(data, trial)
    if trial.df == 0:
        cause = f"in the {trial.n:,} complete rows, too little variation is left"
        return Explanation(
            "untestable", f"{pair} could not be tested {condition}: {cause}. They may still be linked.", trial
        )
    if trial.log_p > math.log(skeleton.settings.alpha):
        if cause := _why_blind(skeleton, trial):
            sentence = f"{pair} could not be judged {condition} (p = {p_text(trial.log_p)}): {cause}."
            return Explanation("untestable", f"{sentence} They may still be linked.", trial)
        return Explanation("independent", f"{pair} look independent {condition}: {_figures(trial)}.", trial)
    sentence = f"{pair} show too little evidence for this method to rank them. The weakest came {condition}"
    return Explanation("unlikely", f"{sentence}: {_figures(trial)}.", trial)


def _why_blind(skeleton: Skeleton, trial: Trial) -> str:
    """Why a test that found nothing could hardly have found anything, or "" if it could."""
    data, ends = skeleton.data, (trial.x, trial.y)
    if not skeleton.settings.runs("blind_tests"):
        return ""
    alone = test_pair(data, *ends, settings=skeleton.settings) if trial.given else trial
    shared = [test_pair(data, end, member, settings=skeleton.settings) for end in ends for member in trial.given]
    closest = max(shared, key=lambda each: each.strength, default=None)
    variation = max(1 - closest.strength**2, 1e-9) if closest else 1.0
    # Dependences as non-centralities for each row: the least that this test would show, and the pair's own.
    visible, own = (
        visible_excess(trial.df) / max(trial.n * variation, 1),
        (alone.statistic - alone.df) / max(alone.n, 1),
    )
    if visible < max(own, min(2 * visible_excess(alone.df) / max(alone.n, 1), VERY_STRONG)):
        return ""
    if closest and variation < 0.5:
        return f"{listed(data, (closest.x, closest.y))} are too alike for these rows to tell them apart"
    return f"{plural(trial.n, 'row')} would not have shown even a strong dependence"
