"""What the property tests of the readers share. They are seeded, so a failure repeats."""

import os
from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import fdrcore
from fdrcore.data.column_types.spelling import tidy

SCALE = int(os.environ.get("FDRCORE_FUZZ", 1))  # times as many examples, for a longer search
MARKS = [bytes([mark]) for mark in b"\"',;\t\n\r\0\xff{}()[]<>-|\\#=.: "] + [
    b"",
    b"1e999",
    b"9" * 30,
    b"->",
    b"\xc2\xb2",
]

names = st.text(st.characters(exclude_categories=["C", "Zl", "Zp"]), min_size=1, max_size=8).map(tidy).filter(bool)


def quick(examples):
    return settings(
        max_examples=examples * SCALE, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )


@st.composite
def _edited(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 3, 20, len(content)]))
        piece = draw(st.sampled_from([*MARKS, 2 * content[start:end]]) | st.binary(min_size=1, max_size=4))
        content = content[:start] + piece + content[end:]
    return content


def any_bytes(*files):
    """Mostly these files with pieces cut, repeated or overwritten, since noise rarely gets past a first check."""
    contents = [file.encode() if isinstance(file, str) else file for file in files]
    return st.one_of(st.binary(), st.lists(st.sampled_from(MARKS)).map(b"".join), *map(_edited, contents))


def result_or_refusal(read, content):
    """Any other exception fails the test."""
    with suppress(fdrcore.InputError):
        return read(content)
    return None
