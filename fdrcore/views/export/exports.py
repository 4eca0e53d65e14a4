"""Every way to take a result away."""

from collections.abc import Hashable
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fdrcore.errors import InputError, check_result
from fdrcore.evaluation.truth import as_graph
from fdrcore.fdr.result import FdrResult
from fdrcore.runtime.files import write_whole
from fdrcore.views.analysis import DEFAULT_Q, DIFFERENCES, Analysis
from fdrcore.views.overlays import DIRECTIONS

if TYPE_CHECKING:
    from fdrcore.networks.network import Network
    from fdrcore.networks.recipe import Recipe
    from fdrcore.networks.reference import ReferenceGraph


class Format(NamedTuple):
    label: str
    mime: str
    writer: str  # loaded on use, because some bring slow imports
    with_pictures: str = ""
    of_groups: str = ""


EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "csv": Format("Links as CSV", "text/csv", "spreadsheets.csv_file"),
    "xlsx": Format("Links as Excel", EXCEL, "spreadsheets.excel_file"),
    "svg": Format("Figure as SVG", "image/svg+xml", "figure.svg_file", of_groups="groups_figure.svg_file"),
    "png": Format("Figure as PNG", "image/png", "figure.png_file", of_groups="groups_figure.png_file"),
    "graphml": Format("Graph as GraphML", "application/graphml+xml", "graph_files.graphml_file"),
    "dot": Format("Graph as DOT", "text/vnd.graphviz", "graph_files.dot_file"),
    "html": Format("Offline page as HTML", "text/html", "offline_page.offline_page", "offline_page.page_with_pictures"),
    "fdr": Format("Whole analysis, to reopen", "application/octet-stream", "saving.analysis_file"),
}


def export(
    result: FdrResult,
    path: str | PathLike[str],
    *,
    q: float | None = None,
    t: float | None = None,
    truth: "Network | ReferenceGraph | None" = None,
    recipe: "Recipe | None" = None,
    directions: bool = False,
    by: Hashable | None = None,
    pictures: bool = False,
) -> None:
    """Write the kept links to a file, in the format that its suffix names.

    Parameters
    ----------
    result : FdrResult
        From `estimate_fdr`.
    path : str or path
        Ends in .csv or .xlsx for a table, .graphml or .dot for a graph, .svg or .png for a figure, .html for an
        offline page with a working slider, or .fdr for the whole analysis with its data. A file of that name is
        replaced, but only once the new one is whole.
    q : float, optional
        The FDR level at which links are kept. It is 0.05 unless `t` is given.
    t : float, optional
        A threshold on the search's own scale, in place of `q`.
    truth : Network or ReferenceGraph, optional
        Or anything else that `evaluate` takes. Marks each link as true or false, and draws those that were missed.
    recipe : Recipe, optional
        Where the data came from, as in `open_analysis(path).recipe`. It names the file in the code that reproduces
        the result, and puts the original file in a saved analysis.
    directions : bool
        Add the arrows that hold at the same FDR.
    by : column name, optional
        Add the differences between its groups to a workbook, an offline page or a saved analysis. A figure then
        shows the groups side by side.
    pictures : bool
        Put a picture of each kept link in an offline page. These show rows of the data.

    Returns
    -------
    None

    Examples
    --------
    >>> import fdrcore
    >>> network = fdrcore.load_network("asia")
    >>> result = fdrcore.estimate_fdr(fdrcore.learn(network.sample(1000)))
    >>> fdrcore.export(result, "links.csv", q=0.1)
    >>> len(fdrcore.read_table("links.csv")) == result.count(q=0.1)
    True
    >>> fdrcore.export(result, "figure.svg", truth=network)
    """
    check_result(result, FdrResult, "export", "estimate_fdr")
    q = DEFAULT_Q if q is None and t is None else q
    result.count(q=q, t=t)  # checks them
    threshold = ("t", float(t or 0)) if q is None else ("q", float(q))
    suffix = suffix_of(path)
    if truth is None and recipe:
        truth = recipe.truth
    analysis = Analysis(result, recipe, threshold, truth=None if truth is None else as_graph(truth))
    write_whole(path, render(with_findings(analysis, directions, by), suffix, pictures=pictures, groups=by is not None))


def with_findings(analysis: Analysis, directions: bool, by: Hashable | None, **options: Any) -> Analysis:
    """`options` are threads and progress."""
    checks, overlays = dict(analysis.checks), analysis.overlays
    if directions:
        from fdrcore.findings.arrows.directions import find_arrows

        checks[DIRECTIONS], overlays = find_arrows(analysis.result, **options), overlays | {DIRECTIONS}
    if by is not None:
        from fdrcore.findings.groups.differences import compare_groups

        checks[f"{DIFFERENCES} by {by}"] = compare_groups(analysis.result.skeleton, by, **options)
    return analysis.viewed(checks=checks, overlays=overlays)


def suffix_of(path: str | PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"Cannot tell the format of {str(path)!r}. End the name with one of: .{', .'.join(FORMATS)}.")
    return suffix


def render(analysis: Analysis, suffix: str, *, pictures: bool = False, groups: bool = False) -> bytes:
    """With `pictures` of the data or with the `groups` side by side, in a format that can show them."""
    file_format = FORMATS[suffix]
    writer = (pictures and file_format.with_pictures) or (groups and file_format.of_groups) or file_format.writer
    module, function = writer.split(".")
    return getattr(import_module(f"fdrcore.views.export.{module}"), function)(analysis)
