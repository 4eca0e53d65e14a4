"""The live view's script, styles and libraries, for the dashboard and for the offline page."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fdrcore.paths import ASSETS

LIVE = ASSETS / "live"
IMPORT = re.compile(r'^import .* from "\./(.+)";\n', flags=re.MULTILINE)


def _package_file(package: str, path: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a requirement"
    return Path(spec.origin).parent / path


LIBRARIES = {
    "vis": _package_file("pyvis", "templates/lib/vis-9.1.2/vis-network.min.js"),
    "plotly": _package_file("plotly", "package_data/plotly.min.js"),
}


@cache
def live_script(entry: str) -> str:
    """One module that holds `entry` and all that it imports. Top-level names must differ between the files."""
    sources: dict[str, str] = {}

    def include(name: str) -> None:
        source = (LIVE / name).read_text(encoding="utf-8")
        for imported in IMPORT.findall(source):
            include(imported)
        sources.setdefault(name, IMPORT.sub("", source))

    include(entry)
    return "\n".join(sources.values())


@cache
def live_styles() -> str:
    return (LIVE / "live.css").read_text(encoding="utf-8")


def live_html(scene: dict[str, Any], cue: dict[str, Any]) -> str:
    """A working live view, as HTML to put in the body of a page. It needs no server and no network."""
    # Inside a script, only "<" can end the element, so JSON without it is safe whatever the names hold.
    data = json.dumps({"scene": scene, "cue": cue}, allow_nan=False).replace("<", "\\u003c")
    libraries = "".join(f"<script>{path.read_text(encoding='utf-8')}</script>" for path in LIBRARIES.values())
    return (
        f'<style>{live_styles()}</style><div id="live-view"></div>{libraries}'
        f'<script type="application/json" id="live-data">{data}</script>'
        f'<script type="module">{live_script("offline.js")}</script>'
    )
