"""A whole analysis in one file: a ZIP archive of a JSON manifest, NumPy arrays and the user's own file."""

import json
import zipfile
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from fdrcore import __version__
from fdrcore.data.choices import Choices
from fdrcore.data.dataset import MISSING, Dataset
from fdrcore.data.io.sources import DAMAGE, MANIFEST, Source, is_analysis, read_bytes
from fdrcore.data.rows.restoring import with_row_columns
from fdrcore.errors import InputError
from fdrcore.fdr.result import check_level
from fdrcore.findings.arrows.directions import Arrow, Arrows
from fdrcore.findings.groups.differences import Difference, GroupComparison
from fdrcore.networks.catalogue import CATALOGUE, EXAMPLES, RANDOM_NAME
from fdrcore.networks.network import Network
from fdrcore.networks.recipe import Recipe
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.saved import schema
from fdrcore.saved.records import Field, NewerFileError, Packer, Record, Unpacker
from fdrcore.search.skeleton import Skeleton
from fdrcore.studies.calibration import Calibration
from fdrcore.views.analysis import Analysis

VERSION = 2
RECORDS = (
    *schema.RECORDS,
    Record(
        "analysis",
        Analysis,
        "result",
        "recipe",
        "threshold",
        "positions",
        Field("truth", absent=None),
        Field("release", absent="0.1.0"),
        Field("overlays", absent=frozenset()),
        Field("hidden", absent=frozenset()),
        Field("before", absent=None),
        Field("last_q", absent=0.05),
        Field("checks", absent={}),
    ),
    Record("arrows", Arrows, "ranked"),
    Record("arrow", Arrow, "rank", "x", "y", "q_value", "cause_q_value", "hidden_q_value", "known", "reason", "ends"),
    Record("group_comparison", GroupComparison, "names", "by", "labels", "sizes", "links"),
    Record("difference", Difference, "x", "y", "p_value", "effects", "pooled", "lag", "level", "q_value"),
    Record("calibration", Calibration, "network", "replicates", "table"),
)
# Format 1 tagged each record with the name that its class then had.
FORMAT_1_TAGS = {
    "Choices": "choices",
    "Curve": "curve",
    "Dataset": "dataset",
    "Derived": "derived",
    "FdrResult": "result",
    "Knowledge": "knowledge",
    "Note": "note",
    "Reading": "reading",
    "Recipe": "recipe",
    "ReferenceGraph": "reference_graph",
    "Settings": "settings",
    "Skeleton": "skeleton",
}


def analysis_file(analysis: Analysis) -> bytes:
    recipe = analysis.recipe or _recipe_of(analysis.result.skeleton.data)
    if analysis.truth is not None and analysis.truth is not recipe.truth:
        recipe = recipe.revised(reference=analysis.truth)
    packer = Packer(RECORDS)
    packed = packer.pack(replace(analysis, recipe=recipe, truth=None))  # the recipe has the truth
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            MANIFEST, json.dumps({"version": VERSION, "written_by": f"fdrcore {__version__}", "analysis": packed})
        )
        for name, content in packer.members.items():
            archive.writestr(name, content)
    return file.getvalue()


def open_analysis(source: Source) -> Analysis:
    """Reopen an analysis that `export` or the dashboard saved. Nothing is searched again.

    Parameters
    ----------
    source : path, bytes or binary file
        An `.fdr` file, from this release or an earlier one.

    Returns
    -------
    Analysis
        With the `result`, the `recipe` of its data, the `threshold`, the nodes' `positions` and any `truth`.
        Its `links` are those kept at the threshold.

    Examples
    --------
    >>> import fdrcore
    >>> result = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.load_network("asia").sample(1000)))
    >>> fdrcore.export(result, "asia.fdr", q=0.1)
    >>> opened = fdrcore.open_analysis("asia.fdr")
    >>> opened.threshold
    ('q', 0.1)
    >>> len(opened.links) == result.count(q=0.1)
    True
    """
    content = read_bytes(source)
    if not is_analysis(content):
        raise InputError("This is not a saved analysis. Choose a .fdr file that fdrcore wrote.")
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            analysis = Unpacker(RECORDS, archive.read).unpack(_migrated(json.loads(archive.read(MANIFEST))))
            _check(analysis)
    except NewerFileError:
        raise InputError("This analysis was saved by a newer fdrcore. Upgrade to open it.") from None
    except (*DAMAGE, AttributeError, LookupError, MemoryError, TypeError):
        raise InputError("The saved analysis is damaged. Save or copy it again.") from None
    return replace(analysis, truth=analysis.recipe.knowing(data=analysis.result.skeleton.data).truth)


def _migrated(manifest: dict[str, Any]) -> Any:
    """The packed analysis in today's format."""
    version, packed = int(manifest["version"]), manifest["analysis"]
    if version > VERSION:
        raise NewerFileError
    if version == 1:
        return {"analysis": {name: _retagged(part) for name, part in (pair["tuple"] for pair in packed["dict"])}}
    return packed


def _retagged(packed: Any) -> Any:
    if not isinstance(packed, dict):
        return packed
    [(tag, parts)] = packed.items()
    if tag in FORMAT_1_TAGS:
        return {FORMAT_1_TAGS[tag]: {name: _retagged(part) for name, part in parts.items()}}
    return {tag: list(map(_retagged, parts)) if isinstance(parts, list) else parts}


def _recipe_of(data: Dataset) -> Recipe:
    """For a result that came from a DataFrame, whose file is unknown."""
    names = list(map(str, data.names))
    if len(set(names)) < len(names):  # such as 0 and "0"
        names = list(map(repr, data.names))
    if data.from_matrix:
        matrix = pd.DataFrame(np.cov(data.numbers), columns=names).to_parquet()
        return Recipe("table", "matrix.parquet", matrix, choices=Choices(n=data.n_rows), knowledge=data.knowledge)
    table, options = with_row_columns(data.to_frame().set_axis(names, axis=1), data.structure)
    content = table.to_parquet()
    choices = Choices(kinds=dict(zip(names, data.kinds, strict=True)), missing=dict.fromkeys(names, ()), **options)
    return Recipe("table", "table.parquet", content, choices=choices, knowledge=data.knowledge)


def _check(analysis: Analysis) -> None:
    """Kernels trust their input, so the parts must fit each other before any sees them."""
    recipe, skeleton = analysis.recipe, analysis.result.skeleton
    simulations = [outcome for outcome in analysis.checks.values() if isinstance(outcome, Analysis)]
    for result in filter(None, [analysis.result, analysis.before, *(each.result for each in simulations)]):
        _check_skeleton(result.skeleton)
    check_level("q", analysis.last_q)
    sound = (
        isinstance(recipe, Recipe)
        # Any other name or truth would be taken for a path on the machine that opens the file.
        and (recipe.content is not None or recipe.name in CATALOGUE | EXAMPLES or RANDOM_NAME.fullmatch(recipe.name))
        and all(
            isinstance(truth, Network | ReferenceGraph | None)
            for truth in (recipe.reference, analysis.truth, *(each.truth for each in simulations))
        )
        and all(other.skeleton is skeleton for other in analysis.other_estimates)
        and (analysis.before is None or analysis.before.skeleton.data.names == skeleton.data.names)
        and len(analysis.links) <= len(skeleton)
    )
    if not sound:
        raise ValueError


def _check_skeleton(skeleton: Skeleton) -> None:
    data = skeleton.data
    levels = np.array([len(labels) for labels, kind in zip(data.labels, data.kinds, strict=True) if kind != "numeric"])
    variables = [skeleton.pairs.ravel(), skeleton.given[skeleton.given != -1]]
    for part in skeleton.parts:
        _check_skeleton(part.skeleton)
        variables.append(part.columns)
    variables += [np.array([entry.column, *entry.sources]) for entry in data.derived]
    sound = (
        (data.codes.dtype, data.numbers.dtype) == (np.uint8, np.float64)
        and data.codes.shape == (len(levels), data.n_rows)
        and data.numbers.shape == (len(data.names) - len(levels), data.n_rows)
        and len(data.kinds) == len(data.names)
        and (
            data.nuisance is None or data.nuisance.factors.shape[1] == data.nuisance.covariates.shape[1] == data.n_rows
        )
        and ((data.codes < levels[:, None]) | (data.codes == MISSING)).all()
        and np.isin(np.concatenate(variables), np.arange(len(data.names))).all()
    )
    if not sound:
        raise ValueError
