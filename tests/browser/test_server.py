import signal
from urllib.parse import urlsplit

from tests.browser.driving import Tab, serve

ENDLESS = "?network=andes&rows=3000&estimator=permutation&resamples=1000"
HOSTS = ("class.localhost", "localhost")


def test_in_a_class_a_long_job_holds_up_neither_another_tab_nor_ctrl_c(window):
    with serve("--classroom=class.localhost") as server:
        busy, other = (Tab(window.new_page(), server.url.replace("127.0.0.1", host)) for host in HOSTS)
        busy.page.goto(busy.url + ENDLESS)
        running = busy.page.locator(".st-key-running-permutation")
        running.wait_for(timeout=120_000)
        other.open("?network=asia")
        assert other.counts[0] > 0
        assert running.is_visible()
        other.click("Your data")
        assert "20MB" in other.page.get_by_test_id("stFileUploader").inner_text()
        other.close()

        busy.click("Cancel")
        assert "cancelled" in busy.text
        busy.button("Start over").click()
        running.wait_for()
        server.process.send_signal(signal.SIGINT)
        server.process.wait(timeout=10)  # raises if it is still running
        busy.close()


def test_a_bad_link_says_so_and_the_dark_theme_reaches_the_graph(browser, server):
    tab = Tab(browser.new_page(color_scheme="dark"), server.url)
    tab.open("?network=../app.py")
    assert "There is no benchmark called '../app.py'" in tab.text
    assert tab.counts[0] > 0
    assert (tab.dots > 200).all(axis=2).sum() > 500  # light labels
    tab.close()


def test_a_tab_that_outlives_its_server_says_that_its_work_is_gone(window):
    with serve() as server:
        tab = Tab(window.new_page(), server.url)
        tab.open("?network=asia")
        tab.drag("xray", (30, 30))
    with serve(port=urlsplit(server.url).port):
        tab.page.get_by_text("The work in this tab is gone").wait_for(timeout=45_000)
        tab.settle()
        tab.enter("Threshold value", 0.2)
        assert (tab.params["network"], tab.params["q"]) == ("asia", "0.2")
        tab.close()
