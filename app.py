"""The entry point for `streamlit run app.py`."""

import streamlit as st

from bioviz.ui.navigation import main
from bioviz.ui.server import routes

app = st.App(main, routes=routes())
