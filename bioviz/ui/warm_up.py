"""Compiles every lesson's kernels into numba's cache, so that a first visit does not wait for the compiler.

It runs as a process of its own at low priority, because compiling would hold the server's GIL.
"""

import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_HEAD_START = 1.5  # seconds for the home page, which a busy neighbour slows even at low priority


@asynccontextmanager
async def in_background(_: object) -> AsyncIterator[None]:
    """A lifespan for `st.App`. BIOVIZ_WARM_UP=0 turns it off."""
    wanted = os.environ.get("BIOVIZ_WARM_UP") != "0"
    process = subprocess.Popen([sys.executable, "-m", __name__]) if wanted else None
    try:
        yield
    finally:
        if process:
            process.kill()


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(19)
    time.sleep(_HEAD_START)
    from bioviz.ui.catalog import CATALOG, load
    from bioviz.ui.lesson import REAL, drawn
    from bioviz.ui.server import vega_bundle

    vega_bundle()
    openings = [(lesson, lesson.examples[0]) for lesson in map(load, CATALOG)]
    real = [(lesson, next(e for e in lesson.examples if e.kind == REAL)) for lesson, _ in openings]
    for tabs in (slice(1), slice(1, None)):  # what a visitor sees first comes first
        for lesson, example in openings + real:
            settings = lesson.settings(example=example.key)
            for tab in lesson.open_tabs(settings)[tabs]:
                drawn(settings, tab.key)


if __name__ == "__main__":
    main()
