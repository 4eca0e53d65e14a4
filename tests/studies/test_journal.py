from functools import cache

from hypothesis import given
from hypothesis import strategies as st

import fdrcore
from fdrcore.studies.journal import study_bytes
from tests.properties import any_bytes, quick, result_or_refusal


@cache
def journal():
    return study_bytes(fdrcore.run_study(fdrcore.Study(networks=["sprinkler"], sizes=[100], replicates=1)))


def test_a_study_reads_back():
    assert study_bytes(fdrcore.read_study(journal())) == journal()


@quick(100)
@given(st.data())
def test_any_bytes_give_a_study_or_a_refusal(drawn):
    result = result_or_refusal(fdrcore.read_study, drawn.draw(any_bytes(journal())))
    assert result is None or len(result.runs) <= 2
