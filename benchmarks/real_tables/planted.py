"""Columns made from a real table's own, whose links are therefore known."""

from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import special, stats

import fdrcore
from benchmarks.real_tables.analysis import discoveries, pairs_of
from benchmarks.real_tables.tables import load

PLANTED = ("planted_number", "planted_yes_no", "planted_rating")
MOST_EXPLAINED = 0.98  # of a source's variance by the other columns: beyond this, it follows from them
DETECTABLE = 1e-3  # the p-value of a planted link in the regression on the true sources


class Planting(NamedTuple):
    table: pd.DataFrame
    links: dict[tuple[str, str], float]  # the weight of each (source, planted column)
    detectable: int  # links that show in a regression on the true sources


def plant(table, seed):
    """Add a number, a yes/no and a 5-point rating, each made from one to three columns. None if too few qualify."""
    scores = _sources(table)
    if scores.shape[1] < 3:
        return None
    rng = np.random.default_rng(seed)
    added, links, detectable = {}, {}, 0
    for name, cuts in zip(PLANTED, (None, [0.0], [-1.2, -0.4, 0.4, 1.2]), strict=True):
        sources = scores.iloc[:, rng.choice(scores.shape[1], rng.integers(1, 4), replace=False)]
        weights = rng.uniform(0.25, 0.6, sources.shape[1]) * rng.choice([-1, 1], sources.shape[1])
        latent = sources.to_numpy() @ weights + rng.normal(size=len(table))
        added[name] = latent if cuts is None else np.digitize(latent / latent.std(), cuts) + 1
        links |= {(source, name): weight for source, weight in zip(sources, weights, strict=True)}
        detectable += int((_regression_p_values(sources.to_numpy(), added[name]) < DETECTABLE).sum())
    added["planted_yes_no"] = np.where(added["planted_yes_no"] == 2, "yes", "no")
    return Planting(table.assign(**added), links, detectable)


def _sources(table):
    """Standardised normal scores of the complete columns that have an order and follow from no others.

    Which columns follow from others is judged here by regression, and not by the code under test.
    """
    try:
        data = fdrcore.prepare(table)
    except fdrcore.InputError:
        return pd.DataFrame()
    unordered = {
        name
        for name, kind, labels in zip(data.names, data.kinds, data.labels, strict=True)
        if kind == "categorical" and len(labels) > 2
    }
    values = pd.DataFrame(
        {
            name: pd.factorize(column, sort=True)[0] if column.nunique() == 2 else column
            for name, column in table.items()
            if column.nunique() == 2 or (column.dtype.kind in "if" and column.nunique() > 2)
        },
        dtype=float,
    ).where(table.notna())
    values = values.replace([np.inf, -np.inf], np.nan)
    scores = special.ndtri(values.rank() / (values.count() + 1))
    follows = _explained(values) | _explained(scores) | _explained(np.log(values.loc[:, values.min() > 0]))
    labels = [column for _, column in table.items() if 2 < column.nunique() <= len(table) / 2]
    usable = [
        name
        for name in values
        if name in data.names and name not in unordered | follows and values[name].notna().all()
        if not any(other.name != name and values[name].groupby(other).nunique().max() == 1 for other in labels)
    ]
    return (scores[usable] - scores[usable].mean()) / scores[usable].std()


def _explained(values):
    if values.shape[1] < 2:
        return set()
    correlations = values.fillna(values.mean()).corr().fillna(0).to_numpy()
    residual = 1 / np.diag(np.linalg.inv(correlations + 1e-9 * np.eye(len(correlations))))
    return set(values.columns[residual < 1 - MOST_EXPLAINED])


def _regression_p_values(sources, outcome):
    design = np.column_stack([np.ones(len(sources)), sources])
    inverse = np.linalg.pinv(design.T @ design)
    slopes = inverse @ design.T @ outcome
    variance = ((outcome - design @ slopes) ** 2).sum() / (len(design) - design.shape[1])
    return 2 * stats.norm.sf(np.abs(slopes) / np.sqrt(variance * np.diag(inverse)))[1:]


def planted_in(name):
    """The planting that the benchmark uses for this table."""
    return plant(load(name), crc32(name.encode()))


def score_planted(planting, links):
    """The planted links that were found, and the false links that touch a planted column."""
    found, false = set(), set()
    for link in discoveries(links):
        if link.x in PLANTED or link.y in PLANTED:
            true = {pair for x, y in pairs_of(link) for pair in ((x, y), (y, x)) if pair in planting.links}
            found |= true
            if not true:
                false.add((link.x, link.y))
    return found, false
