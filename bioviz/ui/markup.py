"""Users' text, made safe for the places where Streamlit reads Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_JOINER = "\u2060"  # invisible


def literal(text: object) -> str:
    """Backslashes stop Markdown. Streamlit's emoji, arrows and bare links come later, and need the joiner."""
    broken = re.sub(r"(:(?=\S)|@|(?<=www)\.|<(?=[-=])|[-~>](?=[->=]))", rf"\1{_JOINER}", str(text))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)
