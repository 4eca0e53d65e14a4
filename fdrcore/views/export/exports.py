"""Every way to take a result away."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fdrcore.errors import InputError, check_result
from fdrcore.fdr.result import FdrResult
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.spreadsheets import links_csv

if TYPE_CHECKING:
    from fdrcore.networks.network import Network
    from fdrcore.networks.recipe import Recipe
    from fdrcore.networks.reference import ReferenceGraph

__all__ = ["FORMATS", "export", "links_csv", "render", "suffix_of"]


class Format(NamedTuple):
    label: str
    mime: str
    writer: str  # loaded on use, because some bring slow imports


EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "csv": Format("Links as CSV", "text/csv", "spreadsheets.csv_file"),
    "xlsx": Format("Links as Excel", EXCEL, "spreadsheets.excel_file"),
    "svg": Format("Figure as SVG", "image/svg+xml", "figure.svg_file"),
    "png": Format("Figure as PNG", "image/png", "figure.png_file"),
    "graphml": Format("Graph as GraphML", "application/graphml+xml", "graph_files.graphml_file"),
    "dot": Format("Graph as DOT", "text/vnd.graphviz", "graph_files.dot_file"),
    "html": Format("Report as HTML", "text/html", "offline_page.offline_page"),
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
) -> None:
    """Write the links kept at `q` (0.05 by default) or `t`, in the format that the path's suffix names."""
    check_result(result, FdrResult, "export", "estimate_fdr")
    q = 0.05 if q is None and t is None else q
    result.count(q=q, t=t)  # checks them
    threshold = ("t", float(t or 0)) if q is None else ("q", float(q))
    content = render(
        Analysis(result, recipe, threshold, truth=truth or (recipe.truth if recipe else None)), suffix_of(path)
    )
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror}. Choose another place.") from None


def suffix_of(path: str | PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"Cannot tell the format of {str(path)!r}. End the name with one of: .{', .'.join(FORMATS)}.")
    return suffix


def render(analysis: Analysis, suffix: str) -> bytes:
    module, function = FORMATS[suffix].writer.split(".")
    return getattr(import_module(f"fdrcore.views.export.{module}"), function)(analysis)
