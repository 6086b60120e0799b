"""The Streamlit kit that every lesson is shown through."""
