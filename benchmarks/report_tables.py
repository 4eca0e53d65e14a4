"""Reruns the experiments of Armen and Tsamardinos (2014) and prints their tables beside ours, as Markdown.

    python -m benchmarks.report_tables [PART ...] [--replicates N] [--folder build/report]

Finished replicates are kept in the folder, so the same command resumes a run that was stopped.
"""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.parts import Rows, parse_parts, print_rows
from fdrcore import Study, report_settings, run_study
from fdrcore.cli.console import watched
from fdrcore.studies.design import REPORT_NETWORKS, REPORT_RESAMPLES
from fdrcore.studies.published import TABLES, beside_published
from fdrcore.views.charts.study_charts import network_title

MMPC = {"mmpc": report_settings()}
PC = {name: report_settings(name) for name in ("pc", "pc-fdr")}
RESAMPLING = Study(methods=MMPC, estimators=["bootstrap", "permutation"], resamples=REPORT_RESAMPLES, replicates=10)
EXPERIMENTS = {
    "main": [Study(methods=MMPC, estimators=["by"], relaxed=True, replicates=100)],
    "pc": [Study(methods=PC, estimators=["by"], replicates=20)],
    # Andes takes longer than the other eight together, and its many links make its figures the steadiest.
    "resampling": [
        replace(RESAMPLING, networks=[name for name in REPORT_NETWORKS if name != "andes"]),
        replace(RESAMPLING, networks=["andes"], replicates=3),
    ],
}
SHOWN = ("5", "B.1", "B.2", "B.4", "B.5", "B.6", "B.7", "B.8", "B.10", "B.13")


def run(study: Study, path: Path) -> pd.DataFrame:
    with watched() as progress:
        cells = beside_published(run_study(study, path=path, progress=progress))
    return cells[cells.table.isin(SHOWN)]


def overview(cells: pd.DataFrame) -> Rows:
    rows = []
    for (table, method, estimator), column in cells.groupby(["table", "method", "estimator"], sort=False):
        gaps = (column.value - column.published).abs()
        means = (f"{value:.3f}" for value in (column.published.mean(), column.value.mean(), gaps.mean(), gaps.max()))
        rows.append([f"{table}: {TABLES[table]}", f"{method}, {estimator}", *means, f"{column.se.max():.3f}"])
    return [["Table", "Method", "Report", "Here", "Mean gap", "Largest gap", "Largest SE"], *rows]


def in_full(cells: pd.DataFrame) -> Rows:
    """One table: a row for each case, and for each method and estimator the report's value, then ours."""
    digits = 0 if cells.measure.iloc[0] == "worst_max_k" else 3
    both = [f"{cell.published:.{digits}f} / {cell.value:.{digits}f}" for cell in cells.itertuples()]
    cells = cells.assign(both=both, variant=cells.method + ", " + cells.estimator)
    if cells.variant.nunique() == 1:
        wide = cells.pivot(index=["network"], columns="n", values="both").add_prefix("n = ")
    else:
        wide = cells.pivot(index=["network", "n"], columns="variant", values="both")[cells.variant.unique()]
    wide = wide.fillna("–").rename(index=network_title, level="network").reset_index()
    return [list(wide.rename(columns={"network": "Network"})), *wide.astype(str).to_numpy().tolist()]


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replicates", type=int, help="of each case, in place of the experiment's own number")
    parser.add_argument("--folder", type=Path, default=Path("build/report"))
    options = parse_parts(parser, EXPERIMENTS)
    options.folder.mkdir(parents=True, exist_ok=True)
    cells = pd.concat(
        run(replace(study, replicates=options.replicates or study.replicates), options.folder / f"{name}.jsonl")
        for name in options.parts
        for study in EXPERIMENTS[name]
    )
    cells = cells.sort_values("table", key=lambda tables: tables.map(SHOWN.index), kind="stable")
    print_rows(overview(cells))
    for table, part in cells.groupby("table", sort=False):
        print(f"### Table {table}: {TABLES[table]}\n")
        print_rows(in_full(part))


if __name__ == "__main__":
    main()
