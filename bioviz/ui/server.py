"""The app, with the routes that serve its scripts, pictures and previews. Nothing comes from another host."""

import os
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from anyio import from_thread, to_thread
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from bioviz.core.limits import FILE_BYTES
from bioviz.ui.catalog import late_import

_HERE = Path(__file__).parent


@cache
def vega_bundle() -> str:
    """Vega, Vega-Lite and nothing remote. Building takes seconds, so it is kept beside the compiled modules."""
    kept = _HERE / "__pycache__" / f"vega-{metadata.version('vl-convert-python')}.js"
    if kept.exists():
        return kept.read_text("utf-8")
    import vl_convert

    bundle = vl_convert.javascript_bundle("window.biovizVega = vegaEmbed")
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(bundle, "utf-8")
        draft.replace(kept)
    return bundle


def _vega(_: Request) -> Response:
    return Response(vega_bundle(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})


async def _previews(socket: WebSocket) -> None:
    def answer(request: str) -> str:
        preview = late_import("bioviz.ui.preview")
        return preview.answer(request, lambda early: from_thread.run(socket.send_text, early))

    await socket.accept()
    with suppress(WebSocketDisconnect):
        async for request in socket.iter_text():
            await socket.send_text(await to_thread.run_sync(answer, request))


class _Scripts(StaticFiles):
    """Checked on every visit, so that a browser never runs an old script on a new release."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def routes() -> list[BaseRoute]:
    # Starlette would write an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = FILE_BYTES.most
    return [
        Route("/bioviz/vega.js", _vega),
        WebSocketRoute("/bioviz/previews", _previews),
        Mount("/bioviz/gallery", StaticFiles(directory=_HERE / "gallery")),
        Mount("/bioviz", _Scripts(directory=_HERE / "web")),
    ]
