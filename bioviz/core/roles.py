"""What a column of a table can be for."""

import pandas as pd

NAME, LABEL, NUMBER, CATEGORY, IGNORED = ROLES = "name", "label", "number", "category", "ignored"


def given_roles(table: pd.DataFrame) -> dict[str, str]:
    """The roles that the user or the file's format set, the latest last."""
    return {name: role for name, role in table.attrs.get("roles", {}).items() if name in table.columns}
