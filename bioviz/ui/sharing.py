"""The Share menu: the link to this view, and saving and opening a setup."""

from functools import partial

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import setups
from bioviz.ui.markup import literal
from bioviz.ui.navigation import pages
from bioviz.ui.state import lessons, report, state_of
from bioviz.ui.view import View

_WIDTH = 400


def menu(page: str, view: View | None = None) -> None:
    share = st.popover("Share", key=menu_key(), on_change="rerun", type="tertiary")
    if share.open:
        with share, st.container(width=_WIDTH):
            if view:
                _link(view)
            _setup_files(page)


def menu_key() -> str:
    """A new key closes the menu once a setup has been opened."""
    return f"share-{st.session_state.setdefault('setups_opened', 0)}"


def address() -> str:
    """Where this app is served, without the page."""
    return (st.context.url or "").rpartition("/")[0]


def _link(view: View) -> None:
    query, left_out = view.link()
    st.markdown("**Link to this view**")
    st.code(f"{address()}/{view.stem}?{query}", language=None)
    if left_out:
        st.warning(f"Not in the link: {', '.join(left_out)}. Save a setup to keep everything.")


def _setup_files(page: str) -> None:
    views = [view for state in lessons().values() for view in state.worth_saving()]
    setup = setups.Setup(page, views, report().title, list(report().items))
    tip = "Every lesson that you opened, your uploads and your report, in one file."
    st.download_button("Save setup", partial(setups.write, setup), "bioviz_setup.json", "application/json",
                       help=tip, on_click="ignore", icon=":material/save:")  # fmt: skip
    if file := st.file_uploader("Open a saved setup", key=f"setup-{st.session_state['setups_opened']}"):
        try:
            _open(setups.read(file.getvalue()))
        except InputError as error:
            st.error(literal(error))


def _open(setup: setups.Setup) -> None:
    """What is on the pages can be brought back, and the report keeps the items that it has."""
    for view in setup.views:
        state_of(view.stem).replace(view.values)
        state_of(view.stem).pinned = view.pinned
    if not report().items:
        report().title = setup.title
    had = [(item.view, item.sheet, item.caption) for item in report().items]
    report().items += [item for item in setup.items if (item.view, item.sheet, item.caption) not in had]
    report().epoch += 1
    page = setup.page if setup.page in pages() else "report"
    (state_of(page) if page in lessons() else report()).problems = setup.problems
    st.session_state["setups_opened"] += 1
    st.switch_page(pages()[page])
