"""Pages in Chromium, beside an empty Streamlit page: `python -m benchmarks.pages [lesson ...]`."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bioviz.ui.catalog import CATALOG, load
from bioviz.ui.kit import REAL
from tests.browser.driver import BIOVIZ, Visitor, chromium, serving

EMPTY = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("empty_app.py"))),
    *("--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"),
    "--browser.gatherUsageStats=false",
]
PRESSES = 3

# From the key going down to the frame after the one in which the new figure, or a message, was put on the page.
_WATCH = """() => {
    const state = () => document.querySelector('.bioviz')?.dataset.link ?? document.querySelector('h1').textContent
    const before = state()
    window.latency = new Promise((resolve) => addEventListener('keydown', (event) => {
        const done = () => resolve(performance.now() - event.timeStamp)
        const look = () => state() === before ? requestAnimationFrame(look) : setTimeout(done)
        look()
    }, { once: true, capture: true }))
}"""
_PLAY = """async () => {
    const figure = document.querySelector('.bioviz'), scrub = figure.querySelector('input')
    const start = performance.now(), first = +figure.dataset.paints
    for (let frame = 0; performance.now() - start < 1000; frame++) {
        const paints = figure.dataset.paints
        scrub.value = Math.floor(frame * Math.max(scrub.max / 40, 1)) % (+scrub.max + 1)
        scrub.dispatchEvent(new Event('input'))
        do await new Promise(requestAnimationFrame); while (figure.dataset.paints === paints)
    }
    const rate = (figure.dataset.paints - first) / (performance.now() - start) * 1000
    scrub.value = scrub.max
    for (const type of ['input', 'change']) scrub.dispatchEvent(new Event(type))
    return rate
}"""


def presses(visitor: Visitor, slider, count: int = PRESSES) -> list[float]:
    """Milliseconds for each press, each to a value not seen before."""
    now, low, high, step = slider.evaluate("s => [s.value, s.min, s.max, s.step].map(Number)")
    key, room = ("ArrowRight", high - now) if high - now >= now - low else ("ArrowLeft", now - low)
    times = []
    for _ in range(min(count, round(room / step))):
        slider.focus()
        visitor.page.evaluate(_WATCH)
        visitor.page.keyboard.press(key)
        times.append(visitor.page.evaluate("window.latency"))
        if not visitor.settle(60).figure.count():
            break
    return times


def empty_page(browser) -> float:
    with serving(EMPTY) as server:
        visitor = Visitor(browser, server)
        times = [median(presses(visitor.open(""), visitor.page.get_by_role("slider"))) for _ in range(9)]
        visitor.context.close()
    return median(times)


def measure(browser, stem: str, example: str, server) -> tuple[dict[str, float], dict[str, float]]:
    """Each slider on each tab, and the frame rate of each tab that plays."""
    lesson, latencies, rates = load(stem), {}, {}
    visitor = Visitor(browser, server)
    for tab in lesson.open_tabs(lesson.settings(example=example)):
        start = {"example": example, "tab": tab.key}
        sliders = visitor.open(stem, start).page.get_by_test_id("stSidebar").get_by_role("slider")
        if visitor.page.locator(".bioviz-player").is_visible():
            rates[tab.label] = visitor.page.evaluate(_PLAY)
            visitor.settle(60)
        for index in range(sliders.count()):
            if index >= sliders.count() or not visitor.figure.count():
                visitor.open(stem, start)  # the last slider hid this one, or left only a message
            slider = sliders.nth(index)
            name = f"{slider.get_attribute('aria-label')} on {tab.label}"
            if slider.is_enabled() and (times := presses(visitor, slider)):
                latencies[name] = median(times)
    visitor.context.close()
    return latencies, rates


def lesson_rows(browser, stem: str, empty: float) -> Iterator[str]:
    lesson = load(stem)
    with serving() as server:
        for example in [e for e in lesson.examples if e is lesson.examples[0] or e.kind == REAL]:
            latencies, rates = measure(browser, stem, example.key, server)
            target = 4 if example.kind == REAL else 2
            ratios = {name: latency / empty for name, latency in latencies.items()} or {"no slider": 0}
            worst = max(ratios, key=ratios.get)
            met = sum(ratio <= target for ratio in ratios.values())
            slowest = min(rates, key=rates.get, default="")
            rate = f"{rates[slowest]:.0f}" + (f" ({slowest})" if rates[slowest] < 30 else "") if rates else ""
            cells = [
                stem,
                example.label,
                f"{target}×",
                f"{met} of {len(ratios)}",
                f"{median(ratios.values()):.1f}×",
            ]
            yield f"| {' | '.join(cells)} | {ratios[worst]:.1f}× ({worst}) | {rate} |"
            print(
                stem,
                example.key,
                *(f"  {name}: {ratio:.1f}×" for name, ratio in ratios.items()),
                rates,
                file=sys.stderr,
            )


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


def main(stems: list[str]) -> None:
    with chromium() as browser:
        empty = empty_page(browser)
        print(f"An empty page repaints in {empty:.0f} ms.\n")
        print("| lesson | example | target | sliders within it | median | worst | frames/s, slowest tab |")
        print("|---" * 7 + "|")
        for stem in stems or CATALOG:
            for row in lesson_rows(browser, stem, empty):
                print(row, flush=True)
        if not stems:
            starting(browser)


def starting(browser) -> None:
    pairs = [(launch(browser, BIOVIZ), launch(browser, EMPTY)) for _ in range(5)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(f"\nLaunch to the home page: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f}×.")
    for wait in (0, 60):
        times = first_visits(browser, wait)
        worst = max(times, key=times.get)
        print(f"First visits from {wait} s after launch: median {median(times.values()):.1f} s, ", end="")
        print(f"worst {times[worst]:.1f} s ({worst}).")


if __name__ == "__main__":
    main(sys.argv[1:])
