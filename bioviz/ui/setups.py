"""A saved setup: one JSON file with every lesson that was opened, the uploads, and the report."""

import base64
import gzip
import json
from dataclasses import dataclass, field
from typing import Any

from bioviz.core import limits
from bioviz.core.errors import InputError
from bioviz.inputs.source import read_bytes, read_text
from bioviz.ui import codec
from bioviz.ui.catalog import CATALOG, load
from bioviz.ui.report import Item
from bioviz.ui.settings import Values
from bioviz.ui.sources import Upload
from bioviz.ui.view import View

_FORMAT = "bioviz setup"
_MOST_ENTRIES = 5000  # reports that were merged can pass the page's limit


@dataclass
class Setup:
    page: str
    views: list[View]
    title: str
    items: list[Item]
    problems: list[str] = field(default_factory=list)


def write(setup: Setup) -> str:
    files: dict[str, Upload] = {}

    def written(view: View) -> dict[str, Any]:
        pinned = view.pinned and codec.encode(view.lesson, view.pinned, files)
        return {
            "lesson": view.stem,
            "settings": codec.encode(view.lesson, view.values, files),
            "pinned": pinned,
        }

    lessons = [written(view) for view in setup.views]
    items = [written(item.view) | {"table": item.sheet, "caption": item.caption} for item in setup.items]
    stored = {name: {"name": file.name, "gzip_base64": _packed(file.content)} for name, file in files.items()}
    head = {"format": _FORMAT, "version": codec.VERSION, "page": setup.page}
    body = {"lessons": lessons, "report": {"title": setup.title, "items": items}, "files": stored}
    return json.dumps(head | body, indent=1, ensure_ascii=False)


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, compresslevel=1, mtime=0)).decode()


def read(content: bytes) -> Setup:
    text = read_text(content)
    try:
        saved = json.loads(text)
        is_ours = saved["format"] == _FORMAT
    except (ValueError, LookupError, TypeError, RecursionError):
        is_ours = False
    if not is_ours:
        raise InputError("This is not a whole bioviz setup. Open a JSON file that Share > Save setup made.")
    if saved.get("version") != codec.VERSION:
        raise InputError(
            f"This bioviz reads setups of version {codec.VERSION}, and this file is not. Update bioviz."
        )
    try:
        return _setup(saved)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"This setup is damaged, so nothing was changed ({str(error)[:80]!a}).") from None


def _setup(saved: dict[str, Any]) -> Setup:
    files: dict[str, Upload] = {}
    for name, file in saved["files"].items():
        files[name] = Upload(
            _text(file["name"]), read_bytes(base64.b64decode(file["gzip_base64"], validate=True))
        )
        limits.SETUP_BYTES.check(sum(len(file.content) for file in files.values()))
    problems: list[str] = []

    def values(stem: str, fields: dict[str, Any]) -> Values:
        decoded, faults = codec.decode(load(stem), {_text(k): _text(v) for k, v in fields.items()}, files)
        problems.extend(f"{CATALOG[stem].title}: {fault}" for fault in faults)
        return decoded

    def view(entry: dict[str, Any]) -> View:
        if (stem := entry["lesson"]) not in CATALOG:
            raise ValueError(f"there is no lesson {stem}")
        return View(
            stem, values(stem, entry["settings"]), values(stem, entry["pinned"]) if entry["pinned"] else None
        )

    def item(entry: dict[str, Any]) -> Item:
        shown = view(entry)
        return Item(shown.stem, shown.values, shown.pinned, _text(entry["table"]), _text(entry["caption"]))

    report = saved["report"]
    if len(report["items"]) > _MOST_ENTRIES or len(saved["lessons"]) > _MOST_ENTRIES:
        raise ValueError(f"it has more than {_MOST_ENTRIES} entries")
    views, items = [*map(view, saved["lessons"])], [*map(item, report["items"])]
    return Setup(_text(saved["page"]), views, _text(report["title"]), items, problems)


def _text(value: Any) -> str:
    """Fails on what is not text, and on the half characters that JSON can hold."""
    return value.encode().decode()
