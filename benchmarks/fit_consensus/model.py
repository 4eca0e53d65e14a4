"""Fitting the model of a link's probability, and scoring it on networks that it has not seen."""

from zlib import crc32

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

from fdrcore.fdr.result import OWN_SHARE
from fdrcore.search.methods.consensus.predictors import EVIDENCE, Predictors
from fdrcore.search.methods.consensus.probabilities import Calibration
from fdrcore.studies.runs import CONTROL_LEVELS

STEPS = 12
PRECISION = 12.0  # of the normal prior on each weight of a standardised predictor
FOLDS = 5
NAMES = list(Predictors._fields)


def fit(links):
    """By penalised likelihood. More evidence for a link may never count against it."""
    links = links[links.weight > 0]
    centre, spread = links[NAMES].mean().to_numpy(), links[NAMES].std().to_numpy()
    design = np.column_stack([(links[NAMES] - centre) / spread, np.ones(len(links))])
    real, weights, size = links.real.to_numpy(float), links.weight.to_numpy(float), design.shape[1]

    def unpacked(vector):
        return Calibration(vector[:size], vector[size:-STEPS].reshape(size, STEPS), vector[-STEPS:])

    def loss_and_gradient(vector):
        model = unpacked(vector)
        steps = np.tanh(design @ model.step_slopes)
        odds = design @ model.slopes + steps @ model.step_heights
        errors = weights * (expit(odds) - real)
        inner = design.T @ (errors[:, None] * (1 - steps**2)) * model.step_heights
        loss = weights @ (np.logaddexp(0, odds) - real * odds) + PRECISION * vector @ vector / 2
        return loss, np.r_[errors @ design, inner.ravel(), errors @ steps] + PRECISION * vector

    rising = np.array([name in EVIDENCE for name in (*NAMES, "constant")])
    positive = np.r_[rising, np.repeat(rising, STEPS), np.ones(STEPS, bool)]
    start = np.random.default_rng(0).normal(0, 0.3, len(positive))
    bounds = [(0 if is_positive else None, None) for is_positive in positive]
    found = minimize(
        loss_and_gradient, np.where(positive, abs(start), start), jac=True, bounds=bounds, options={"maxiter": 400}
    )
    model, unscale = unpacked(found.x), np.diag(np.append(1 / spread, 1.0))
    unscale[-1, :-1] = -centre / spread
    return Calibration(unscale @ model.slopes, unscale @ model.step_slopes, model.step_heights)


def cross_validate(links):
    """The mean of the folds' models, and each link's log odds by the one that saw no sample of its network or table."""
    folds, odds = np.array([crc32(source.encode()) % FOLDS for source in links.source]), np.zeros(len(links))
    models = [fit(links[folds != fold]) for fold in range(FOLDS)]
    for fold, model in enumerate(models):
        odds[folds == fold] = model.log_odds(links.loc[folds == fold, NAMES].to_numpy())
    slopes, step_slopes, step_heights = zip(*models, strict=True)
    return Calibration(np.mean(slopes, axis=0), np.hstack(step_slopes), np.hstack(step_heights) / FOLDS), odds


def scores(links, log_odds):
    """For each family: undercontrol, with the samples of about one size as a case, and the FDR and power at 0.05."""
    levels, samples = np.append(CONTROL_LEVELS, 0.05), []
    known, real = links.weight.to_numpy() > 0, links.real.to_numpy()
    for rows in links.groupby("sample").indices.values():
        rows = rows[np.argsort(-log_odds[rows])]
        local_fdr = expit(-log_odds[rows])
        q_values = np.maximum(np.cumsum(local_fdr) / np.arange(1, len(rows) + 1), OWN_SHARE * local_fdr)
        kept = np.searchsorted(q_values, levels, side="right")
        true, false = (np.append(0, np.cumsum(known[rows] & each))[kept] for each in (real[rows], ~real[rows]))
        first = links.iloc[rows[0]]
        kind = "" if not first["size"] else first.source.rstrip("0123456789:-")
        case = (first.family, kind, round(np.log10(first["size"] + 1)))
        samples.append((*case, false / np.maximum(true + false, 1), true / max(first.true_links, 1)))
    table = pd.DataFrame(samples, columns=["family", "kind", "size", "fdr", "power"])
    cases = table.groupby(["family", "kind", "size"]).fdr
    excess = cases.apply(lambda curves: np.maximum(np.mean(list(curves), axis=0) - levels, 0)[:-1].mean())
    at_five = table.assign(fdr=table.fdr.str[-1], power=table.power.str[-1]).groupby("family")[["fdr", "power"]]
    return at_five.mean().assign(undercontrol=excess.groupby("family").mean())
