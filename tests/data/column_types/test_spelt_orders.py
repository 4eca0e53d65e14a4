import numpy as np
import pandas as pd
import pytest

import fdrcore


def prepared(labels):
    rng = np.random.default_rng(0)
    return fdrcore.prepare(pd.DataFrame({"answer": rng.choice(labels, 200), "x": rng.normal(size=200)}))


@pytest.mark.parametrize(
    "scale",
    [
        "<=20|20-35|35-50|>50",
        "1|2-3|4-6|7+",
        "under 18 years|18 to 39 years|40 to 64 years|65 or more",
        "(-5, 0]|(0, 2.5]|(2.5, 10]|(10, 11]",
        "1st class|2nd class|3rd class|4th class",
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "StronglyDisagree|Disagree|Agree|StronglyAgree",
        "Low|Medium|High|Very_High",
        "poor|fair|good|very good|excellent",
        "not anxious at all|a little anxious|somewhat anxious|very anxious",
        "Never|Rarely|Sometimes|Often|Always",
        "Stage I|Stage II|Stage III|Stage IV",
    ],
)
def test_labels_that_spell_an_order_keep_it(scale):
    data = prepared(scale.split("|"))
    assert (data.kinds[0], "|".join(data.labels[0])) == ("ordinal", scale)


@pytest.mark.parametrize(
    "labels",
    [
        "Strongly agree|Agree|Disagree|Don't care",
        "low|medium|high|other",
        "low|medium|high",
        "1-5|3-8|9-12|13+",
        "12a|12b|13a|13b",
        "1-2 cats|3-4 dogs|5-6 cats|7+ cats",
        "A|B|C|D",
    ],
)
def test_other_labels_have_no_order(labels):
    assert prepared(labels.split("|")).kinds[0] == "categorical"


def test_a_rating_in_words_has_a_sign():
    rng = np.random.default_rng(1)
    wait = rng.normal(size=500)
    rating = pd.cut(rng.normal(size=500) - wait, 4, labels=["poor", "fair", "good", "excellent"]).astype(str)
    assert fdrcore.learn(pd.DataFrame({"wait": wait, "rating": rating})).links.sign.tolist() == [-1]
