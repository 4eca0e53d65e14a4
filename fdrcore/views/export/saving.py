"""A whole analysis in one file: a ZIP archive of a JSON manifest, NumPy arrays and the user's own file.

Opening one builds only the classes listed here, from plain values, so it can run no code.
"""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from io import BytesIO
from typing import Any

import numpy as np

from fdrcore import __version__
from fdrcore.data.choices import Choices, Reading
from fdrcore.data.dataset import MISSING, Dataset, Derived
from fdrcore.data.io.sources import DAMAGE, MANIFEST, Source, is_analysis, read_bytes
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.notes import Note
from fdrcore.errors import InputError
from fdrcore.fdr.result import Curve, FdrResult
from fdrcore.networks.catalogue import CATALOGUE, EXAMPLES, RANDOM_NAME
from fdrcore.networks.network import Network
from fdrcore.networks.recipe import Recipe
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.networks.storage import pack_network, unpack_network
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Skeleton
from fdrcore.views.analysis import Analysis

VERSION = 1
RECORDS = (
    Choices,
    Curve,
    Dataset,
    Derived,
    FdrResult,
    Knowledge,
    Note,
    Reading,
    Recipe,
    ReferenceGraph,
    Settings,
    Skeleton,
)
BUILDERS: dict[str, Any] = {record.__name__: record for record in RECORDS}
CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": frozenset, "dict": dict}


def analysis_file(analysis: Analysis) -> bytes:
    recipe = analysis.recipe or _recipe_of(analysis.result.skeleton.data)
    if analysis.truth is not None and analysis.truth is not recipe.truth:
        recipe = recipe.revised(reference=analysis.truth)
    parts = {
        "result": analysis.result,
        "recipe": recipe,
        "threshold": analysis.threshold,
        "positions": analysis.positions,
    }
    members: dict[str, bytes] = {}
    manifest = {"version": VERSION, "written_by": f"fdrcore {__version__}", "analysis": _packed(parts, members)}
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def open_analysis(source: Source) -> Analysis:
    """The results are those that were saved. Nothing is searched again."""
    content = read_bytes(source)
    if not is_analysis(content):
        raise InputError("This is not a saved analysis. Choose a .fdr file that fdrcore wrote.")
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            version = int(manifest["version"])
            if version <= VERSION:
                parts = _unpacked(manifest["analysis"], archive)
                _check(Analysis(**parts))
    except (*DAMAGE, AttributeError, LookupError, MemoryError, TypeError):
        raise InputError("The saved analysis is damaged. Save or copy it again.") from None
    if version > VERSION:
        raise InputError(f"This analysis is in format {version}, from a newer fdrcore. Upgrade to open it.")
    recipe = parts["recipe"].knowing(data=parts["result"].skeleton.data)
    return Analysis(**parts, truth=recipe.truth)


def _recipe_of(data: Dataset) -> Recipe:
    """For a result that came from a DataFrame, whose file is unknown."""
    names = list(map(str, data.names))
    content = data.to_frame().set_axis(names, axis=1).to_parquet()
    choices = Choices(kinds=dict(zip(names, data.kinds, strict=True)), missing=dict.fromkeys(names, ()))
    return Recipe("table", "table.parquet", content, choices=choices, knowledge=data.knowledge)


def _packed(value: Any, members: dict[str, bytes]) -> Any:
    """JSON for a value: itself if it is plain, or else {its type: its parts}. Bulk goes into `members`."""
    if isinstance(value, bytes | np.ndarray | Network):
        kind, content = _as_member(value)
        members[name := f"{len(members)}.{kind}"] = content
        return {kind: name}
    if isinstance(value, RECORDS):
        names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
        return {type(value).__name__: {name: _packed(getattr(value, name), members) for name in names}}
    if isinstance(value, Mapping):
        return {"dict": [_packed(pair, members) for pair in value.items()]}
    if isinstance(value, tuple | list | frozenset):
        return {"set" if isinstance(value, frozenset) else "tuple": [_packed(item, members) for item in value]}
    value = value.item() if isinstance(value, np.generic) else value
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _as_member(value: bytes | np.ndarray | Network) -> tuple[str, bytes]:
    if isinstance(value, np.ndarray):
        file = BytesIO()
        np.save(file, value, allow_pickle=False)
        return "npy", file.getvalue()
    return ("file", value) if isinstance(value, bytes) else ("network", pack_network(value))


def _unpacked(packed: Any, archive: zipfile.ZipFile) -> Any:
    if not isinstance(packed, dict):
        return packed
    [(kind, parts)] = packed.items()
    if kind in CONTAINERS:
        return CONTAINERS[kind](_unpacked(part, archive) for part in parts)
    if kind in BUILDERS:
        return BUILDERS[kind](**{name: _unpacked(part, archive) for name, part in parts.items()})
    content = archive.read(parts)
    if kind == "npy":
        return np.ascontiguousarray(np.load(BytesIO(content), allow_pickle=False))
    return unpack_network(read_bytes(content)) if kind == "network" else content


def _check(analysis: Analysis) -> None:
    """Kernels trust their input, so the parts must fit each other before any sees them."""
    skeleton = analysis.result.skeleton
    data, recipe = skeleton.data, analysis.recipe
    levels = np.array([len(labels) for labels, kind in zip(data.labels, data.kinds, strict=True) if kind != "numeric"])
    variables = [skeleton.pairs.ravel(), skeleton.given[skeleton.given != -1]]
    variables += [np.array([entry.column, *entry.sources]) for entry in data.derived]
    sound = (
        (data.codes.dtype, data.numbers.dtype) == (np.uint8, np.float64)
        and data.codes.shape == (len(levels), data.n_rows)
        and data.numbers.shape == (len(data.names) - len(levels), data.n_rows)
        and len(data.kinds) == len(data.names)
        and ((data.codes < levels[:, None]) | (data.codes == MISSING)).all()
        and np.isin(np.concatenate(variables), np.arange(len(data.names))).all()
        and len(analysis.links) <= len(skeleton)
        and isinstance(recipe, Recipe)
        # Any other name would be taken for a path on the machine that opens the file.
        and (recipe.content is not None or recipe.name in CATALOGUE | EXAMPLES or RANDOM_NAME.fullmatch(recipe.name))
    )
    if not sound:
        raise ValueError
