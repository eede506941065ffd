"""Users' labels as text in spreadsheets and in generated code."""

import keyword
import sys
from typing import Any

import numpy as np
import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def spreadsheet_text(table: pd.DataFrame) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    table = table.rename(index=_inert, columns=_inert)
    table.index.names = [_inert(name) for name in table.index.names]
    for position, kind in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            table.isetitem(position, table.iloc[:, position].map(_inert).to_numpy())
    return table.to_csv(lineterminator="\r\n")


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def literal(label: object) -> str:
    """A label, or a list of them, as Python source."""
    if isinstance(label, list):
        return f"[{', '.join(map(literal, label))}]"
    if isinstance(label, np.generic):
        label = label.item()
    return repr(label if isinstance(label, str | int | float | tuple) else str(label))


def variable_name(value: object, default: str) -> str:
    """What the notebook calls this object, so that generated code runs as it is pasted."""
    for name, candidate in list(vars(sys.modules["__main__"]).items()):
        usable = name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
        if candidate is value and usable:
            return name
    return default
