"""How long the dashboard keeps a user waiting, measured in Chromium: `python -m benchmarks.dashboard`."""

import argparse
import shutil
import signal
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import BrowserContext, sync_playwright

import fdrcore
from benchmarks.measuring import print_table
from fdrcore.views.live.layout import lay_out
from tests.browser.driving import PATIENCE, Tab, serve

Timings = Iterator[tuple[str, float]]

OWN_TABLE = Path(__file__).parents[1] / "docs" / "penguins.csv"
SCENE = "globalThis.fdrcore?.slots.explore?.sceneId"
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

# Moves the slider once in each frame, there and back over its whole length. A frame lasts until the next begins.
DRAG = """async () => {
  const range = document.querySelector(".live [type=range]");
  const frames = [];
  for (let step = 0; step < 200; step++) {
    const start = performance.now();
    range.value = (range.max * Math.abs(step - 100)) / 100;
    range.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    frames.push((performance.now() - start) / 1000);
  }
  return frames;
}"""


def until_new_graph(tab: Tab, act: Callable[[], object], start: float | None = None) -> float:
    old, start = tab.page.evaluate(SCENE), start or perf_counter()
    act()
    tab.page.wait_for_function(f"(old) => ({SCENE} ?? old) !== old", arg=old, timeout=PATIENCE, polling=10)
    tab.page.evaluate(PAINTED)
    seconds = perf_counter() - start
    tab.settle()
    return seconds


def enter(tab: Tab, label: str, value: int) -> float:
    box = tab.page.locator(f'input[aria-label="{label}"]')
    box.fill(str(value))
    return until_new_graph(tab, partial(box.press, "Enter"))


def launch(window: BrowserContext, **environment: str) -> float:
    page, start = window.new_page(), perf_counter()
    with serve(**environment) as server:
        seconds = until_new_graph(Tab(page, server.url), partial(page.goto, server.url, wait_until="commit"), start)
    page.close()
    return seconds


def launches(window: BrowserContext) -> Timings:
    launch(window)
    yield "Launch to the first graph", min(launch(window) for _ in range(3))


def first_launch(window: BrowserContext) -> Timings:
    with TemporaryDirectory() as empty:
        page, start = window.new_page(), perf_counter()
        with serve(NUMBA_CACHE_DIR=empty) as server:
            tab, go = Tab(page, server.url), partial(page.goto, server.url, wait_until="commit")
            yield "The first launch ever, with compiling", until_new_graph(tab, go, start)
            page.wait_for_timeout(30_000)
            upload = partial(tab.upload, OWN_TABLE.name, OWN_TABLE.read_bytes())
            yield "Uploading a mixed table half a minute later", until_new_graph(tab, upload)
        page.close()


def changes(window: BrowserContext) -> Timings:
    def choose(label: str, option: str) -> float:
        box = tab.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        return until_new_graph(tab, partial(box.press, "Enter"))

    def directions() -> float:
        tab.click("Show")
        seconds = until_new_graph(tab, tab.page.get_by_test_id("stCheckbox").get_by_text("Directions").click)
        tab.flip("Directions")
        tab.page.keyboard.press("Escape")
        return seconds

    with serve() as server:
        tab = Tab(window.new_page(), server.url)
        tab.open("?network=asia")
        yield "Choosing Alarm", choose("Network", "Alarm")
        yield "Another sample", median(enter(tab, "Sample", seed) for seed in (1, 2, 3))
        yield "Another method (PC)", choose("Method", "PC")
        choose("Method", "MMPC")
        yield "Find more links", until_new_graph(tab, tab.button("Find more links").click)
        tab.click("Back to MMPC")
        yield "Directions, on Alarm", directions()
        yield "Choosing Andes", choose("Network", "Andes")
        yield "Directions, on Andes", directions()
        yield "Choosing Munin", choose("Network", "Munin")
        tab.close()


def frames(window: BrowserContext) -> Timings:
    with serve() as server:
        tab = Tab(window.new_page(), server.url)
        for network in ("alarm", "andes", "munin", "gaussian-1000-2000"):
            tab.open(f"?network={network}")
            tab.page.wait_for_selector(".js-plotly-plot")
            times = sorted(tab.page.evaluate(DRAG))
            yield f"Median frame of a drag, {network}", median(times)
            yield f"90th centile, {network}", times[int(0.9 * len(times))]
        tab.close()


def layouts(_: BrowserContext) -> Timings:
    lay_out(3, [(0, 1), (1, 2)])
    for name in ("andes", "gaussian-250-400", "gaussian-1000-2000", "munin"):
        parents = fdrcore.load_network(name).parents
        start = perf_counter()
        lay_out(len(parents), [(parent, child) for child, own in enumerate(parents) for parent in own])
        yield f"Layout, {name}", perf_counter() - start


def classroom(window: BrowserContext) -> Timings:
    """Each tab has a sample of its own, which it must still show once all are open."""
    network = fdrcore.load_network("alarm")
    with serve() as server:
        tabs = [Tab(window.new_page(), server.url) for _ in range(20)]
        for seed, tab in enumerate(tabs):
            tab.open(f"?network=alarm&sample={seed}")
        waits = []
        for seed, tab in enumerate(tabs):
            waits.append(enter(tab, "Rows", 2000))
            assert tab.counts == [
                fdrcore.estimate_fdr(fdrcore.learn(network.sample(2000, seed), method="mmpc")).count(q=0.05)
            ]
        yield "Another number of rows, in each of 20 tabs", median(waits)
        start = perf_counter()
        server.process.send_signal(signal.SIGINT)
        server.process.wait()
        yield "Ctrl-C with 20 tabs open", perf_counter() - start
        for tab in tabs:
            tab.close()


PARTS = {
    "classroom": classroom,
    "launch": launches,
    "changes": changes,
    "frames": frames,
    "layouts": layouts,
    "first-launch": first_launch,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parts = parser.parse_args().only
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        window = browser.new_context(viewport={"width": 1280, "height": 720})
        timings = (timing for part in parts for timing in PARTS[part](window))
        print_table({"Wait": name, "Seconds": f"{seconds:.3g}"} for name, seconds in timings)


if __name__ == "__main__":
    main()
