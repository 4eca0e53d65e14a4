"""The files of SPSS, Stata and SAS, through ReadStat."""

import re
from io import BytesIO
from typing import NamedTuple

import pandas as pd

from fdrcore.data.choices import Reading
from fdrcore.data.io.labelled import Labelled, labelled_table
from fdrcore.data.io.sources import DAMAGE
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


def package_of(content: bytes) -> Package | None:
    return next((package for package in PACKAGES if re.match(package.opening, content)), None)


def read_package_file(content: bytes, package: Package, reading: Reading, notes: list[Note]) -> pd.DataFrame:
    import pyreadstat

    read = getattr(pyreadstat, package.reader)
    options = package.options | ({"encoding": reading.encoding} if reading.encoding else {})
    try:
        _, about = read(BytesIO(content), metadataonly=True, **options)
        check_size(about.number_rows or 0, about.number_columns)
        if (about.number_rows or 0) * about.number_columns > 200 * len(content):  # room is made for them beforehand
            raise ValueError("it declares more rows than it can hold")
        most_rows = min(MAX_ROWS, MAX_CELLS // max(about.number_columns, 1))
        table, about = read(BytesIO(content), row_limit=0 if about.number_rows else most_rows + 1, **options)
        columns = [
            Labelled(
                str(name),
                values,
                about.column_names_to_labels.get(name),
                about.variable_value_labels.get(name),
                [(ends["lo"], ends["hi"]) for ends in about.missing_ranges.get(name, ())],
                ordered=about.variable_measure.get(name) == "ordinal",
            )
            for name, values in table.items()
        ]
        return labelled_table(columns, notes)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *DAMAGE, ArithmeticError, LookupError) as error:
        raise InputError(
            f"The {package.name} file cannot be read ({str(error)[:100]}). If it is damaged or cut short, save or copy "
            "it again. If its text is in an unusual encoding, set that."
        ) from None
