"""Tables as delimited text, in which no label can pass for a formula."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_HARMLESS = re.compile(r"[-+]\d*\.?\d*")
_CELLS_AT_ONCE = 4_000_000


def spreadsheet_lines(table: pd.DataFrame, separator: str = ",") -> Iterator[str]:
    """CSV or TSV without the index. Text that a spreadsheet would run starts with an apostrophe."""

    def cell(text: str) -> str:
        # A spreadsheet runs text that starts like a formula, even in quotes.
        if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
            text = f"'{text}"
        plain = not any(sign in text for sign in f'{separator}"\r\n')
        return text if plain else '"' + text.replace('"', '""') + '"'

    return lines(table, separator, "\r\n", cell)


def lines(
    table: pd.DataFrame, separator: str, end: str, cell: Callable[[str], str]
) -> Iterator[str]:
    """The header, then the rows a block at a time. `cell` gives each text as it is written."""
    # Arrow turns numbers into text many times faster than Python or pandas.
    import pyarrow as pa
    import pyarrow.compute as pc

    def array(column: "pd.Series[Any]") -> Any:
        if column.dtype.kind in "iuf":
            return pa.array(column, from_pandas=True)
        # As text first, or 1 and True would be one value.
        texts = np.array([str(value) for value in column.tolist()], object)
        codes, distinct = pd.factorize(texts)
        written = pa.array(list(map(cell, distinct)), pa.string())
        return pa.DictionaryArray.from_arrays(codes, written, mask=column.isna().to_numpy())

    yield separator.join(cell(str(name)) for name in table.columns) + end
    columns = [array(column) for _, column in table.items()]
    step = max(_CELLS_AT_ONCE // len(columns), 1)
    for start in range(0, len(table), step):
        block = (column.slice(start, step).cast(pa.string()) for column in columns)
        rows = pc.binary_join_element_wise(*block, separator, null_handling="replace")
        yield end.join(rows.to_pylist()) + end
