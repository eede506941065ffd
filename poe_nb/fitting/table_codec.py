"""Annotation tables as JSON values, with the labels and dtypes that an .h5ad table would lose."""

from typing import Any

import pandas as pd


def encode_table(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "index": _encode(table.index),
        "columns": _encode(table.columns.to_flat_index()),
        "data": [_encode(pd.Index(column, tupleize_cols=False)) for _, column in table.items()],
    }


def decode_table(encoded: dict[str, Any]) -> pd.DataFrame:
    index = _decode(encoded["index"])
    columns = (pd.Series(values, index, values.dtype) for values in map(_decode, encoded["data"]))
    table = pd.DataFrame(dict(enumerate(columns)), index)
    return table.set_axis(_decode(encoded["columns"]), axis=1)


def _encode(values: "pd.Index[Any]") -> dict[str, Any]:
    encoded: dict[str, Any] = {"name": values.name, "dtype": str(values.dtype)}
    if isinstance(values, pd.RangeIndex):
        return {**encoded, "range": [values.start, values.stop, values.step]}
    if isinstance(values, pd.CategoricalIndex):
        categories = _encode(values.categories)
        return {
            **encoded,
            "categories": categories,
            "ordered": values.ordered,
            "codes": values.codes,
        }
    if isinstance(values, pd.IntervalIndex):
        ends = {"left": _encode(values.left), "right": _encode(values.right)}
        return {**encoded, **ends, "closed": values.closed}
    return {**encoded, "values": [None if v is pd.NA or v is pd.NaT else v for v in values]}


def _decode(encoded: dict[str, Any]) -> "pd.Index[Any]":
    name = encoded["name"]
    if "range" in encoded:
        return pd.RangeIndex(*encoded["range"]).rename(name)
    if "codes" in encoded:
        kind = pd.CategoricalDtype(_decode(encoded["categories"]), encoded["ordered"])
        return pd.Index(pd.Categorical.from_codes(encoded["codes"], dtype=kind), name=name)
    if "closed" in encoded:
        left, right = _decode(encoded["left"]), _decode(encoded["right"])
        return pd.IntervalIndex.from_arrays(left, right, encoded["closed"], name=name)
    values: Any = pd.Series(encoded["values"], dtype=object).astype(encoded["dtype"])
    index: pd.Index[Any] = pd.Index(values, dtype=values.dtype, name=name)
    return index


def plain(value: Any) -> Any:
    """For `json.dumps(default=)`: NumPy's values as Python's, and dates and the like as text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
