"""Streamlit's options. Installed as `bioviz.config`, for the `bioviz` command."""
