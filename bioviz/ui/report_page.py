"""The report page: reorder, caption and remove items, and download them."""

from functools import partial

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import sharing
from bioviz.ui.markup import literal
from bioviz.ui.navigation import pages
from bioviz.ui.report import Item, as_html, as_zip
from bioviz.ui.state import Report, report, state_of
from bioviz.ui.waiting import waiting

_PREVIEW_ROWS = 8


def show() -> None:
    mine = report()
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title("Report", anchor=False)
        sharing.menu("report")
    with st.container(key="report"), waiting():
        if mine.problems:
            st.warning("\n\n".join(map(literal, mine.problems[:8])))
            mine.problems = []
        if not mine.items:
            st.info("Nothing here yet. On any lesson, open Export and choose Add to report.")
            return
        top = st.container(horizontal=True, vertical_alignment="bottom")
        drawn = [item for item in list(mine.items) if _card(mine, item)]
        mine.title = top.text_input("Title", mine.title, key=f"report-title-{mine.epoch}")
        for label, write, name in (
            ("HTML", as_html, "report.html"),
            ("Zip for Markdown and LaTeX", as_zip, "report.zip"),
        ):
            make = partial(write, mine.title, drawn, sharing.address())
            top.download_button(label, make, name, on_click="ignore", icon=":material/download:")


def _card(mine: Report, item: Item) -> bool:
    """Whether the item could be drawn."""
    place, key = mine.items.index(item), f"item-{id(item)}-{mine.epoch}"
    picture, words = st.container(border=True).columns([3, 2], gap="medium")
    item.caption = words.text_area("Caption", item.caption, key=key)
    try:
        content = item.content()
    except InputError as error:
        is_drawn = False
        picture.error(literal(error))
    else:
        is_drawn = True
        words.caption(literal(content.details))
        if content.table is None:
            picture.image(content.svg.decode(), alt=content.alt)
        else:
            picture.dataframe(content.table.iloc[:_PREVIEW_ROWS, :20], alt=content.alt)
    with words.container(horizontal=True, gap="small"):
        for label, by in (("Up", -1), ("Down", 1)):
            is_at_end = not 0 <= place + by < len(mine.items)
            st.button(label, key=f"{key}-{label}", on_click=mine.move, args=(item, by), disabled=is_at_end)
        st.button("Remove", key=f"{key}-remove", on_click=mine.remove, args=(item,))
        if st.button("Open", key=f"{key}-open"):
            state_of(item.stem).replace(item.values)
            state_of(item.stem).pinned = item.pinned
            st.switch_page(pages()[item.stem])
    return is_drawn
