import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

import app
import fdrcore
from fdrcore.cli.dashboard import CLASSROOM_VARIABLE
from fdrcore.runtime import threads
from fdrcore.studies.rehearsal import rehearse


@pytest.fixture
def start(monkeypatch):
    """What a server does as it starts. The test's end takes it back."""

    async def lifespan():
        async with app.lifespan(app.app):
            pass

    monkeypatch.setattr(app, "warm_up", Mock())
    monkeypatch.setattr(threads, "_limit", None)
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip.__wrapped__)  # without its cache
    with ThreadPoolExecutor(1) as other:  # after a browser test, Playwright's event loop holds this thread
        yield lambda: other.submit(asyncio.run, lifespan()).result()


def test_refusing_another_site_makes_no_outside_request(start, monkeypatch):
    monkeypatch.setattr(net_util, "_make_blocking_http_get", request := Mock(return_value=None))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "127.0.0.1")
    start()
    assert config.get_option("server.enableCORS")
    assert not is_url_from_allowed_origins("https://other.example")
    assert is_url_from_allowed_origins("http://localhost:8501")
    request.assert_not_called()


def test_in_a_class_every_step_keeps_to_one_thread(start, monkeypatch):
    monkeypatch.setenv(CLASSROOM_VARIABLE, "1")
    monkeypatch.setattr(threads, "run_workers", spy := Mock(wraps=threads.run_workers))
    start()
    result = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.load_network("asia").sample(300)))
    fdrcore.classify_errors(rehearse(result, fdrcore.Progress()))
    assert {call.args[1] for call in spy.call_args_list} == {1}
