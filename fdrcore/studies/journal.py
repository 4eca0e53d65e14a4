"""The file that a study writes as it goes: a line of JSON for its conditions, then one for each replicate."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from fdrcore.data.io.sources import Source, read_bytes
from fdrcore.errors import InputError
from fdrcore.runtime.files import write_error, write_whole
from fdrcore.saved.records import NewerFileError, Packer, Record, Unpacker
from fdrcore.saved.schema import RECORDS
from fdrcore.search.settings import Settings
from fdrcore.studies.design import Replicate
from fdrcore.studies.runs import COUNTS, Q_GRID, TOTALS, Run, t_grid
from fdrcore.studies.summary import StudyResult

FORMAT = "fdrcore study"
VERSION = 2
# The strings are the file's own names, under the rules of `saved.schema`.
RUN = Record("run", Run, "method", "estimator", "positives", "negatives", "max_threshold", "by_t", "by_q", "totals")
REPLICATE = Record("replicate", Replicate, "network", "n", "number")
CONDITIONS = (
    "release",
    "files",
    "methods",
    "estimators",
    "resamples",
    "missing",
    "error_types",
    "arrows",
    "relaxed",
    "seed",
)


def read_study(source: Source) -> StudyResult:
    """Read the replicates in a study's file, finished or not. A last line that a kill cut short is ignored.

    Parameters
    ----------
    source : path, bytes or open file
        As `run_study` or `fdrcore study` wrote it.

    Returns
    -------
    StudyResult
        With the DataFrames `summary`, `table` and `curves`.

    Examples
    --------
    >>> import fdrcore
    >>> _ = fdrcore.run_study(fdrcore.Study(networks=["asia"], sizes=[200], replicates=2), path="asia.jsonl")
    >>> len(fdrcore.read_study("asia.jsonl").runs)
    2
    """
    content = read_bytes(source)
    try:
        header, *entries = map(json.loads, content.split(b"\n")[:-1])
        if header["format"] != FORMAT:
            raise ValueError(header["format"])
        return StudyResult(_conditions(header), dict(map(_parse, entries)))
    except NewerFileError:
        raise InputError("This study was written by a newer fdrcore. Upgrade to open it.") from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError("This is not a file written by `fdrcore study`, or it is damaged. Choose another.") from error


def study_bytes(result: StudyResult) -> bytes:
    """A whole study, as `read_study` takes it."""
    return b"".join([_header(result.conditions), *(_entry(*item) for item in result.runs.items())])


def default_path(conditions: dict[str, Any]) -> str:
    """Named after the conditions, so that the same command finds its file again and no other does."""
    return f"study-{crc32(_header(conditions)):08x}.jsonl"


class Journal:
    """Appends to a study's file. `earlier` holds the replicates that it had already."""

    def __init__(self, path: str | os.PathLike[str], conditions: dict[str, Any]) -> None:
        self.path = Path(path).expanduser()
        self.earlier = StudyResult(conditions, {})
        if not self.path.exists() or self.path.stat().st_size == 0:
            write_whole(self.path, _header(conditions))
            return
        self.earlier = read_study(self.path)
        if not self.earlier.runs:  # a study that failed at once, perhaps over the very option that has changed
            write_whole(self.path, _header(conditions))
        elif (release := self.earlier.conditions["release"]) != conditions["release"]:
            raise InputError(
                f"{self.path} holds a study by fdrcore {release}, whose results may differ from this release's. "
                "It still opens, but can't be added to. Choose another file."
            )
        elif differing := self.earlier.differences(conditions):
            raise InputError(
                f"{self.path} holds a study that differs from this one in: {', '.join(differing)}. "
                "Repeat its options to resume it, or choose another file."
            )
        os.truncate(self.path, self.path.read_bytes().rindex(b"\n") + 1)

    def add(self, replicate: Replicate, runs: Sequence[Run]) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(_entry(replicate, runs))
        except OSError as error:
            raise write_error(self.path, error) from None


def _header(conditions: dict[str, Any]) -> bytes:
    methods = {label: Packer(RECORDS).pack(Settings(**options)) for label, options in conditions["methods"].items()}
    return _line({"format": FORMAT, "version": VERSION, "conditions": conditions | {"methods": methods}})


def _conditions(header: dict[str, Any]) -> dict[str, Any]:
    if header["version"] > VERSION:
        raise NewerFileError
    conditions = {name: ({"arrows": False} | header["conditions"])[name] for name in CONDITIONS}
    methods = conditions["methods"]
    if header["version"] == 1:  # its settings were bare
        methods = {label: {"settings": options} for label, options in methods.items()}
    return conditions | {
        "methods": {label: asdict(Unpacker(RECORDS).unpack(packed)) for label, packed in methods.items()},
        "estimators": {label: list(conditions["estimators"][label]) for label in methods},
    }


def _entry(replicate: Replicate, runs: Sequence[Run]) -> bytes:
    return _line(REPLICATE.values(replicate) | {"runs": [RUN.values(run) for run in runs]})


def _line(value: dict[str, Any]) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=np.generic.item).encode() + b"\n"


def _parse(entry: dict[str, Any]) -> tuple[Replicate, list[Run]]:
    runs = [RUN.build(run) for run in entry["runs"]]
    for run in runs:
        # Each raises ValueError unless the lists hold as many numbers as their grid.
        np.array([t_grid(run.max_threshold), *(run.by_t[name] for name in (*COUNTS, "estimate"))], dtype=float)
        np.array([Q_GRID, *(run.by_q[name] for name in COUNTS)], dtype=float)
        np.array([run.positives, run.negatives, *(run.totals[name] for name in (*TOTALS, *run.totals))], dtype=float)
    return REPLICATE.build(
        {"network": str(entry["network"]), "n": int(entry["n"]), "number": int(entry["number"])}
    ), runs
