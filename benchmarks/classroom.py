"""A class on one server, on loopback: `python -m benchmarks.classroom`.

Each student is a websocket that speaks Streamlit's protocol, since 30 browsers would measure the browsers.
"""

import asyncio
import random
import time

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bioviz.ui.catalog import CATALOG
from tests.browser.driver import serving

STUDENTS, PAUSE, SECONDS = 30, 5, 120


def is_last(message: ForwardMsg) -> bool:
    return (
        message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
    )


async def rerun(socket, stem: str, slider=None, value: float = 0):
    """The sliders, if the run drew them again. A traceback on the page raises."""
    request = BackMsg()
    request.rerun_script.page_name = stem
    if slider:
        state = request.rerun_script.widget_states.widgets.add(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(slider.options[int(value)])
        else:
            state.double_array_value.data.append(value)
    await socket.send(request.SerializeToString())
    sliders = []
    while not is_last(message := ForwardMsg.FromString(await socket.recv())):
        element = message.delta.new_element
        if element.HasField("exception"):
            raise RuntimeError(f"{stem} crashed")
        if element.HasField("slider") and not element.slider.disabled:
            sliders.append(element.slider)
    return sliders


async def student(url: str, number: int, times: list[float], seconds: float) -> None:
    stem, rng = list(CATALOG)[number % len(CATALOG)], random.Random(number + seconds)
    async with websockets.connect(url, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        await asyncio.sleep(rng.uniform(0, PAUSE) if seconds else 0)
        sliders = await rerun(socket, stem)
        for _ in range(int(seconds // PAUSE)):
            slider, start = rng.choice(sliders), time.perf_counter()
            value = slider.min + slider.step * rng.randint(0, int((slider.max - slider.min) / slider.step))
            sliders = await rerun(socket, stem, slider, round(value, 9)) or sliders
            times.append(time.perf_counter() - start)
            await asyncio.sleep(PAUSE - times[-1])


async def main() -> None:
    with serving() as server:
        url, process = (
            f"{server.url.replace('http', 'ws')}/_stcore/stream",
            psutil.Process(server.process.pid),
        )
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
        f"{STUDENTS} students, {len(times)} reruns, no error: median {np.median(times) * 1000:.0f} ms, "
        f"95% within {np.quantile(times, 0.95) * 1000:.0f} ms, slowest {max(times):.1f} s. "
        f"Peak memory in each quarter of the run: {quarters} MB."
    )


if __name__ == "__main__":
    asyncio.run(main())
