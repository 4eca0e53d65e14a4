import numpy as np
import pandas as pd
import pytest

import fdrcore
from tests.data.tables import csv, read

SAMPLES = [f"GSM{number}" for number in range(100, 112)]
PROBES = [f"p{number}_at" for number in range(30)]
VALUES = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (30, 12)).round(3), PROBES, SAMPLES).rename_axis("ID_REF")
PLAIN = VALUES.set_axis([f"s{number}" for number in range(12)], axis=1)
DESCRIPTION = '!Series_title\t"A study, made up"\n\n!Sample_title\t' + "\t".join(['"one"'] * 12) + "\n"
FILES = {
    "series matrix": f"{DESCRIPTION}!series_matrix_table_begin\n{csv(VALUES, index=True, sep=chr(9), quoting=2)}"
    "!series_matrix_table_end\n",
    "SOFT": '^DATASET = GDS0\n!dataset_title = a 5" dish\n#GSM100 = Value\n!dataset_table_begin\n'
    + csv(VALUES.assign(IDENTIFIER="A1BG")[["IDENTIFIER", *SAMPLES]], index=True, sep="\t")
    + "!dataset_table_end\n",
    "from R": csv(PLAIN, index=True, index_label=False),
    "OTU table": "# Constructed from biom file\n"
    + csv(PLAIN.rename_axis("#OTU ID").assign(taxonomy="k__Bacteria; p__Firmicutes"), index=True, sep="\t"),
}


@pytest.mark.parametrize("form", FILES)
def test_genes_in_rows_become_variables(form):
    table = read(FILES[form])
    assert list(table) == PROBES
    assert np.array_equal(table, VALUES.T)


def test_the_user_can_keep_the_rows():
    assert len(read(FILES["series matrix"], variables_in_rows=False)) == len(PROBES)


def test_tables_that_only_mention_genes_keep_their_rows():
    about_genes = VALUES.set_axis([f"score {letter}" for letter in "abcdefghijkl"], axis=1).rename_axis("gene")
    of_taxa = VALUES.set_axis([f"taxon{number}" for number in range(12)], axis=1)
    assert [len(read(csv(about_genes, index=True))), len(read(csv(of_taxa)))] == [30, 30]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILES["series matrix"][:-200], "cut short"),
        ("^SERIES = GSE0\n!sample_table_begin\nID_REF\tVALUE\n", "series matrix"),
        (f'{DESCRIPTION}!series_matrix_table_begin\n"ID_REF"\t"GSM1"\n!series_matrix_table_end', "no values"),
    ],
    ids=["cut", "family", "sequencing"],
)
def test_a_geo_file_without_its_table(text, message):
    with pytest.raises(fdrcore.InputError, match=message):
        read(text)
