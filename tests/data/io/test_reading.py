import bz2
import gzip
import lzma
import zipfile
from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest

import fdrcore
from tests.data.tables import CLEAN, ROWS, cells, csv, excel, notes_on, read

HEADER, *BODY = csv().splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


def zipped(content):
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", content)
        archive.writestr("__MACOSX/._table.csv", "resource fork")
    return file.getvalue()


SAME_TABLE = {
    "tabs": csv(sep="\t"),
    "bars": csv(sep="|"),
    "semicolons and decimal commas": csv(sep=";", decimal=","),
    "quoted decimal commas": csv(decimal=","),
    "aligned with spaces": CLEAN.to_string(index=False),
    "printed with row numbers": CLEAN.to_string(),
    "spaces after commas": csv().replace(",", ", "),
    "everything quoted": csv(quoting=1),
    "single quotes": csv(quoting=2, quotechar="'"),
    "each line in one cell": lines(*(f'"{line}"' for line in [HEADER, *BODY])),
    "Markdown": lines(*(f"| {line.replace(',', ' | ')} |" for line in [HEADER, "---,---:,:--,---", *BODY])),
    "CRLF": csv(lineterminator="\r\n"),
    "CR": csv(lineterminator="\r"),
    "no last line end": csv().rstrip(),
    "BOM": csv().encode("utf-8-sig"),
    "UTF-16": csv(sep="\t").encode("utf-16"),
    "Windows-1252": csv().encode("cp1252"),
    "Excel's sep line": "sep=;\n" + csv(sep=";"),
    "titles": lines("Survey of 2024,,,", "Exported by,Ann,,", ",,,", HEADER, *BODY),
    "comments": lines("# made by a script", HEADER, *BODY[:30], "# second batch", *BODY[30:]),
    "header as a comment": "# " + csv(sep=" "),
    "units below the header": lines(HEADER, ",years,EUR,", *BODY),
    "empty rows": lines(HEADER, *BODY[:9], "", ",,,", *BODY[9:], *[",,,"] * 500),
    "trailing separators": csv().replace("\n", ",,\n"),
    "row names from pandas": csv(index=True),
    "row names from R": csv(index=True, index_label=False),
    "totals": lines(HEADER, *BODY[:30], "Subtotal,1500,90000.5,", *BODY[30:], "Total,4000,240000.5,"),
    "summary rows": lines(HEADER, *BODY, "Mean,50,3000.5,", "SD,10,900.1,", "Max,79,5000,"),
    "a key below": lines(HEADER, *BODY, "", "Key", "city,where they live", "age,in years"),
    "two files joined": lines(HEADER, *BODY[:30], HEADER, *BODY[30:]),
    "money": csv(CLEAN.assign(income=CLEAN.income.map("${:,.2f}".format))),
    "spaces and case in labels": lines(HEADER, *(line.replace("yes", " YES ") for line in BODY[:9]), *BODY[9:]),
    "abbreviated labels": lines(HEADER, *(line.replace("yes", "Y") for line in BODY[:9]), *BODY[9:]),
    "gzip": gzip.compress(csv().encode()),
    "bzip2": bz2.compress(csv().encode()),
    "xz": lzma.compress(csv().encode()),
    "zip": zipped(csv()),
    "Excel": excel(),
    "Excel, away from the corner": excel(startrow=3, startcol=2),
    "Excel, each line in one cell": excel(pd.DataFrame({HEADER: BODY})),
    "Excel, grouped columns": excel(pd.concat({"A": CLEAN.iloc[:, :2], "B": CLEAN.iloc[:, 2:]}, axis=1), index=True),
    "Parquet": CLEAN.to_parquet(),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_is_the_same_however_it_was_saved(form):
    assert cells(read(SAME_TABLE[form])) == cells(CLEAN)


def test_a_file_that_is_parsed_in_pieces(monkeypatch):
    content = lines(HEADER, *BODY * 20, "Bern,40,refused,no", *BODY * 20).replace(",", ";").replace(".", ",")
    whole = read(content)
    monkeypatch.setattr("fdrcore.data.io.delimited.PIECE_BYTES", (1, 4000))
    assert cells(read(content)) == cells(whole)
    assert whole.income[:ROWS].tolist() == CLEAN.income.tolist()


def test_paths_and_open_files(tmp_path):
    (path := tmp_path / "table.any").write_text(csv(), encoding="utf-8")
    for source in (path, str(path), BytesIO(csv().encode()), StringIO(csv())):
        assert cells(fdrcore.read_table(source)) == cells(CLEAN)


@pytest.mark.parametrize(
    ("names", "labels", "encoding"),
    [
        (["Età", "Città", "Reddito"], ["Forlì", "Cefalù", "Roma"], "cp1252"),
        (["Größe", "Geschlecht"], ["männlich", "weiblich"], "cp1252"),
        (["wiek", "płeć"], ["kobieta", "mężczyzna"], "cp1250"),
        (["возраст", "город"], ["Москва", "Казань"], "cp1251"),
        (["ηλικία", "φύλο"], ["άνδρας", "γυναίκα"], "cp1253"),
        (["年齢", "回答"], ["はい", "いいえ"], "cp932"),
        (["age", "city"], ["Zürich", "Oslo"], "utf-16-le"),
    ],
)
def test_code_pages(names, labels, encoding):
    table = pd.DataFrame(dict(zip(names, (CLEAN.age, (labels * ROWS)[:ROWS], CLEAN.income), strict=False)))
    assert cells(read(csv(table, sep=";", decimal=",").encode(encoding))) == cells(table)


def test_an_accent_far_down_a_file():
    content = csv(CLEAN[["age", "smoker"]]) + "30,no\n" * 200_000 + "40,sí\n"
    assert read(content).smoker.iloc[-1] == "sí"
    assert read(content.replace("sí", "José").encode("cp1252")).smoker.iloc[-1] == "José"


def test_options_overrule_every_guess():
    content = lines("junk", "more:junk:here", "1.000:Genève", *["2.500:Genève"] * 20).encode("mac-roman")
    table = read(content, separator=":", decimal=",", encoding="mac-roman", skip_rows=2, header_rows=0)
    assert table.iloc[:2].to_numpy().tolist() == [[1000, "Genève"], [2500, "Genève"]]


@pytest.mark.parametrize("content", [csv(CLEAN.T, index=True), excel(CLEAN.T, index=True)])
def test_variables_in_rows(content):
    assert cells(read(content, variables_in_rows=True)) == cells(CLEAN)


def test_a_sheet_is_chosen_by_name_or_number_and_a_cover_is_passed_over():
    file = BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as book:
        pd.DataFrame({"About": ["Our survey"]}).to_excel(book, sheet_name="Cover", index=False)
        CLEAN.to_excel(book, sheet_name="2023", index=False)
        CLEAN[:40].to_excel(book, sheet_name="2024", index=False)
    assert [len(read(file.getvalue(), sheet=sheet)) for sheet in (None, "2024", 3)] == [ROWS, 40, 40]
    with pytest.raises(fdrcore.InputError, match="Cover"):
        read(file.getvalue(), sheet="2025")


def test_merged_cells_fill_their_rows():
    table = CLEAN.set_index(["city", "smoker"]).sort_index()
    assert cells(read(excel(table, index=True))) == cells(table.reset_index())


def test_blank_and_repeated_headers():
    assert list(read(lines("a,a,,b", *BODY))) == ["a", "a (2)", "Column 3", "b"]


def test_a_table_without_a_header_keeps_its_first_row():
    table = read(lines(*BODY))
    assert (len(table), table.columns[0]) == (ROWS, "Column 1")


@pytest.mark.parametrize("names", [(0, 1), ("A", "B")])
def test_rows_that_happen_to_equal_the_header_stay(names):
    table = pd.DataFrame(np.random.default_rng(0).choice(names, (ROWS, 2)), columns=names)
    assert len(read(csv(table), header_rows=1)) == ROWS


def test_first_rows_without_their_numbers_are_no_header():
    assert (
        len(read(lines(HEADER, "Bern,**,**,", "Oslo,refused,refused,no", *BODY, *["Oslo,refused,refused,no"] * 2)))
        == ROWS + 4
    )


def test_a_last_row_named_like_a_summary_stays():
    table = CLEAN.assign(city=[*(f"Person {number}" for number in range(ROWS - 1)), "Max"])
    assert len(read(csv(table))) == ROWS


def test_quotes_separators_and_line_breaks_inside_cells():
    table = CLEAN.assign(smoker=['say "hi", then go', "a;b"] * (ROWS // 2))
    assert cells(read(csv(table))) == cells(read(csv(table, doublequote=False, escapechar="\\"))) == cells(table)
    assert read(csv(table.replace("a;b", "two\nlines"))).smoker.iloc[-1] == "two lines"


def test_a_survey_with_questions_above_their_options():
    rows = [f"{number},{'Tea' * (number % 2)},{'Milk' * (number % 3 > 0)},{20 + number},1.5" for number in range(ROWS)]
    table = read(lines("ID,What do you drink?,,Age,Cups", ",Tea,Milk,Response,Response", *rows), header_rows=2)
    assert list(table) == ["ID", "Tea", "Milk", "Age", "Cups"]


@pytest.mark.parametrize("marker", ["", "NA", "n/a", "?", "*", ".", "NaN", "NULL", "#N/A", "missing"])
def test_missing_markers(marker):
    table = read(lines(HEADER, *BODY, ",".join([marker, marker, "5.5", marker]), *BODY))
    assert table.iloc[ROWS].isna().tolist() == [True, True, False, True]
    assert table.age.dtype == np.float64


@pytest.mark.parametrize("labels", [["None", "Mild", "Severe"], ["NA", "EU", "AS"], ["AA", "Aa", "aa"], ["+", "-"]])
def test_labels_that_only_look_like_gaps_or_repeats(labels):
    column = (labels * ROWS)[:ROWS]
    assert read(csv(CLEAN.assign(smoker=column))).smoker.tolist() == column


def test_na_among_state_codes_is_missing():
    assert read(csv(CLEAN.assign(city=["NY", "CA", "TX", "NA"] * (ROWS // 4)))).city.isna().sum() == ROWS // 4


def test_exact_labels():
    column = ["NA", "yes", "Yes", "?"] * (ROWS // 4)
    assert read(csv(CLEAN.assign(smoker=column)), exact_labels=True).smoker.tolist() == column


def test_a_stray_word_far_down_does_not_turn_numbers_into_labels():
    data = fdrcore.prepare(read(lines(HEADER, *BODY * 20, "Oslo,40,refused,no")))
    assert data.kinds[2] == "numeric"
    assert "refused" in notes_on(data, "income")


def test_an_ambiguous_number_is_named():
    data = fdrcore.prepare(read(csv(CLEAN.assign(income=[f"{number * 37:,}" for number in range(5, 5 + ROWS)]))))
    assert data.column(2).max() == 37 * (ROWS + 4)
    assert "decimal mark" in notes_on(data, "income")
