"""The app's pages and its menu. This is all that a visit to the home page imports."""

from functools import partial
from importlib import resources

import streamlit as st

from bioviz.ui.catalog import CATALOG, import_ahead, late_import

_STYLE = f"<style>{resources.files('bioviz.ui').joinpath('web/page.css').read_text('utf-8')}</style>"


def pages() -> dict[str, st.Page]:
    lessons = {
        stem: st.Page(partial(_lesson, stem), title=e.title, url_path=stem) for stem, e in CATALOG.items()
    }
    report = st.Page(_report, title="Report", url_path="report")
    return {"home": st.Page(_home, title="bioviz", default=True), **lessons, "report": report}


def main() -> None:
    every = pages()
    menu = {"": [every["home"], every["report"]]}
    for stem, entry in CATALOG.items():
        menu.setdefault(entry.section, []).append(every[stem])
    page = st.navigation(menu, position="top")
    title = page.title if page is every["home"] else f"{page.title} · bioviz"
    st.set_page_config(title, layout="wide")
    st.html(_STYLE)
    # The address is read once. After that the page writes it, and Back must not undo what was entered since.
    st.session_state.setdefault("links", {page.url_path: st.query_params.to_dict()})
    page.run()


def _home() -> None:
    heading = st.container(gap="small")
    heading.title("The algorithms of computational biology, at work", anchor=False)
    heading.markdown(
        "Play each one step by step, on a blackboard example or on real data. Click any number to see why."
    )
    every = pages()
    with st.container(horizontal=True, key="gallery"):
        for stem, entry in CATALOG.items():
            with st.container(border=True, width=295, height="stretch", gap="xsmall"):
                st.html(f'<img src="bioviz/gallery/{stem}.png" alt="{entry.title}: its opening figure">')
                st.page_link(every[stem], label=f"**{entry.title}**")
                st.caption(entry.blurb)
    import_ahead()


def _report() -> None:
    late_import("bioviz.ui.report_page").show()


def _lesson(stem: str) -> None:
    late_import("bioviz.ui.page").show(stem, st.session_state["links"].get(stem, {}))
