def test_a_pair_shows_its_data_step_by_step_until_it_is_closed(tab):
    tab.open("?network=sprinkler&rows=2000")
    tab.ask_why("Sprinkler", "Rain")
    image = tab.page.locator(".live .pictures img")
    assert "As it is" in image.get_attribute("alt")
    tab.page.locator(".live .pictures .steps button").nth(1).click()
    assert "Holding fixed Cloudy" in image.get_attribute("alt")
    assert image.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0
    tab.click("Close")
    assert not image.is_visible() and tab.page.locator(".live .chart").first.is_visible()


def test_arrows_follow_the_slider_without_asking_python(tab):
    tab.open("?network=alarm&show=directions")
    view = "fdrcore.slots.explore.view"
    strict, usual = (tab.page.evaluate(f"Object.keys({view}.endsAt({q})).length") for q in (0.001, 0.05))
    assert strict < usual == tab.page.evaluate(f"Object.keys({view}.cue.ends).length")
