"""Results go to standard output or to files. Notes and progress go to standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import pandas as pd
from tqdm import tqdm

from fdrcore.errors import InputError
from fdrcore.runtime.files import write_error, write_whole
from fdrcore.runtime.progress import Progress
from fdrcore.views.export.spreadsheets import csv_text

INTERVAL = 0.5  # seconds between updates of the progress bar


def say(text: object) -> None:
    tqdm.write(str(text), file=sys.stderr)  # above any bar


def print_table(table: pd.DataFrame) -> None:
    """As UTF-8, whatever the locale."""
    try:
        sys.stdout.buffer.write(csv_text(table).encode())
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush again on exit
        if not isinstance(error, BrokenPipeError):  # from a reader, such as `head`, that has all it wants
            raise write_error("the output", error) from None


def save(path: str, content: bytes | pd.DataFrame) -> None:
    write_whole(path, content if isinstance(content, bytes) else csv_text(content).encode())
    say(f"Wrote {path}.")


def check_outputs(outputs: list[str], inputs: list[str]) -> None:
    """Before the work starts, so that a slip costs neither the wait nor an input file."""
    taken = set(map(_identity, inputs))
    for output in outputs:
        path = Path(output).expanduser()
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {output}. Name a file in a folder that exists.")
        if _identity(output) in taken:
            raise InputError(f"Writing {output} would overwrite a file that this command uses. Choose another name.")


def _identity(name: str) -> object:
    """The same for every way to reach a file: links, letter case, `~`, and `-` for standard input."""
    path = Path(name).expanduser()
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if name == "-" else path.stat()
        return status.st_dev, status.st_ino
    return path.resolve()


@contextmanager
def watched() -> Iterator[Progress]:
    """A Progress that a terminal shows. Kernels only count, so a thread carries their count to the bar."""
    progress, finished = Progress(), Event()

    def show() -> None:
        layout = "{l_bar}{bar}| {elapsed}"
        with tqdm(total=1, leave=False, delay=INTERVAL, miniters=0, disable=None, bar_format=layout) as bar:
            while not finished.wait(INTERVAL):
                bar.set_description(progress.stage, refresh=False)
                bar.update(progress.fraction - bar.n)

    display = Thread(target=show, daemon=True)
    display.start()
    try:
        yield progress
    finally:
        finished.set()
        display.join()
