"""Launch and first visits, in Chromium: `python -m benchmarks.starting`."""

import tempfile
import time
from statistics import median

from benchmarks.pages import EMPTY
from bioviz.ui.catalog import CATALOG
from tests.browser.driver import BIOVIZ, Visitor, chromium, serving


def launch(browser, command: list[str]) -> float:
    start = time.perf_counter()
    with serving(command, BIOVIZ_WARM_UP="1") as server:
        visitor = Visitor(browser, server)
        visitor.page.goto(server.url)
        visitor.page.wait_for_selector("h1")
        seconds = time.perf_counter() - start
        visitor.context.close()
    return seconds


def first_visits(browser, wait: float) -> dict[str, float]:
    """Seconds to each lesson's figure, starting from an empty compiler cache."""
    times = {}
    with tempfile.TemporaryDirectory() as cache, serving(BIOVIZ_WARM_UP="1", NUMBA_CACHE_DIR=cache) as server:
        visitor = Visitor(browser, server).open("")
        time.sleep(wait)
        for stem in CATALOG:
            start = time.perf_counter()
            visitor.page.goto(f"{server.url}/{stem}")
            visitor.page.wait_for_selector(".bioviz[data-paints]")
            times[stem] = time.perf_counter() - start
        visitor.context.close()
    return times


def main(browser) -> None:
    pairs = [(launch(browser, BIOVIZ), launch(browser, EMPTY)) for _ in range(5)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(f"Launch to the home page: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f}×.")
    for wait in (0, 60):
        times = first_visits(browser, wait)
        worst = max(times, key=times.get)
        print(f"First visits from {wait} s after launch: median {median(times.values()):.1f} s, ", end="")
        print(f"worst {times[worst]:.1f} s ({worst}).")


if __name__ == "__main__":
    with chromium() as browser:
        main(browser)
