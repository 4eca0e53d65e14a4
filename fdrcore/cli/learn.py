"""`fdrcore learn`, and the commands that print its other findings."""

from argparse import Namespace

import numpy as np
import pandas as pd

from fdrcore.cli.analysing import analyse, recipe_from, variable_named
from fdrcore.cli.console import check_outputs, print_table, save, say, watched
from fdrcore.cli.parser import given
from fdrcore.errors import InputError
from fdrcore.evaluation.arrows import can_score, score_arrows
from fdrcore.evaluation.error_types import classify_errors
from fdrcore.evaluation.relaxed import relax
from fdrcore.evaluation.scoring import evaluate
from fdrcore.fdr.result import check_level
from fdrcore.fdr.stability import stability
from fdrcore.findings.orientation import orient
from fdrcore.findings.variables import variable_table
from fdrcore.networks.catalogue import load_truth
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.search.explain.explanation import explain
from fdrcore.views.analysis import DEFAULT_Q, Analysis
from fdrcore.views.charts.pair_picture import picture, picture_suffix
from fdrcore.views.export.exports import render, suffix_of, with_findings
from fdrcore.views.export.spreadsheets import flat
from fdrcore.views.text.findings import arrows_sentence, differences_sentence, score_sentence
from fdrcore.vocabulary import ESTIMATORS, METHODS

DIRECTIONS = np.array(["undirected", "x->y", "y->x"])  # by orient's 0, 1 and -1


def run(options: Namespace) -> None:
    (threshold,) = (given(options, "q", "t") or {"q": DEFAULT_Q}).items()
    check_level(*threshold)
    exports = {path: suffix_of(path) for path in getattr(options, "export", [])}
    inputs = given(options, "file", "knowledge", "forbidden", "required", "truth").values()
    pictures = getattr(options, "picture", [])
    for *_, path in pictures:
        picture_suffix(path)
    if options.command == "differences" and "by" not in options:
        raise InputError("Name the column whose groups are to be compared, with --by.")
    check_outputs([*exports, *(path for *_, path in pictures), *given(options, "errors").values()], list(inputs))
    if "truth" not in options and given(options, "relaxed", "errors"):
        raise InputError("--relaxed and --errors need a true graph. Give one with --truth.")
    truth = load_truth(options.truth) if "truth" in options else None

    recipe = recipe_from(options)
    if isinstance(truth, ReferenceGraph):
        truth = truth.for_columns(recipe.data.names, list(recipe.table))
    analysis = Analysis(analyse(options, recipe), recipe, threshold, truth=truth)
    skeleton = analysis.result.skeleton
    say(_headline(analysis))
    analysis = _with_findings(options, analysis)
    for pair in getattr(options, "why", []):
        say(explain(skeleton, *(variable_named(end, skeleton.data) for end in pair)).sentence)
    if truth:
        _report_errors(options, analysis)
    table = _table(options, analysis)
    for x, y, path in pictures:
        save(path, picture(skeleton, variable_named(x, skeleton.data), variable_named(y, skeleton.data)).render(path))
    for path, suffix in exports.items():
        save(path, render(analysis, suffix, pictures="pictures" in options, groups="by" in options))
    print_table(flat(table))


def _with_findings(options: Namespace, analysis: Analysis) -> Analysis:
    directions = "directions" in options or options.command == "directions"
    by = variable_named(options.by, analysis.result.skeleton.data) if "by" in options else None
    with watched() as progress:
        analysis = with_findings(analysis, directions, by, progress=progress, **given(options, "threads"))
    if directions:
        say(arrows_sentence(analysis))
        if analysis.evaluation and can_score(analysis.evaluation):
            say(score_sentence(score_arrows(analysis.arrows, analysis.evaluation, analysis.claimed_fdr)))
    if analysis.differences:
        say(differences_sentence(analysis))
    return analysis


def _table(options: Namespace, analysis: Analysis) -> pd.DataFrame:
    skeleton = analysis.result.skeleton
    if options.command == "directions":
        return analysis.arrows.table(skeleton, analysis.claimed_fdr)
    if options.command == "differences" and analysis.differences:
        return analysis.differences.table
    return variable_table(skeleton, analysis.kept) if options.command == "variables" else _links(options, analysis)


def _headline(analysis: Analysis) -> str:
    result, skeleton, (axis, level) = analysis.result, analysis.result.skeleton, analysis.threshold
    return (
        f"{METHODS[skeleton.settings.method].label} with {ESTIMATORS[result.estimator].label}, on "
        f"{skeleton.data.n_rows:,} rows and {len(skeleton.data.names):,} variables, at {axis} = {level:g}. Links kept: "
        f"{analysis.kept:,}. Expected to be false: {analysis.fdr * analysis.tested.sum():.1f}."
    )


def _report_errors(options: Namespace, analysis: Analysis) -> None:
    evaluation = evaluate(analysis.result, analysis.truth)
    if "relaxed" in options:
        evaluation = relax(evaluation)
    outcome = evaluation.at(**analysis.level)
    say(
        f"Against the true graph: {outcome.true:,} true, {outcome.false:,} false, {outcome.missed:,} missed. "
        f"Realised FDR {outcome.realised_fdr:.3f}, power {outcome.power:.3f}, AUC {evaluation.auc:.3f}."
    )
    if "errors" in options:
        with watched() as progress:
            errors = classify_errors(evaluation, progress).at(**analysis.level)
        save(options.errors, errors.assign(given=[", ".join(map(str, names or ())) for names in errors.given]))


def _links(options: Namespace, analysis: Analysis) -> pd.DataFrame:
    links, skeleton = analysis.links, analysis.result.skeleton
    if "orient" in options:
        links = links.assign(direction=DIRECTIONS[orient(skeleton, len(links))])
        say("--orient has no error rate. --directions has one.")
    if "stability" in options:
        with watched() as progress:
            shares = stability(
                skeleton, resamples=options.stability, progress=progress, **given(options, "seed", "threads")
            )
        links = links.assign(stability=shares[: len(links)])
    return links
