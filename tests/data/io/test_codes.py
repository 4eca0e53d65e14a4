"""Texts that look like numbers, times or gaps, and are something else."""

from datetime import timedelta
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from xlsxwriter import Workbook

import fdrcore
from tests.data.tables import CLEAN, ROWS, csv, notes_on, read, with_column


def labels_of(data, name="extra"):
    return set(data.labels[data.names.index(name)])


@pytest.mark.parametrize("codes", [["250.0", "250.00", "250.1", "250.10"], ["038", "38", "41"]])
def test_codes_that_are_one_number_stay_apart(codes):
    data = with_column(codes)
    assert labels_of(data) == set(codes)
    assert "two codes" in notes_on(data, "extra")


def test_many_such_codes_are_numbers_unless_declared_categorical():
    codes = ["250.0", "250.00", *(f"{number}.5" for number in range(14))]
    assert labels_of(with_column(codes, kinds={"extra": "categorical"})) == set(codes)
    assert set(with_column(codes).column(4)) == set(map(float, codes))


@pytest.mark.parametrize(
    "texts", [["1", "1.0", "2", "2.0"], ["01", "02", "10", "11"], ["1.50", "2.00", "2.25", "3.10"]]
)
def test_padding_alone_does_not_make_codes(texts):
    assert read(csv(CLEAN.assign(extra=texts * (ROWS // 4)))).extra[:4].tolist() == list(map(float, texts))


@pytest.mark.parametrize("labels", [["NA", "1", "2", "3"], ["None", "0", "1", "2"]])
def test_exact_labels_among_numbers(labels):
    assert read(csv(CLEAN.assign(extra=labels * (ROWS // 4))), exact_labels=True).extra[:4].tolist() == labels


def test_a_word_that_counts_as_missing_among_numbers_is_named():
    assert "“None” counted as missing" in notes_on(with_column(["None", "1", "2", "3"]), "extra")


def test_a_sample_of_pathfinder_reads_back_whole():
    table = fdrcore.load_network("pathfinder").sample(300)
    again = read(csv(table), exact_labels=True)
    assert not again.isna().any().any()
    assert again.nunique().tolist() == table.nunique().tolist()


def test_integers_of_eighteen_digits_differ():
    codes = [123456789012345678 + number for number in range(3)]
    assert labels_of(with_column(codes)) == set(map(str, codes))
    assert labels_of(fdrcore.prepare(CLEAN.assign(extra=(codes * ROWS)[:ROWS]))) == set(map(str, codes))


@pytest.mark.parametrize("code", ["-99", "-9", "999"])
def test_a_code_for_missing_beside_an_open_count(code):
    assert labels_of(with_column(["0", "1", "2", "3+", code])) == {"0", "1", "2", "3+"}


def test_rs_row_names_are_no_variable():
    assert "rownames" not in fdrcore.prepare(CLEAN.assign(rownames=61000 + 3 * np.arange(ROWS))).names


def test_titres_are_dilutions():
    table = read(csv(CLEAN.assign(titre=["1:10", "1:20", "1:40", "<1:10"] * (ROWS // 4))))
    assert table.titre[:3].tolist() == [10, 20, 40]
    assert table.titre[3] < 10
    assert "extra" in with_column(["1:10", "1:20", "1:40", "1:80", "negative"]).names
    assert "extra" not in with_column(["10:10", "2:20", "11:40"]).names


def workbook(fill):
    file = BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["age", "wait"])
        sheet.write_column(1, 0, CLEAN.age)
        fill(book, sheet)
    return file.getvalue()


def test_excels_durations_are_seconds():
    waits = [timedelta(minutes=37 * number) for number in range(ROWS)]
    table = read(
        workbook(lambda book, sheet: sheet.write_column(1, 1, waits, book.add_format({"num_format": "[h]:mm"})))
    )
    assert np.allclose(table.wait, pd.Series(waits).dt.total_seconds())


@pytest.mark.parametrize("cell", ["C1048576", "AZ1048576", "XFD1048576", "XFD50"])
def test_a_stray_cell_far_from_the_table_is_named(cell):
    with pytest.raises(fdrcore.InputError, match=cell):
        read(workbook(lambda _, sheet: sheet.write(cell, "x")))
