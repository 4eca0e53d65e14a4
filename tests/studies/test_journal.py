from functools import cache

from hypothesis import given
from hypothesis import strategies as st

import fdrcore
from fdrcore.studies.journal import study_bytes
from tests.properties import any_bytes, quick, result_or_refusal


@cache
def result():
    return fdrcore.run_study(fdrcore.Study(networks=["sprinkler"], sizes=[100], replicates=1))


def test_a_study_reads_back():
    again = fdrcore.read_study(study_bytes(result()))
    assert again.conditions == result().conditions
    assert again.summary.equals(result().summary) and again.curves.equals(result().curves)


@quick(100)
@given(st.data())
def test_any_bytes_give_a_study_or_a_refusal(drawn):
    opened = result_or_refusal(fdrcore.read_study, drawn.draw(any_bytes(study_bytes(result()))))
    assert opened is None or len(opened.runs) <= 2
