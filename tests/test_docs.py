"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import bioviz as bv
from bioviz.ui.catalog import CATALOG

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = {}
    exec("\n".join(examples(page)), notebook)
    assert notebook["bv"] is bv


def test_links_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+\.\w+)", page.read_text("utf-8"))
    ]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_lesson_and_public_name_is_in_the_manual():
    assert {page.stem for page in (ROOT / "docs/lessons").glob("*.md")} == set(CATALOG)
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in bv.__all__ if f"`{name}" not in manual or not getattr(bv, name)] == []
