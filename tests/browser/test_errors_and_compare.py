import fdrcore


def test_errors_are_counted_by_type_at_the_threshold(tab):
    network = fdrcore.load_network("insurance")
    skeleton = fdrcore.learn(network.sample(1000, seed=0), test="g", reliability="heuristic", max_k=None)
    evaluation = fdrcore.evaluate(fdrcore.estimate_fdr(skeleton, "by"), network)
    types = fdrcore.classify_errors(evaluation)

    def shown():
        entries = tab.page.locator(".tally li").all_inner_texts()
        return {entry.partition("(")[2].partition(")")[0]: int(entry.split()[0]) for entry in entries}

    tab.open("errors?network=insurance")
    tab.click("Advanced")
    tab.click("Report's set-up")
    assert "pFDR" in tab.headline
    assert tab.page.locator(".live .chart .js-plotly-plot").count() == 3
    for q in (1e-9, 0.5):
        tab.enter("Threshold value", q)
        assert shown() == {
            code: count for code, count in types.counts(q=q).items() if code[:2] not in ("ot", "wk", "lp")
        }

    tab.flip("Relaxed definition")
    assert "worst-max-k" in tab.text
    relaxed = fdrcore.relax(evaluation).at(q=0.5).false
    assert relaxed < evaluation.at(q=0.5).false
    assert f"False links: {relaxed}\n" in tab.text


def test_compare_shows_shared_and_disputed_links(tab):
    sample = fdrcore.load_network("alarm").sample(1000, seed=0)

    def kept(method):
        links = fdrcore.estimate_fdr(fdrcore.learn(sample, method=method)).select(q=0.2)
        return {frozenset(pair) for pair in zip(links.x, links.y, strict=True)}

    a, b = kept("pc"), kept("lmm")
    tab.open("compare?network=alarm&a.method=pc&b.method=lmm")
    tab.enter("Threshold value", "20%")
    assert tab.counts == [len(a), len(b)]
    assert tab.legend.items() >= {"Shared": len(a & b), "Only A": len(a - b), "Only B": len(b - a)}.items()
    assert tab.page.locator(".live .chart .js-plotly-plot").count() == 4

    tab.click("Add a search")
    assert len(tab.counts) == 3
    assert "c.method=consensus" in tab.page.url
