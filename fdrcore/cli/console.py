"""Results go to standard output or to files. Notes and progress go to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import pandas as pd

from fdrcore.errors import InputError
from fdrcore.runtime.progress import Progress
from fdrcore.views.export.exports import links_csv

TERMINAL_INTERVAL = 0.5  # seconds between reports of progress
LOG_INTERVAL = 10.0
CLEAR_LINE = "\r" + " " * 60 + "\r"


def say(text: object) -> None:
    print(text, file=sys.stderr)


def print_table(table: pd.DataFrame) -> None:
    """As UTF-8, whatever the locale."""
    sys.stdout.buffer.write(links_csv(table).encode())
    sys.stdout.flush()


def save(path: str, content: bytes | pd.DataFrame) -> None:
    try:
        Path(path).write_bytes(content if isinstance(content, bytes) else links_csv(content).encode())
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from error
    say(f"Wrote {path}.")


def check_outputs(outputs: list[str], inputs: list[str]) -> None:
    """Before the work starts, so that a slip costs neither the wait nor an input file."""
    for output in map(Path, outputs):
        if output.is_dir() or not output.parent.is_dir():
            raise InputError(f"Can't write {output}. Name a file in a folder that exists.")
        if any(output.resolve() == Path(other).resolve() for other in inputs):
            raise InputError(f"Writing {output} would overwrite a file that this command uses. Choose another name.")


@contextmanager
def watched() -> Iterator[Progress]:
    """A Progress that is reported while the block runs: in place on a terminal, and now and then in a log."""
    progress, finished, terminal = Progress(), Event(), sys.stderr.isatty()

    def report() -> None:
        while not finished.wait(TERMINAL_INTERVAL if terminal else LOG_INTERVAL):
            line = f"{progress.stage}: {progress.fraction:.0%}"
            print(CLEAR_LINE + line if terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    reporter = Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield progress
    finally:
        finished.set()
        reporter.join()
        if terminal:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)
