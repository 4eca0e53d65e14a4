"""Files of SPSS, Stata, SAS and R, as files/write.R wrote them."""

import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import fdrcore
from fdrcore.data.notes import attached_descriptions
from tests.data.tables import cells

FILES = Path(__file__).parent / "files"


@cache
def survey(suffix):
    return fdrcore.read_table(FILES / f"survey.{suffix}")


@pytest.mark.parametrize("suffix", ["sav", "dta", "rds", "RData", "xpt", "sas7bdat"])
def test_values_and_variable_labels(suffix):
    table = survey(suffix)
    assert cells(table[:2][["weight", "city"]]) == {"weight": [None, 62.5], "city": ["Zürich", "Oslo"]}
    assert table.often.isna().tolist() == [False, False, False, True] * 6
    assert attached_descriptions(table) == {"weight": "Weight in kg", "often": "How often?"}
    assert str(table.day[0]).startswith("2020-01-02")


@pytest.mark.parametrize("suffix", ["sav", "dta", "rds", "RData"])
def test_value_labels_in_their_declared_order(suffix):
    table = survey(suffix)
    assert table.often[:3].tolist() == ["always", "never", "sometimes"]
    assert table.often.cat.categories.tolist() == ["never", "sometimes", "always"]
    assert table.pain.cat.categories.tolist() == ["none", "mild", "severe"]
    assert table.pain.cat.ordered == (suffix != "dta")  # Stata declares no order


def test_labels_that_do_not_cover_the_values(tmp_path):
    columns = {"scale": [1, 2, 3, 4, 5, 6], "income": [10, 20, 30, 40, 997, 999], "owner": [0, 1, 1, 0, 1, -9]}
    pyreadstat.write_sav(
        pd.DataFrame(columns),
        path := str(tmp_path / "partly.sav"),
        variable_value_labels={"scale": {1: "low", 6: "high"}, "owner": {0: "no", 1: "yes", -9: "refused"}},
        missing_ranges={"income": [{"lo": 990, "hi": 999}]},
    )
    assert cells(fdrcore.read_table(path)) == {
        "scale": [1, 2, 3, 4, 5, 6],
        "income": [10, 20, 30, 40, None, None],
        "owner": ["no", "yes", "yes", "no", "yes", None],
    }


def test_a_sas_table_takes_its_value_labels_from_the_catalogue_beside_it(monkeypatch):
    """Only SAS can write a catalogue, so the reader's answers are given."""
    table = pd.DataFrame({"sex": [1.0, 2.0], "age": [30.0, 40.0]})
    about, catalogue = pyreadstat.metadata_container(), pyreadstat.metadata_container()
    about.number_columns, about.variable_to_label = 2, {"sex": "SEXFMT"}
    catalogue.value_labels = {"SEXFMT": {1.0: "male", 2.0: "female"}}
    monkeypatch.setattr(
        "fdrcore.data.io.readstat._read", lambda content, *_: (table, catalogue if content == b"formats" else about)
    )
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        archive.write(FILES / "survey.sas7bdat", "survey.sas7bdat")
        archive.writestr("formats.sas7bcat", b"formats")
    assert cells(fdrcore.read_table(file.getvalue())) == {"sex": ["male", "female"], "age": [30, 40]}


def test_a_table_in_a_workspace_is_chosen_by_name():
    assert len(fdrcore.read_table(FILES / "survey.RData", sheet="first")) == 12


def test_an_r_matrix():
    table = fdrcore.read_table(FILES / "matrix.rds")
    assert (list(table.index), list(table)) == (["a", "b", "c"], ["x", "y"])
    assert np.array_equal(table, [[0.5, 2], [1, 2.5], [1.5, 3]])


def test_a_few_bytes_that_stand_for_a_billion_rows():
    with pytest.raises(fdrcore.InputError, match="limit"):
        fdrcore.read_table(FILES / "billion.rds")


@pytest.mark.parametrize("suffix", ["sav", "rds"])
def test_a_file_that_is_cut_short(suffix):
    content = (FILES / f"survey.{suffix}").read_bytes()
    with pytest.raises(fdrcore.InputError, match="cut short"):
        fdrcore.read_table(content[: len(content) * 4 // 5])


def test_a_file_that_crashes_the_reader_is_refused():
    content = bytearray((FILES / "survey.sav").read_bytes())
    content[441], content[572] = 0o136, 0o222
    with pytest.raises(fdrcore.InputError, match="damaged"):
        fdrcore.read_table(bytes(content))


def test_labelled_codes_are_typed_as_their_numbers_would_be(tmp_path):
    rng = np.random.default_rng(0)
    trait = rng.normal(size=500)
    steps = np.digitize(trait + rng.normal(0, 0.5, (2, 500)), [-1, -0.3, 0.3, 1])
    codes = pd.DataFrame({"trait": trait, "agree": steps[0], "region": np.array([2, 0, 4, 1, 3])[steps[1]]})
    labels = dict(enumerate("vwxyz"))
    path = str(tmp_path / "coded.dta")
    pyreadstat.write_dta(
        codes, path, column_labels={"agree": "Do you?"}, variable_value_labels={"agree": labels, "region": labels}
    )
    data = fdrcore.prepare(path)
    assert data.kinds == fdrcore.prepare(codes).kinds == ("numeric", "ordinal", "categorical")
    assert (data.labels[1], data.descriptions) == (tuple("vwxyz"), {"agree": "Do you?"})
