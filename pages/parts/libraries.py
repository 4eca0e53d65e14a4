"""Serves the live view's script and the libraries that PyVis and Plotly ship, so that a page needs no other host."""

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from fdrcore.views.live.bundle import LIBRARIES, live_script

SCRIPT = "text/javascript"


async def _library(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "live":
        return Response(live_script("streamlit.js"), media_type=SCRIPT, headers={"Cache-Control": "no-cache"})
    return FileResponse(LIBRARIES[name], media_type=SCRIPT) if name in LIBRARIES else Response(status_code=404)


LIBRARY_ROUTES = [Route("/{base:path}libraries/{name}.js", _library)]  # the base is server.baseUrlPath
