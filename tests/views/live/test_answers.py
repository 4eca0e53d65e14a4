import re

import fdrcore
from fdrcore.views.analysis import Analysis
from fdrcore.views.live.answers import link_answers, pair_answer
from fdrcore.views.text.wording import distinct_labels, positive_fdr

NETWORK = fdrcore.load_network("insurance")


def test_the_level_that_an_answer_names_keeps_its_link():
    result = fdrcore.estimate_fdr(fdrcore.learn(NETWORK.dataset(500), method="mmpc"))
    answers = link_answers(Analysis(result))
    levels = [float(re.search(r"kept from q = (\S+)\.", answer["sentence"])[1]) for answer in answers]
    assert all(result.count(q=level) > rank for rank, level in enumerate(levels))


def test_an_answer_says_why_a_variable_was_not_searched():
    table = NETWORK.sample(200).assign(Age="Adult")
    analysis = Analysis(fdrcore.estimate_fdr(fdrcore.learn(table, method="mmpc")), truth=NETWORK)
    (reason,) = (note.text for note in analysis.result.skeleton.data.notes if note.column == "Age")
    assert reason in pair_answer(analysis, (0, analysis.names.index("Age")))["sentence"]


def test_the_positive_fdr_is_never_below_the_fdr():
    result = fdrcore.estimate_fdr(fdrcore.learn(NETWORK.dataset(500), method="lmm"))
    for q in (0.01, 0.05, 0.09):
        analysis = Analysis(result, threshold=("q", q))
        assert float(re.search(r"[\d.]+", positive_fdr(analysis))[0]) >= round(100 * analysis.fdr, 1)


def test_long_names_differ_within_the_width_of_a_box():
    stem = "Over the last two weeks, how often have you been bothered by "
    names = [stem + "poor sleep", stem + "poor appetite", stem + "worry", "x" * 60 + "1", "x" * 60 + "2", "age"]
    labels = distinct_labels(names)
    assert len({label[:40] for label in labels.values()}) == len(names)
    assert labels["age"] == "age"
