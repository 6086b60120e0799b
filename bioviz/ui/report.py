"""A report: figures and tables from any lesson, as one HTML file or as a zip for Markdown and LaTeX."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

import pandas as pd

from bioviz.ui import printing
from bioviz.ui.markup import escaped, slug
from bioviz.ui.settings import Values
from bioviz.ui.view import View
from bioviz.views.kit.tables import cell_text, cells, csv_file, latex_table, latex_text

MOST_ITEMS = 200
_ROWS, _COLUMNS = 40, 10  # of a table in print; its CSV has all
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2.2cm]{geometry}
\usepackage{graphicx}
\usepackage{hyperref}
\begin{document}
"""


@dataclass(frozen=True)
class Content:
    """What an item shows, without the result that it was drawn from."""

    title: str
    details: str
    alt: str
    svg: bytes = b""
    table: pd.DataFrame | None = None


@dataclass(eq=False)
class Item:
    """Kept as its settings, so that a saved setup stays small and the item can be opened again."""

    stem: str
    values: Values
    pinned: Values | None = None
    sheet: str = ""  # the title of a table; otherwise the figure
    caption: str = ""
    _content: Content | None = field(default=None, repr=False)

    @property
    def view(self) -> View:
        return View(self.stem, self.values, self.pinned)

    def content(self) -> Content:
        if not self._content:
            view = self.view
            details = " ".join([f"{view.title}.", view.settings_line(), *view.credits()])
            if self.sheet:
                table = view.sheet(self.sheet).table(view.frame)
                is_cut = len(table) > _ROWS or table.shape[1] > _COLUMNS
                cut = (
                    f" Only the start of {len(table):,} rows × {table.shape[1]:,} columns is printed."
                    * is_cut
                )
                self._content = Content(self.sheet, details + cut, self.sheet, table=table)
            else:
                svg = view.image("svg", with_caption=False)
                self._content = Content(view.title, details, view.figure.alt_text(), svg)
        return self._content

    def link(self, address: str) -> str:
        return f"{address}/{self.stem}?{self.view.link()[0]}"


def _labels(items: Sequence[Item]) -> list[str]:
    kinds = ["Table" if item.sheet else "Figure" for item in items]
    return [f"{kind} {kinds[: place + 1].count(kind)}" for place, kind in enumerate(kinds)]


def _corner(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:_ROWS, :_COLUMNS]


def as_html(title: str, items: Sequence[Item], address: str) -> str:
    parts = [f"<h1>{escape(title)}</h1>"]
    for label, item in zip(_labels(items), items, strict=True):
        shown = item.content()
        link = f'<a href="{escape(item.link(address))}">Open in bioviz</a>'
        caption = f"<b>{label}.</b> {escape(item.caption)}<small>{escape(shown.details)} {link}</small>"
        if shown.table is None:
            parts.append(
                f"<figure>{printing.picture(shown.svg, shown.alt)}<figcaption>{caption}</figcaption></figure>"
            )
        else:
            table = printing.table(_corner(shown.table), item.values["decimals"])
            parts.append(f"<figure><figcaption>{caption}</figcaption>{table}</figure>")
    return printing.document(title, "\n".join(parts))


def as_zip(title: str, items: Sequence[Item], address: str) -> bytes:
    files: dict[str, str | bytes] = {}
    markdown, latex = [f"# {escaped(title)}"], [_PREAMBLE + rf"\section*{{{latex_text(title)}}}"]
    for label, item in zip(_labels(items), items, strict=True):
        shown, name, decimals = item.content(), slug(f"{label} {item.stem}"), item.values["decimals"]
        if shown.table is None:
            files |= {f"{name}.{kind}": item.view.image(kind, with_caption=False) for kind in ("pdf", "png")}
            files[f"{name}.svg"] = shown.svg
            markdown.append(f"![{escaped(shown.alt)}]({name}.png)")
            body = rf"\includegraphics[width=\linewidth,height=0.45\textheight,keepaspectratio]{{{name}.pdf}}"
        else:
            files |= {
                f"{name}.csv": csv_file(shown.table),
                f"{name}.tex": latex_table(_corner(shown.table), decimals),
            }
            markdown.append(_markdown_table(_corner(shown.table), decimals))
            body = rf"{{\small\input{{{name}.tex}}}}"
        link = item.link(address)
        markdown.append(
            f"**{label}.** {escaped(item.caption)} {escaped(shown.details)} [Open in bioviz]({link})"
        )
        kind, href = label.split()[0].lower(), re.sub(r"([%#&_])", r"\\\1", link)
        latex.append(
            f"\\begin{{{kind}}}[!htbp]\n\\centering\n{body}\n\\caption{{{latex_text(item.caption)}}}\n"
            f"{{\\footnotesize {latex_text(shown.details)} \\href{{{href}}}{{Open in bioviz}}\\par}}\n\\end{{{kind}}}"
        )
    files |= {
        "report.md": "\n\n".join(markdown) + "\n",
        "report.tex": "\n\n".join([*latex, "\\end{document}\n"]),
    }
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
        for name, content in files.items():
            folder.writestr(name, content)
    return archive.getvalue()


def _markdown_table(table: pd.DataFrame, decimals: int) -> str:
    head, *body = [[escaped(cell_text(cell, decimals)) for cell in row] for row in cells(table)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
