"""The app, with the routes that serve its scripts, pictures and previews. Nothing comes from another host."""

import os
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from bioviz.core.limits import FILE_BYTES
from bioviz.ui.catalog import late_import

_HERE = Path(__file__).parent
_LONGEST_REQUEST = 100_000  # bytes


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


async def _preview(request: Request) -> Response:
    token, body = request.headers.get("Bioviz-Token", ""), await request.body()
    answer = await run_in_threadpool(lambda: late_import("bioviz.ui.preview").answer(token, body))
    # Compressing a figure would take longer than sending it.
    return Response(answer, media_type="application/json", headers={"Content-Encoding": "identity"})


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
        Route("/bioviz/preview", _preview, methods=["POST"], max_body_size=_LONGEST_REQUEST),
        Mount("/bioviz/gallery", StaticFiles(directory=_HERE / "gallery")),
        Mount("/bioviz", _Scripts(directory=_HERE / "web")),
    ]
