"""Regenerates the manual's screenshots and the home page's pictures: `make gallery`."""

import io
from pathlib import Path

from PIL import Image

from bioviz.ui.catalog import CATALOG
from tests.browser.driver import Visitor, chromium, serving

ROOT = Path(__file__).parent.parent


def save(png: bytes, path: Path, size: tuple[int, int]) -> None:
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.thumbnail(size, Image.Resampling.LANCZOS)
    path.parent.mkdir(exist_ok=True)
    image.save(path, optimize=True)


def main() -> None:
    with serving() as server, chromium() as browser:
        visitor = Visitor(browser, server)
        for stem in CATALOG:
            page = visitor.open(stem).page
            save(page.screenshot(), ROOT / f"docs/screenshots/{stem}.png", (1280, 720))
            save(
                page.locator(".bioviz-panels").screenshot(),
                ROOT / f"bioviz/ui/gallery/{stem}.png",
                (560, 280),
            )


if __name__ == "__main__":
    main()
