"""The entry point for `streamlit run app.py`."""

import streamlit as st

from bioviz.ui import navigation, server

app = st.App(navigation.main, **server.prepared())
