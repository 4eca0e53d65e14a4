import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import fdrcore
from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.exports import render
from fdrcore.views.export.saving import MANIFEST
from tests.data.tables import damaged
from tests.networks.test_formats import FILES
from tests.views.export.names import NAMES


def repacked(content, change):
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return file.getvalue()


def test_everything_comes_back(analysis):
    graph = fdrcore.read_graph(f"from,to\n{NAMES[0]},{NAMES[5]}".encode())
    saved = replace(analysis, positions=np.arange(14.0).reshape(7, 2), threshold=("t", 1e-4), truth=graph)
    opened = fdrcore.open_analysis(render(saved, "fdr"))
    pd.testing.assert_frame_equal(opened.ranked_links, saved.ranked_links)
    np.testing.assert_array_equal(opened.layout, saved.positions)
    assert (opened.threshold, opened.truth) == (saved.threshold, graph)
    for part in ("name", "content", "reading", "choices", "knowledge"):
        assert getattr(opened.recipe, part) == getattr(saved.recipe, part)
    assert opened.result.skeleton.settings == saved.result.skeleton.settings
    assert opened.recipe.data.notes == saved.recipe.data.notes


@pytest.mark.parametrize(
    ("method", "estimator"), [("mmpc", "bootstrap"), ("pc", "by"), ("pc-fdr", None), ("lmm", None), ("consensus", None)]
)
def test_a_result_from_a_dataframe_with_any_method(method, estimator):
    network = fdrcore.load_network("asia")
    result = fdrcore.estimate_fdr(fdrcore.learn(network.sample(500), method=method), estimator, resamples=2)
    saved = Analysis(result, truth=network)
    opened = fdrcore.open_analysis(render(saved, "fdr"))
    pd.testing.assert_frame_equal(opened.ranked_links, saved.ranked_links)
    pd.testing.assert_frame_equal(opened.recipe.table, network.sample(500))


def test_a_newer_format_asks_for_an_upgrade(analysis):
    def newer(name, content):
        return json.dumps(json.loads(content) | {"version": 3}) if name == MANIFEST else content

    with pytest.raises(fdrcore.InputError, match="Upgrade"):
        fdrcore.open_analysis(repacked(render(analysis, "fdr"), newer))


def test_a_saved_analysis_cannot_name_a_file_on_the_server(analysis, tmp_path):
    (path := tmp_path / "private.bif").write_text(FILES["bif"])
    content = render(replace(analysis, recipe=Recipe("network", str(path))), "fdr")
    with pytest.raises(fdrcore.InputError, match="damaged"):
        fdrcore.open_analysis(content)


def test_a_pickle_is_never_loaded(analysis):
    np.save(pickled := BytesIO(), np.array([{}], object), allow_pickle=True)
    content = repacked(render(analysis, "fdr"), lambda name, old: pickled.getvalue() if "npy" in name else old)
    with pytest.raises(fdrcore.InputError, match="damaged"):
        fdrcore.open_analysis(content)


def test_a_damaged_file_opens_soundly_or_is_refused(analysis):
    content = render(analysis, "fdr")
    manifests = damaged(zipfile.ZipFile(BytesIO(content)).read(MANIFEST), 100)
    edited = [repacked(content, lambda name, old, new=new: new if name == MANIFEST else old) for new in manifests]
    for copy in (*damaged(content, 100), *edited):
        with suppress(fdrcore.InputError):
            assert len(fdrcore.open_analysis(copy).names) == len(NAMES)


def test_a_truth_given_by_its_path_is_saved_whole_and_no_path_is_followed_on_opening(analysis, tmp_path):
    (graph := tmp_path / "graph.csv").write_text(f"from,to\n{NAMES[0]},{NAMES[5]}")
    fdrcore.export(analysis.result, tmp_path / "saved.fdr", truth=str(graph))
    assert fdrcore.open_analysis(tmp_path / "saved.fdr").truth.links == ((NAMES[0], NAMES[5]),)
    with pytest.raises(fdrcore.InputError, match="damaged"):
        fdrcore.open_analysis(render(replace(analysis, truth=str(graph)), "fdr"))
