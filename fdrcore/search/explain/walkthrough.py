"""A search, one decision at a time, read from the record of the real kernels."""

import math
from collections.abc import Hashable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fdrcore.data.dataset import Dataset
from fdrcore.kernels.skeleton import lmm as events
from fdrcore.runtime.progress import Progress
from fdrcore.search.explain.explanation import listed, p_text
from fdrcore.search.explain.tracing import Pair, Trial, watch
from fdrcore.search.learning import run_search
from fdrcore.search.methods.lmm import run_lmm
from fdrcore.search.methods.mmpc import search_ends
from fdrcore.search.problem import Problem, position_of
from fdrcore.search.settings import Settings


class Step(NamedTuple):
    """The state after one decision. Variables are positions in the Dataset, and the sentence is plain text."""

    action: str
    sentence: str
    links: tuple[Pair, ...]
    aware: tuple[tuple[bool, bool], ...]  # for each link: whether each end conditions on the other
    scores: dict[Pair, float]  # MMPC: the log of each one's largest p-value so far. LMM: each link's joint CPPD.


class _Neighbourhood:
    """One variable's MMPC search, rebuilt from its tests."""

    def __init__(self, data: Dataset, target: int, alpha: float) -> None:
        self.data, self.target, self.ceiling = data, target, math.log(alpha)
        self.members: list[int] = []
        self.log_p: dict[int, float] = {}
        self.steps: list[Step] = []

    def record(self, action: str, sentence: str) -> None:
        links = tuple((self.target, member) for member in self.members)
        scores = {(self.target, other): log_p for other, log_p in self.log_p.items()}
        self.steps.append(Step(action, sentence, links, ((True, True),) * len(links), scores))

    def candidates(self) -> list[int]:
        live = (other for other, log_p in self.log_p.items() if log_p <= self.ceiling and other not in self.members)
        return sorted(live, key=self.log_p.__getitem__)

    def admit(self, other: int) -> None:
        self.members.append(other)
        evidence = f"its largest p-value, {p_text(self.log_p[other])}, is the smallest of any candidate"
        self.record("admit", f"{self.data.names[other]} joins the neighbours: {evidence}.")

    def apply(self, trial: Trial) -> None:
        self.log_p[trial.y] = max(self.log_p[trial.y], trial.log_p)
        if trial.log_p > self.ceiling:
            name, reason = self.data.names[trial.y], f"{listed(self.data, trial.given)} (p = {p_text(trial.log_p)})"
            if trial.y in self.members:
                self.members.remove(trial.y)
                self.record("remove", f"Looking back, {name} leaves the neighbours: it is independent given {reason}.")
            else:
                self.record("drop", f"{name} is dropped for good: it is independent given {reason}.")


def mmpc_steps(data: Dataset, target: Hashable, settings: Settings | None = None) -> list[Step]:
    """The search for one variable's neighbours, then the check from their ends. Prior knowledge plays no part."""
    data, settings = _plain(data), replace(settings or Settings(), method="mmpc", target=target)
    problem, x = Problem(data, settings, 1, Progress()), position_of(data, target)
    pairs = [(x, other) for other in range(problem.size) if other != x]
    trials = watch(problem, pairs, lambda: search_ends(problem, problem.place[[x]]))
    state = _Neighbourhood(data, x, settings.alpha)
    state.log_p = {trial.y: trial.log_p for trial in trials if not trial.given}
    dependent = f"{len(state.candidates())} of the {len(pairs)} other variables depend on it"
    state.record("start", f"{target} is tested against each variable alone: {dependent}, and become candidates.")
    conditional = (trial for trial in trials if trial.given and trial.performed)
    for looking_back, group in groupby(conditional, lambda trial: trial.y in state.members):
        for other in state.candidates() if looking_back else ():
            state.admit(other)
        for trial in group:
            if trial.given[-1] not in state.members:
                state.admit(trial.given[-1])
            state.apply(trial)
    for other in state.candidates():
        state.admit(other)
    confirmed = set(run_search(data, settings, threads=1).pairs.ravel().tolist())
    for other in [member for member in state.members if member not in confirmed]:
        state.members.remove(other)
        state.record("remove", f"{data.names[other]} goes: a link needs both ends, and its own end finds it explained.")
    state.record("done", f"The neighbours of {target}: {listed(data, state.members) if state.members else 'none'}.")
    return state.steps


def lmm_steps(data: Dataset, settings: Settings | None = None) -> list[Step]:
    """Every addition, repair and deletion. Prior knowledge plays no part."""
    problem = Problem(_plain(data), replace(settings or Settings(), method="lmm"), 1, Progress())
    run = run_lmm(problem)
    aware: dict[Pair, tuple[bool, bool]] = {}
    scores: dict[Pair, float] = {}
    steps = [Step("start", "LMM starts with no links.", (), (), {})]
    for kind, end, log_odds, *knows in run.events.tolist():
        pair = tuple(problem.order[run.pairs[int(end) // 2]].tolist())
        aware[pair], scores[pair] = (bool(knows[0]), bool(knows[1])), float(expit(-log_odds))
        own, other = (data.names[pair[side]] for side in ((1, 0) if end % 2 else (0, 1)))
        link = f"{own} – {other} (joint CPPD {scores[pair]:.3f})"
        who = "Both ends are" if all(knows) else f"Only {data.names[pair[int(np.argmax(knows))]]} is"
        action, sentence = {
            events.ADD: ("add", f"{link} is the best absent link, and is added. {who} aware of it."),
            events.SWAP_OUT: ("swap", f"{link} is taken out again: an absent link now scores higher."),
            events.LEARN: ("learn", f"{own} becomes aware of {other}, and will condition on it."),
            events.FORGET: ("forget", f"{own} forgets {other}, and no longer conditions on it."),
            events.DELETE: ("delete", f"{link} is the weakest link left. It is deleted, which gives it its rank."),
        }[int(kind)]
        if kind in (events.SWAP_OUT, events.DELETE):
            del aware[pair], scores[pair]
        steps.append(Step(action, sentence, tuple(aware), tuple(aware.values()), dict(scores)))
    return steps


def _plain(data: Dataset) -> Dataset:
    return replace(data, knowledge=type(data.knowledge)())
