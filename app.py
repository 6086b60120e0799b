"""The entry point for `streamlit run app.py`."""

import streamlit as st

from bioviz.ui.navigation import main
from bioviz.ui.server import routes
from bioviz.ui.warm_up import in_background

app = st.App(main, routes=routes(), lifespan=in_background)
