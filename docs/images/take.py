"""Takes the pictures in the docs: `python -m docs.images.take`."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driving import Tab, serve

FOLDER = Path(__file__).parent


def take(tab: Tab, name: str) -> None:
    tab.page.mouse.move(1200, 5)
    tab.page.wait_for_timeout(1500)  # for charts to draw, and for tooltips to fade
    tab.page.screenshot(path=FOLDER / f"{name}.png")


def click_link(tab: Tab, one: str, another: str) -> None:
    tab.page.mouse.click(*(tab.place_of(one) + tab.place_of(another)) / 2)
    tab.settle()


with sync_playwright() as playwright, serve() as server:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    light, dark = (
        Tab(browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme=theme), server.url)
        for theme in ("light", "dark")
    )
    light.open()
    click_link(light, "TPR", "BP")
    take(light, "explore")
    light.click("Find more links")
    take(light, "more-links")
    light.go("Compare")
    take(light, "compare")
    light.open("errors?network=child&rows=200&test=g&reliability=heuristic&max_k=none&estimator=by")
    take(light, "errors")

    light.open("?network=alarm")
    light.upload("penguins.csv", (FOLDER.parent / "penguins.csv").read_bytes())
    click_link(light, "sex", "body_mass_g")
    light.click("Adjusted")
    take(light, "own-data")
    light.click("Close")
    light.click("Show")
    light.flip("Directions")
    light.page.keyboard.press("Escape")
    for name in ("species", "island", "year"):
        light.choose("Which columns", name)
    light.page.keyboard.press("Escape")
    light.click("These came first")
    take(light, "arrows")
    light.click("Check")
    light.click("Check this on data like mine")
    take(light, "check")

    dark.open("lessons?lesson=3")
    for _ in range(3):
        dark.click("Next")
    take(dark, "lesson")
    dark.open("?network=andes&rows=5000")
    dark.enter("Find a variable", "GOAL_87")
    take(dark, "focus")
