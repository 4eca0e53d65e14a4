"""`fdrcore`: the dashboard, for this machine alone or for a class."""

import os
import re
import socket
from argparse import Namespace

from fdrcore.errors import InputError
from fdrcore.paths import DASHBOARD

CLASSROOM_VARIABLE = "FDRCORE_CLASSROOM"  # set in the environment of a dashboard that serves a class
CLASSROOM_UPLOAD = 20  # megabytes
_LOOPBACK = re.compile(r"(.+\.)?localhost|127\.0\.0\.1")


def run(options: Namespace) -> None:
    flags = ["--server.address=127.0.0.1"]
    if "classroom" in options:
        flags = classroom_flags(options.classroom)
        os.environ[CLASSROOM_VARIABLE] = "1"
    if "port" in options:
        if not 1 <= options.port <= 65535:
            raise InputError(f"The port must be from 1 to 65535, not {options.port}.")
        flags.append(f"--server.port={options.port}")
    if "no_browser" in options:
        flags.append("--server.headless=true")
    from streamlit.web.cli import main

    main(["run", str(DASHBOARD / "app.py"), *flags], prog_name="streamlit")


def classroom_flags(host: str) -> list[str]:
    """`host` is what students type, or "" for this machine's name. A loopback name lets nobody else in."""
    own = socket.gethostname().lower()
    hosts = [host.lower()] if host else [own, f"{own.partition('.')[0]}.local"]
    if not re.fullmatch(r"[\w.-]+", hosts[0]):
        raise InputError(f"--classroom takes a host's name or IPv4 address, such as teacher.example.edu, not {host!r}.")
    return [
        f"--server.address={'127.0.0.1' if _LOOPBACK.fullmatch(hosts[0]) else '0.0.0.0'}",
        *(f"--server.allowedHosts={name}" for name in dict.fromkeys([*hosts, "localhost", "127.0.0.1"])),
        # Without an address to print, Streamlit asks a service on the internet for this machine's.
        f"--browser.serverAddress={hosts[0]}",
        f"--server.maxUploadSize={CLASSROOM_UPLOAD}",
    ]
