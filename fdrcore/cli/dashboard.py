"""`fdrcore`: the dashboard, for this machine alone."""

from argparse import Namespace

from fdrcore.errors import InputError
from fdrcore.paths import DASHBOARD

CLASSROOM_VARIABLE = "FDRCORE_CLASSROOM"  # set in the environment of a dashboard that serves a class


def run(options: Namespace) -> None:
    flags = ["--server.address=127.0.0.1"]
    if "port" in options:
        if not 1 <= options.port <= 65535:
            raise InputError(f"The port must be from 1 to 65535, not {options.port}.")
        flags.append(f"--server.port={options.port}")
    if "no_browser" in options:
        flags.append("--server.headless=true")
    from streamlit.web.cli import main

    main(["run", str(DASHBOARD / "app.py"), *flags], prog_name="streamlit")
