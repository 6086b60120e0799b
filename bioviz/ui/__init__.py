"""The Streamlit side. It stays empty, so that the home page opens before numpy and pandas are imported."""
