"""Time and memory of reading, preparing, sampling and exporting: python -m benchmarks.reading [tables|exports|upload]

Each table is read in a process of its own, so that its peak memory is its own.
"""

import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.csv

import fdrcore
from benchmarks.measuring import best_time, print_table
from fdrcore.views.export.exports import FORMATS

Rows = Iterator[dict[str, str]]

QUIET = 0.3  # seconds without change after which a page counts as settled
TABLES = [  # the kind of random network, rows, columns and file format
    ("mixed", 10_000, 50, "csv"),
    ("mixed", 100_000, 50, "csv"),
    ("mixed", 100_000, 50, "parquet"),
    ("mixed", 10_000, 50, "xlsx"),
    ("categorical", 100_000, 100, "csv"),
    ("categorical", 1_000_000, 100, "csv"),
    ("gaussian", 200, 5_000, "csv"),
    ("gaussian", 50, 20_000, "csv"),
]


def best(work: Callable[..., Any], *arguments: Any) -> str:
    return f"{best_time(partial(work, *arguments))[1]:.2f}"


def write(kind: str, rows: int, columns: int, path: Path) -> None:
    table = fdrcore.random_network(kind, variables=columns).sample(rows).round(5)
    if path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.Table.from_pandas(table), path, pyarrow.csv.WriteOptions(quoting_style="none"))
    else:
        (table.to_parquet if path.suffix == ".parquet" else table.to_excel)(path, index=False)


def measure(path: Path) -> dict[str, str]:
    fdrcore.learn(fdrcore.load_network("mixed-6-6").sample(500))
    table, reading = best_time(partial(fdrcore.read_table, path))
    data, preparing = best_time(partial(fdrcore.prepare, table))
    searching = best(lambda: fdrcore.estimate_fdr(fdrcore.learn(data)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "File (MB)": f"{path.stat().st_size / 1e6:.1f}",
        "Read (s)": f"{reading:.2f}",
        "Prepare (s)": f"{preparing:.2f}",
        "Search (s)": searching,
        "Peak (GB)": f"{peak / 1e9:.1f}",
    }


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def tables(folder: Path) -> Rows:
    for kind, rows, columns, suffix in TABLES:
        apart(write, kind, rows, columns, path := folder / f"table.{suffix}")
        yield {"Table": f"{rows:,} × {columns:,} {kind}, {suffix}", **apart(measure, path)}


def exports(folder: Path) -> Rows:
    for name in ("alarm", "andes", "munin"):
        network = fdrcore.load_network(name)
        result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(5000)))
        yield {
            "Seconds": f"{name}, {len(network.names):,} variables",
            "Sample 100,000 rows": best(network.sample, 100_000),
            **{suffix: best(fdrcore.export, result, folder / f"links.{suffix}") for suffix in FORMATS},
            "Reopen": best(fdrcore.open_analysis, folder / "links.fdr"),
        }


def upload(folder: Path) -> Rows:
    """From choosing the file to the drawn graph, in Chromium."""
    from shutil import which

    from playwright.sync_api import sync_playwright

    from tests.browser.driving import PATIENCE, Tab, serve

    with serve() as server, sync_playwright() as playwright:
        tab = Tab(playwright.chromium.launch(executable_path=which("chromium")).new_page(), server.url)
        tab.open()
        tab.click("Your data")
        for kind in ("categorical", "gaussian", "mixed"):
            seconds = []
            for attempt in range(3):
                write(kind, 100_000, 50, path := folder / f"{kind}{attempt}.csv")
                start = time.perf_counter()
                tab.page.locator("input[type=file]").set_input_files(path)
                tab.page.get_by_role("heading", name=path.name).wait_for(timeout=PATIENCE)
                tab.settle()
                seconds.append(time.perf_counter() - start)
            yield {"Upload of 100,000 × 50": kind, "Seconds to the graph": f"{min(seconds) - QUIET:.1f}"}


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for part in (tables, exports, upload):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                print_table(part(Path(scratch)))
