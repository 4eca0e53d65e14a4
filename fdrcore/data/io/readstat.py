"""The files of SPSS, Stata and SAS, through ReadStat."""

import pickle
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fdrcore.data.choices import Reading
from fdrcore.data.io.labelled import Labelled, labelled_table
from fdrcore.data.io.sources import DAMAGE, ZIP, member_names
from fdrcore.data.notes import Note
from fdrcore.errors import InputError
from fdrcore.limits import MAX_CELLS, MAX_ROWS, check_size


class Package(NamedTuple):
    name: str
    opening: bytes
    reader: str  # in pyreadstat
    options: dict[str, bool]


PACKAGES = (
    Package("SPSS", rb"\$FL[23]@", "read_sav", {"user_missing": True}),
    Package("SPSS", rb"(?s).{40}ASCII SPSS PORT FILE", "read_por", {}),
    Package("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0", "read_dta", {}),
    Package("SAS", rb"\0{12}\xc2\xea\x81\x60", "read_sas7bdat", {}),
    Package("SAS", rb"HEADER RECORD\*{7}", "read_xport", {}),
)
SAS_CATALOGUE = Package("SAS", rb"\0{12}\xc2\xea\x81\x63", "read_sas7bcat", {})


def read_package_file(content: bytes, reading: Reading, notes: list[Note]) -> pd.DataFrame | None:
    """None for any other format."""
    content, catalogue = _with_catalogue(content)
    if not (package := next((package for package in PACKAGES if re.match(package.opening, content)), None)):
        return None
    table, about = _read(content, package, reading)
    check_size(about.number_rows or 0, about.number_columns)
    label_sets = (_read(catalogue, SAS_CATALOGUE, reading)[1] if catalogue else about).value_labels
    columns = [
        Labelled(
            str(name),
            values,
            about.column_names_to_labels.get(name),
            label_sets.get(about.variable_to_label.get(name)),
            [(ends["lo"], ends["hi"]) for ends in about.missing_ranges.get(name, ())],
            ordered=about.variable_measure.get(name) == "ordinal",
        )
        for name, values in table.items()
    ]
    return labelled_table(columns, notes)


def _with_catalogue(content: bytes) -> tuple[bytes, bytes | None]:
    """SAS keeps value labels in a catalogue, which can come with its table in a ZIP archive."""
    if content.startswith(ZIP):
        with suppress(*DAMAGE), zipfile.ZipFile(BytesIO(content)) as archive:
            names = sorted(member_names(archive), key=lambda name: Path(name).suffix.lower())
            if [Path(name).suffix.lower() for name in names] == [".sas7bcat", ".sas7bdat"]:
                return archive.read(names[1]), archive.read(names[0])
    return content, None


def _read(content: bytes, package: Package, reading: Reading) -> tuple[pd.DataFrame, Any]:
    options = package.options | ({"encoding": reading.encoding} if reading.encoding else {})
    process = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("readstat_process.py")],
        input=pickle.dumps((content, package.reader, options, MAX_ROWS, MAX_CELLS)),
        capture_output=True,
    )
    if process.returncode:
        reason = process.stderr.decode(errors="replace").strip().rpartition("\n")[2].rpartition("Error: ")[2]
        raise InputError(
            f"The {package.name} file cannot be read ({reason[:100] or 'the reader stopped'}). If it is damaged or "
            "cut short, save or copy it again. If its text is in an unusual encoding, set that."
        )
    return pickle.loads(process.stdout)
