"""What a file's format says about a table's columns. It travels with the DataFrame, in `.attrs`."""

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Declared:
    label: str | None = None  # the class column
    categories: list[str] = field(default_factory=list)  # text, even where it is written in digits
    descriptions: list[str] = field(default_factory=list)  # text about the rows, which is not data
    about_columns: dict[str, dict[str, str]] = field(default_factory=dict)  # as in tissue -> sample -> liver

    def attach(self, table: "pd.DataFrame") -> None:
        # As one string, since pandas copies `.attrs` deeply in every operation.
        if self != Declared():
            table.attrs["declared"] = json.dumps(vars(self))


def declared(table: "pd.DataFrame") -> Declared:
    return Declared(**json.loads(table.attrs.get("declared", "{}")))
