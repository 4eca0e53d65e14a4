"""The series matrices and SOFT files of NCBI's Gene Expression Omnibus."""

import re

from fdrcore.errors import InputError

_OPENING = re.compile(rb'\s*"?(\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE) *=|!(Series|Sample|series|dataset)_)')
_MARK = rb'\n"?!(?:series_matrix|dataset)_table_%b[^\n]*'


def is_geo(content: bytes) -> bool:
    return bool(_OPENING.match(content))


def table_in(content: bytes) -> bytes:
    """The table of probes by samples, without the description around it."""
    begin, end = (re.search(_MARK % word, b"\n" + content) for word in (b"begin", b"end"))
    if not begin:
        raise InputError("This GEO file has no table of all its samples. Give the series matrix or a GDS SOFT file.")
    if not end:
        raise InputError("The table in this GEO file has no end, so the file seems cut short. Download it again.")
    table = content[begin.end() : end.start()]
    if table.count(b"\n") < 2:
        raise InputError("This GEO file describes its samples, but holds no values. Give the supplementary table.")
    return table
