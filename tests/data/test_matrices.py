import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fdrcore
from tests.data.tables import csv, excel, read

N = 400
ROWS = fdrcore.load_network("gaussian-12-14").sample(N)
CORRELATIONS = ROWS.corr()
LOWER = CORRELATIONS.where(np.tri(12, dtype=bool))
STARRED = CORRELATIONS.map("{:.12f}**".format).where(np.tri(12, k=-1, dtype=bool)).mask(np.eye(12, dtype=bool), "—")
TETRAD = "\n".join(["\t".join(ROWS), *("\t".join(map(str, row[: i + 1])) for i, row in enumerate(ROWS.cov().values))])
NUMBERED = STARRED.set_axis(range(1, 13), axis=1).rename_axis("Variable")
FILES = {
    "correlations": csv(CORRELATIONS, index=True),
    "covariances": csv(ROWS.cov(), index=True),
    "no row names": csv(CORRELATIONS),
    "a named first column": csv(CORRELATIONS.rename_axis("name"), index=True),
    "other names for the rows": csv(CORRELATIONS.rename(index={"X1": "The first"}), index=True),
    "lower triangle": csv(LOWER, index=True),
    "lower triangle, typed": "\n".join(line.rstrip(",") for line in csv(LOWER, index=True).splitlines()),
    "upper triangle": excel(LOWER.T, index=True),
    "as a journal prints it": csv(pd.concat([ROWS.agg(["mean", "std"]).T, NUMBERED], axis=1), index=True),
    "without the diagonal": csv(CORRELATIONS.where(np.tri(12, k=-1, dtype=bool)), index=True),
    "without its empty row and column": csv(CORRELATIONS.where(np.tri(12, k=-1, dtype=bool)).iloc[1:, :-1], index=True),
    "Tetrad": f"/covariance\n{N}\n{TETRAD}\n",
}


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_rows_with_these_correlations(form):
    data = fdrcore.prepare(read(FILES[form]), n=None if form == "Tetrad" else N)
    assert (data.names, data.n_rows, data.from_matrix) == (tuple(ROWS), N, True)
    assert np.allclose(np.corrcoef(data.numbers), CORRELATIONS, atol=1e-9)


def test_fishers_z_on_the_matrix_is_fishers_z_on_its_rows():
    of_matrix, of_rows = (fdrcore.learn(data, test="fisher-z") for data in (fdrcore.prepare(CORRELATIONS, n=N), ROWS))
    assert of_matrix.pairs.tolist() == of_rows.pairs.tolist()
    assert np.allclose(of_matrix.log_p, of_rows.log_p, rtol=1e-4)


def test_the_default_search_reports_the_partial_correlations_of_the_matrix():
    links = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.prepare(CORRELATIONS, n=N))).select(q=0.05)
    assert len(links) >= 10
    for link in links.itertuples():
        names = [link.x, link.y, *link.given]
        precision = np.linalg.inv(CORRELATIONS.loc[names, names])
        assert link.effect == pytest.approx(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]), abs=1e-5)


def test_the_default_test_of_a_pair_is_fishers_z():
    skeleton = fdrcore.learn(fdrcore.prepare(CORRELATIONS, n=N), method="mmpc", max_k=0, second_look=False)
    z = np.abs(np.arctanh(CORRELATIONS.to_numpy()[*skeleton.pairs.T])) * np.sqrt(N - 3)
    assert np.allclose(skeleton.log_p, np.log(2) + stats.norm.logsf(z), rtol=1e-4)


def test_a_matrix_of_more_variables_than_observations():
    correlations = ROWS[:10].corr()
    assert np.allclose(np.corrcoef(fdrcore.prepare(correlations.round(2), n=10).numbers), correlations, atol=0.03)


def test_nothing_that_needs_rows_pretends_to_have_them():
    skeleton = fdrcore.learn(fdrcore.prepare(CORRELATIONS, n=N), method="mmpc")
    with pytest.raises(fdrcore.InputError, match="rows themselves"):
        fdrcore.stability(skeleton)
    with pytest.raises(fdrcore.InputError, match="rows themselves"):
        fdrcore.estimate_fdr(skeleton, "permutation")


def test_a_saved_analysis_holds_the_matrix_and_no_rows_that_pass_for_data(tmp_path):
    result = fdrcore.estimate_fdr(fdrcore.learn(fdrcore.prepare(CORRELATIONS, n=N), method="mmpc"))
    fdrcore.export(result, tmp_path / "matrix.fdr")
    recipe = fdrcore.open_analysis(tmp_path / "matrix.fdr").recipe
    assert np.allclose(recipe.table, CORRELATIONS)
    assert (recipe.data.from_matrix, recipe.choices.n) == (True, N)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (CORRELATIONS, {}, "Give n"),
        (CORRELATIONS, {"n": 3}, "at least 10"),
        (CORRELATIONS, {"n": 10**9}, "limit"),
        (CORRELATIONS, {"n": N, "bins": {"X1": 2}}, "no rows to bin"),
        (1 - CORRELATIONS, {"n": N}, "distances"),
        (pd.DataFrame([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]]), {"n": N}, "wrong sign"),
        (CORRELATIONS.replace(CORRELATIONS.X1.X2, np.nan), {}, "'X1' and 'X2'"),
        (ROWS[:12], {"n": N}, "not square and symmetric"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.prepare(table, **options)
