import gzip

import pandas as pd
import pytest

import fdrcore
from fdrcore import limits
from tests.data.tables import CLEAN, csv, excel, read

HEADER, *BODY = csv().splitlines(keepends=True)
REFUSALS = [
    (b"", "empty"),
    (b" \n\n", "empty"),
    (b",,,\n,,,\n", "no values"),
    (HEADER, "no rows"),
    (csv(CLEAN[["age"]]), "one column"),
    (csv(CLEAN[:5]), "only 5 rows"),
    (csv(CLEAN[["age"]].assign(same=1)), "never varies"),
    (csv()[:-14], "cut short"),
    (gzip.compress(csv().encode())[:-30], "cut short"),
    (excel()[:-200], "cut short"),
    (CLEAN.to_parquet()[:-20], "cut short"),
    ("".join([HEADER, *BODY[:40], "Oslo,30,2,000.50,no\n", *BODY[40:]]), "Row 42 .* has 5 values"),
    ("".join([HEADER, *BODY[:40], 'Oslo,30,2000,"no\n', *BODY[40:]]), "quote"),
    (b"%PDF-1.7 and so on", "PDF"),
    (b"\x89PNG\r\n\x1a\n", "image"),
    (b"$FL2@(#) IBM SPSS", "SPSS"),
    (b"% Weka\n@relation r\n@attribute a real\n@data\n1", "ARFF"),
    (CLEAN.to_json(orient="records"), "JSON"),
    (CLEAN.to_html(), "HTML"),
    (bytes(range(256)) * 20, "not text"),
]


@pytest.mark.parametrize(("content", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_a_refusal_names_its_cause(content, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.prepare(read(content))


def test_a_path_that_is_no_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(fdrcore.InputError, match="Cannot open"):
            fdrcore.read_table(path)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"exclude": ["incme"]}, "Did you mean 'income'"),
        ({"kinds": {"age": "text"}}, "Unknown kind"),
        ({"kinds": {"city": "numeric"}}, "holds no numbers"),
        ({"bins": {"age": 1}}, "from 2"),
        ({"order": {"city": ["Oslo"]}}, "lacks"),
        ({"lags": -1}, "whole number"),
        ({"group": "cty"}, "Did you mean"),
    ],
)
def test_a_bad_choice(choices, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.prepare(CLEAN, **choices)


def test_a_small_file_that_expands_past_the_limit():
    with pytest.raises(fdrcore.InputError, match="expands past"):
        read(gzip.compress(b"1,2\n" * (1 << 20)) * 40)


def test_too_many_columns():
    with pytest.raises(fdrcore.InputError, match="65,000 columns"):
        read(("1," * (limits.MAX_VARIABLES + 5) + "\n") * 3)


@pytest.mark.parametrize("content", [csv(), excel(), CLEAN.to_parquet()], ids=["csv", "xlsx", "parquet"])
def test_too_many_rows(monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    with pytest.raises(fdrcore.InputError, match="50 rows"):
        read(content)


def test_too_many_levels():
    table = pd.DataFrame({"a": [f"v{number}" for number in range(300)] * 3, "b": [0, 1] * 450, "c": [0, 1, 2] * 300})
    assert fdrcore.prepare(table).names == ("b", "c")
    with pytest.raises(fdrcore.InputError, match="254"):
        fdrcore.prepare(table, kinds={"a": "categorical"})
