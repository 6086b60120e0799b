"""MEGA's files: #mega, commands from ! to ;, and each taxon's name after a #."""

import re

from bioviz.core.errors import InputError
from bioviz.core.pacing import tracked
from bioviz.inputs.nexus import options, own_signs, without_comments

COMMAND = re.compile(r"!\s*(\w*)((?:[^;\n]++|\n(?![ \t]*#))*+);?")
TAXON = re.compile(r"#[ \t]*([^\s#]+)([^#]*)")
GROUP = re.compile(r"_?\{.*\}$")  # as in Human_{Mammal}


def parts(text: str) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The options of !Format, and each name with the text that follows it."""
    text = without_comments(text)[len("#mega") :]
    form = options(" ".join(rest for command, rest in COMMAND.findall(text) if command.lower() == "format"))
    body = re.sub(r'(?im)^\s*title\b.*|"[^"]*"', "", COMMAND.sub("", text))  # MEGA 1's title and comments
    return form, [(GROUP.sub("", name), rest) for name, rest in TAXON.findall(body)]


def holds_distances(form: dict[str, str], taxa: list[tuple[str, str]]) -> bool:
    if "datatype" in form:
        return form["datatype"].lower().startswith("dist")
    return bool(taxa) and not any(rest.strip() for _, rest in taxa[:-1]) and len(taxa) > 1


def sequences(text: str, notes: list[str]) -> list[tuple[str, str]]:
    form, taxa = parts(text)
    if holds_distances(form, taxa):
        raise InputError("This MEGA file holds distances, not sequences. Give it as a distance matrix.")
    signs = own_signs(form, {"indel": "-", "missing": "?", "identical": ".", "matchchar": "."})
    table = {ord(sign): ours for sign, ours in signs.items() if len(sign) == 1 and sign not in "NX"}
    rows: dict[str, list[str]] = {}
    for name, letters in tracked(taxa, "Joining the blocks", 500):
        rows.setdefault(name, []).append("".join(letters.upper().split()).translate(table))
    stated = form.get("nseqs") or form.get("ntaxa") or str(len(rows))
    if stated != str(len(rows)):
        raise InputError(f"This MEGA file promises {stated} sequences, and names {len(rows):,}.")
    return [(name, "".join(pieces)) for name, pieces in rows.items()]
