"""Expression and abundance tables, which have a row for each gene or taxon and a column for each sample."""

import re
from collections.abc import Iterable

import pandas as pd

from fdrcore.data.io.headers import distinct_names
from fdrcore.data.notes import Note, quoted
from fdrcore.limits import MIN_ROWS

_FEATURE_HEADER = re.compile(
    r"#? ?(id.ref|symbol|clade.name|(gene|probe(.?set)?|transcript|protein|feature|otu|asv|taxon|taxa|mirna|metabolite"
    r"|ensembl(.gene)?)s?[ _.]?(id|name|symbol)?)",
    re.IGNORECASE,
)
_FEATURE_ID = re.compile(
    r"ENS[A-Z]*[GTP]\d{6}|.+_at$|ILMN_\d|cg\d{8}|[NX][MR]_\d|[kd]__|(?i:(z?otu|asv|gene)[ _.-]?\d)"
)
_SAMPLE_ID = re.compile(r"GSM\d|[SED]RR\d{5}|TCGA[-.]|GTEX[-.]")
_NUMBERED = re.compile(r".*\d")


def turned_if_features_are_rows(table: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """The table with samples as rows, if its names show that it has them as columns. Otherwise the table itself."""
    if table.empty:
        return table
    named = not isinstance(table.index, pd.RangeIndex)
    header, features = (table.index.name, table.index) if named else (table.columns[0], table.iloc[:, 0])
    if not (_FEATURE_HEADER.fullmatch(str(header)) or _mostly(_FEATURE_ID, features[:50]) or _from_archive(table)):
        return table
    values = table.iloc[:, int(not named) :].select_dtypes("number")
    # Samples are numbered. The columns of a table about genes, such as "length" and "p value", are not.
    numbered = (
        values.shape[1] >= MIN_ROWS and _mostly(_NUMBERED, values.columns) and features.nunique() > len(table) / 2
    )
    if not (numbered or _from_archive(values)):
        return table
    notes[:] = [note for note in notes if note.column is None]
    notes.append(Note(None, "Each row was read as a variable. If each is an observation, say so in the options."))
    if annotations := [name for name in table.columns[int(not named) :] if name not in values]:
        notes.append(Note(None, f"Skipped {quoted(annotations)}, which describes the variables."))
    names = distinct_names(["" if pd.isna(name) else str(name) for name in features], notes)
    return pd.DataFrame(values.to_numpy(float, na_value=float("nan")).T, values.columns, names)


def _from_archive(table: pd.DataFrame) -> bool:
    return _mostly(_SAMPLE_ID, table.columns[:50])


def _mostly(pattern: re.Pattern[str], names: Iterable[object]) -> bool:
    matches = [bool(pattern.match(str(name))) for name in names]
    return sum(matches) > 0.7 * len(matches)
