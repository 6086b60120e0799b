"""The yardstick: an empty Streamlit page with one slider."""

import streamlit as st

st.title(str(st.sidebar.slider("Value", 0, 1000, 0)))
