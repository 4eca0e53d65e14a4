"""Tetrad's format for a covariance matrix: the sample size, the names, and then the lower triangle or the whole."""

import re

import numpy as np
import pandas as pd

from fdrcore.data.column_types.spelling import to_number
from fdrcore.data.io.headers import distinct_names
from fdrcore.data.notes import attach_sample_size

_OPENING = re.compile(rb"\s*(?:/(?i:covariance)\s+)?([0-9]{1,9})[\t ,]*\n\s*([^\n]+)\n")


def tetrad_matrix(content: bytes) -> pd.DataFrame | None:
    """None for any other text. The table carries the sample size, and has gaps above a triangle."""
    if not (opening := _OPENING.match(content)):
        return None
    header = opening[2].decode().strip()
    names = [name.strip('" ') for name in re.split("\t" if "\t" in header else "," if "," in header else " +", header)]
    lines = content[opening.end() :].strip().split(b"\n", len(names))
    if len(lines) != len(names):
        return None
    matrix = np.full((len(names), len(names)), np.nan)
    for place, line in enumerate(lines):
        row = list(map(to_number, line.decode().replace(",", " ").split()))
        if len(row) not in (place + 1, len(names)) or np.isnan(row).any():
            return None
        matrix[place, : len(row)] = row
    names = distinct_names(names, [])
    table = pd.DataFrame(matrix, names, names)
    attach_sample_size(table, int(opening[1]))
    return table
