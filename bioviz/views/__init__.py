"""From results to figures and worked explanations. No Streamlit, so it all works in a notebook."""
