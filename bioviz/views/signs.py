"""Negative numbers inside a worked formula."""

from bioviz.views.kit import number


def bracketed(value: float, decimals: int) -> str:
    return f"({number(value, decimals)})" if value < 0 else number(value, decimals)


def difference(a: str, b: str) -> str:
    return f"{a} − {b}".replace("− −", "+ ")
