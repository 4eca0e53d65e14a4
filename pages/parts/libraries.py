"""Serves the live view's script and styles, and the libraries that PyVis and Plotly ship: no other host is needed."""

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from fdrcore.views.live.bundle import LIBRARIES, live_script, live_styles

SCRIPT = "text/javascript"
FRESH = {"Cache-Control": "no-cache"}


async def _library(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "live":
        return Response(live_script("streamlit.js"), media_type=SCRIPT, headers=FRESH)
    return FileResponse(LIBRARIES[name], media_type=SCRIPT) if name in LIBRARIES else Response(status_code=404)


async def _styles(_: Request) -> Response:
    return Response(live_styles(), media_type="text/css", headers=FRESH)


# The base is server.baseUrlPath.
LIBRARY_ROUTES = [Route("/{base:path}libraries/{name}.js", _library), Route("/{base:path}libraries/live.css", _styles)]
