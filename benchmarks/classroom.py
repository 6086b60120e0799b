"""A class on one server, on loopback: `python -m benchmarks.classroom`.

Each student speaks to it as the page does, since 30 browsers would measure the browsers.
"""

import asyncio
import json
import random
import time
from functools import partial
from urllib.request import Request

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bioviz.ui.catalog import CATALOG
from tests.browser.driver import DIRECT, serving

STUDENTS, PAUSE, SECONDS = 30, 5, 120
DRAG, SCREEN_RATE = 0.5, 60  # seconds that a drag lasts, and positions a second


def is_last(message: ForwardMsg) -> bool:
    return (
        message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
    )


class Page:
    def __init__(self, url: str, stem: str, socket, previews) -> None:
        self.url, self.stem, self.socket, self.previews = url, stem, socket, previews
        self.sliders, self.token, self.figures = [], "", 0

    async def ask(self, route: str) -> None:
        request = Request(
            f"{self.url.replace('ws', 'http')}/bioviz/{route}", headers={"Bioviz-Token": self.token}
        )
        await asyncio.to_thread(lambda: DIRECT.open(request).read())

    async def rerun(self, request: BackMsg) -> None:
        """A traceback on the page raises."""
        request.rerun_script.page_name = self.stem
        await self.socket.send(request.SerializeToString())
        sliders = []
        while not is_last(message := ForwardMsg.FromString(await self.socket.recv())):
            element = message.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(f"{self.stem} crashed")
            if element.HasField("slider") and not element.slider.disabled:
                sliders.append(element.slider)
            if element.bidi_component.component_name == "bioviz_visit":
                self.token = json.loads(element.bidi_component.json)["token"]
        self.sliders = sliders or self.sliders

    async def drag(self, slider, steps: int) -> float:
        """From the slider's value to so many steps above its lowest. Returns the time of the release."""
        start, shown = time.perf_counter(), None
        first = (slider.default[0] - slider.min) / slider.step
        widget = slider.id.split("-", 2)[2]
        while shown != steps:
            passing = round(first + (steps - first) * min((time.perf_counter() - start) / DRAG, 1))
            if passing != shown:
                moved = {widget: position(slider, shown := passing)}
                await self.previews.send(json.dumps({"token": self.token, "sliders": moved, "point": None}))
                while (answer := await self.previews.recv()).endswith('"glimpse": true}'):
                    pass
                if answer == "{}":
                    break
                self.figures += 1
            await asyncio.sleep(1 / SCREEN_RATE)
        await asyncio.sleep(start + DRAG - time.perf_counter())
        return start + DRAG

    async def release(self, slider, steps: int) -> None:
        request = BackMsg()
        states = request.rerun_script.widget_states.widgets
        if slider.options:
            states.add(id=slider.id).string_array_value.data.append(slider.options[steps])
        else:
            states.add(id=slider.id).double_array_value.data.append(position(slider, steps))
        slider.default[0] = position(slider, steps)
        await self.rerun(request)


def position(slider, steps: int) -> float:
    return round(slider.min + slider.step * steps, 9)


async def student(url: str, number: int, times: list[float], seconds: float) -> int:
    """Adds the seconds from each release to the end of its rerun. Returns how many previews were drawn."""
    stem, rng = list(CATALOG)[number % len(CATALOG)], random.Random(number + seconds)
    connect = partial(websockets.connect, max_size=None, proxy=None)
    async with (
        connect(f"{url}/_stcore/stream", subprotocols=["streamlit"]) as socket,
        connect(f"{url}/bioviz/previews") as previews,
    ):
        await asyncio.sleep(rng.uniform(0, PAUSE) if seconds else 0)
        page = Page(url, stem, socket, previews)
        await page.rerun(BackMsg())
        for _ in range(int(seconds // PAUSE)):
            slider = rng.choice(page.sliders)
            steps = rng.randint(0, int((slider.max - slider.min) / slider.step))
            released = await page.drag(slider, steps)
            await page.release(slider, steps)
            times.append(time.perf_counter() - released)
            for route in ("kept", "hello", "hello"):
                await page.ask(route)
            await asyncio.sleep(released - DRAG + PAUSE - time.perf_counter())
        return page.figures


async def main() -> None:
    with serving() as server:
        url, process = server.url.replace("http", "ws"), psutil.Process(server.process.pid)
        times, memory = [], []
        for number in range(len(CATALOG)):  # the instructor has opened each lesson once
            await student(url, number, times, 0)
        room = asyncio.gather(*(student(url, number, times, SECONDS) for number in range(STUDENTS)))
        while not room.done():
            memory.append(process.memory_info().rss / 1e6)
            await asyncio.sleep(1)
        if error := room.exception():
            raise RuntimeError(server.log()[-4000:]) from error
    quarters = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 4))
    print(
        f"{STUDENTS} students, {sum(room.result())} previews, {len(times)} reruns, no error. From release: "
        f"median {np.median(times) * 1000:.0f} ms, "
        f"95% within {np.quantile(times, 0.95) * 1000:.0f} ms, slowest {max(times):.1f} s. "
        f"Peak memory in each quarter of the run: {quarters} MB."
    )


if __name__ == "__main__":
    asyncio.run(main())
