import gzip
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrcore
from fdrcore.data.column_types.spelling import spell, to_number
from fdrcore.data.io.knowledge_files import write_knowledge
from tests.data.io.test_knowledge_files import TETRAD
from tests.data.io.test_transposed import FILES as EXPRESSION
from tests.data.tables import CLEAN, cells, csv, excel, read
from tests.properties import any_bytes, names, quick, result_or_refusal

SMALL = CLEAN[:14]
SURVEYS = Path(__file__).parent / "files"
TABLES = {
    "text": [
        csv(SMALL),
        ("Title\n\n" + csv(SMALL, sep=";", decimal=",", quoting=1) + "Total;1;2;\n").encode("cp1252"),
        SMALL.to_string(),
        csv(SMALL, sep="\t").encode("utf-16"),
        csv(SMALL.assign(age=["1:10", "<1:20"] * 7, income=["038", "38"] * 7), index=True),
    ],
    "matrices": [
        "100\na b c\n1\n0.5 2\n0.1 0.2 3\n",
        "Variable,M,1,2\na,5,,\nb,6,.5*,\nc,7,.1,.2\n",
        ",a,b,c\na,1\nb,.5,1\nc,.1,.2,1\n",
    ],
    "expression": list(EXPRESSION.values()),
    "binary": [excel(SMALL), SMALL.to_parquet()],
    "R": [gzip.decompress((SURVEYS / name).read_bytes()) for name in ("survey.rds", "survey.RData", "matrix.rds")],
}


@pytest.mark.parametrize("kind", TABLES)
@quick(100)
@given(st.data())
def test_any_bytes_give_a_table_or_a_refusal(kind, drawn):
    options = drawn.draw(st.sampled_from([{}, {}, {"variables_in_rows": True}, {"exact_labels": True}]))
    table = result_or_refusal(lambda content: read(content, **options), drawn.draw(any_bytes(*TABLES[kind])))
    if table is not None:
        data = result_or_refusal(lambda table: fdrcore.prepare(table, n=100 if kind == "matrices" else None), table)
        assert data is None or len(data.names) >= 2


@quick(200)
@given(any_bytes(TETRAD, "from,to\na,b\nb,c\n"), st.sampled_from([None, "required"]))
def test_any_bytes_give_knowledge_or_a_refusal(content, arcs):
    knowledge = result_or_refusal(lambda content: fdrcore.read_knowledge(content, arcs=arcs), content)
    assert knowledge is None or all(len(arc) == 2 for arc in knowledge.forbidden | knowledge.required)


arcs = st.lists(st.tuples(names, names).filter(lambda arc: arc[0] != arc[1]), max_size=3)


@quick(100)
@given(arcs, arcs, st.lists(st.lists(names, min_size=1, max_size=3), min_size=1, max_size=3), st.booleans())
def test_knowledge_reads_back(forbidden, required, tiers, closed):
    knowledge = fdrcore.Knowledge(forbidden, required, tiers, [0] * closed)
    assert fdrcore.read_knowledge(write_knowledge(knowledge).encode()) == knowledge


@quick(60)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=12, max_size=12),
    st.lists(names.map("a{}z".format).map(lambda text: " ".join(text.split())), min_size=2, max_size=3, unique=True),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_a_table_reads_back(numbers, labels, marks):
    table = pd.DataFrame({"number": numbers, "label": (labels * 6)[:12], "count": range(12)})
    again = read(csv(table, sep=marks[0], decimal=marks[1]), exact_labels=True)
    assert again.number.tolist() == pytest.approx(numbers, rel=1e-15, abs=1e-300)
    assert cells(again[["label", "count"]]) == cells(table[["label", "count"]])


@quick(100)
@given(st.floats(allow_nan=False))
def test_a_number_reads_back(number):
    assert to_number(spell(number)) == to_number(spell(number).replace(".", ","), ",") == number
