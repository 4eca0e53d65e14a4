"""The dashboard without a browser, which is quick enough to try every option."""

import json
import time

import pytest
from streamlit.testing.v1 import AppTest

import fdrcore
from fdrcore.fdr.estimation import estimators_for
from fdrcore.vocabulary import METHODS, RELIABILITY_RULES


def settle(app):
    while app.run(timeout=120).get("progress"):
        time.sleep(0.05)
    assert not app.exception
    return app


def opened(**params):
    app = AppTest.from_string("import app\napp.main()")
    app.query_params.update({name: str(value) for name, value in params.items()})
    return settle(app)


def choose(app, label, value):
    next(box for box in app.selectbox if box.label == label).set_value(value)
    settle(app)


def shown_q_values(app):
    return json.loads(app.get("bidi_component")[0].proto.json)["scene"]["series"][0]["q"]


def q_values(network, seed=0, estimator=None, **options):
    skeleton = fdrcore.learn(fdrcore.load_network(network).sample(1000, seed), **{"method": "mmpc"} | options)
    return fdrcore.estimate_fdr(skeleton, estimator, resamples=2).q_values.tolist()


def notices(app):
    return " ".join(element.proto.body for element in app.get("html") if "notice" in element.proto.body[:20])


@pytest.mark.parametrize("method", METHODS)
def test_every_method_and_estimator_gives_what_the_api_does(method):
    app = opened(network="asia", resamples=2)
    choose(app, "Method", method)
    for estimator in estimators_for(method):
        choose(app, "FDR estimate", estimator)
        assert shown_q_values(app) == q_values("asia", estimator=estimator, method=method)


def test_every_reliability_rule_gives_what_the_api_does_and_survives_a_shared_link():
    app = opened(network="child", test="g", max_k="none")
    for rule in RELIABILITY_RULES:
        choose(app, "Tests with few rows", rule)
        assert shown_q_values(app) == q_values("child", test="g", max_k=None, reliability=rule)
    shared = AppTest.from_string("import app\napp.main()")
    shared.query_params.update(app.query_params)
    assert shown_q_values(settle(shared)) == shown_q_values(app)


def test_twenty_tabs_keep_their_own_results():
    tabs = [opened(network="asia", sample=seed) for seed in range(20)]
    assert [shown_q_values(settle(tab)) for tab in tabs] == [q_values("asia", seed) for seed in range(20)]


@pytest.mark.parametrize(
    "params",
    [{"rows": "many"}, {"rows": 10**9}, {"q": 7}, {"q": "nan"}, {"method": "magic"}, {"network": "gaussian-99999-1"}],
)
def test_a_broken_link_says_so_and_shows_the_usual_graph(params):
    app = opened(**{"network": "asia"} | params)
    assert "settings were not used" in notices(app)
    assert shown_q_values(app) == q_values("alarm")


def test_a_test_that_does_not_suit_the_data_is_no_dead_end():
    app = opened(network="asia", test="fisher-z")
    assert "Fisher" in notices(app)
    choose(app, "Test", "auto")
    assert shown_q_values(app) == q_values("asia")
