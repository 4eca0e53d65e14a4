"""The `fdrcore` command. Each subcommand's module loads only when it runs, so that `--help` comes at once."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from fdrcore.cli.parser import FINDINGS, build_parser
from fdrcore.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = build_parser().parse_args(arguments)
        if options.command and arguments is None:
            _spare_the_collector()
            _limit_threads(getattr(options, "threads", 0))
        module = "learn" if options.command in FINDINGS else options.command or "dashboard"
        import_module(f"fdrcore.cli.{module}").run(options)
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except MemoryError:
        return _fail("This machine ran out of memory. Use fewer rows or variables.", 1)
    except KeyboardInterrupt:
        return _fail("Stopped.", INTERRUPTED)
    except BrokenPipeError:  # the reader of the notes has gone
        return 1
    return 0


def _spare_the_collector() -> None:
    """Loading the libraries makes many objects and no garbage. Looking for it would take a quarter of a short run."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _limit_threads(threads: int) -> None:
    from fdrcore.runtime.threads import limit_threads

    limit_threads(threads if threads > 0 else None)  # the command itself refuses a bad number


def _fail(message: str, status: int) -> int:
    print(f"fdrcore: {message}", file=sys.stderr)
    return status
