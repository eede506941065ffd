"""Writing tables to files that a spreadsheet opens."""

import io
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from poe_nb.study.delimited import spreadsheet_lines
from poe_nb.study.files import replacing

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384


def write_tables(tables: dict[str, pd.DataFrame], path: str | PathLike[str]) -> None:
    """Without their indexes: as the sheets of an .xlsx file, or just one as .csv or .tsv."""
    suffix = Path(path).suffix.lower()
    if suffix not in (*_SEPARATORS, ".xlsx"):
        raise ValueError(f"Cannot write {Path(path).name}: end its name in .csv, .tsv or .xlsx.")
    with replacing(path) as file:
        if suffix == ".xlsx":
            _write_excel(tables, file)
        else:
            (table,) = tables.values()
            file.writelines(map(str.encode, spreadsheet_lines(table, _SEPARATORS[suffix])))


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    """The header and the rows as numbers, text and None, a block at a time."""
    yield [str(name) for name in table.columns]
    step = max(1_000_000 // table.shape[1], 1)
    for start in range(0, len(table), step):
        block = table.iloc[start : start + step]
        yield from map(list, zip(*(_cells(column) for _, column in block.items()), strict=True))


def _cells(column: "pd.Series[Any]") -> list[Any]:
    if column.dtype == np.float32:
        # By way of text, or 0.1 would be written as 0.10000000149.
        column = pd.Series(column.to_numpy().astype(str).astype(float))
    cells = column.tolist() if column.dtype.kind in "biuf" else [str(cell) for cell in column]
    return [None if gone else cell for cell, gone in zip(cells, column.isna(), strict=True)]


def _write_excel(sheets: dict[str, pd.DataFrame], file: BinaryIO) -> None:
    import xlsxwriter

    for name, table in sheets.items():
        if len(table) >= _EXCEL_ROWS or table.shape[1] > _EXCEL_COLUMNS:
            raise ValueError(
                f"The {name} table is {len(table):,} × {table.shape[1]:,}, and a sheet holds "
                f"{_EXCEL_ROWS - 1:,} × {_EXCEL_COLUMNS:,}. Write .csv or .h5ad instead."
            )
    # xlsxwriter cannot clean up after a file that fails under it, so it zips into memory.
    zipped = io.BytesIO()
    book = xlsxwriter.Workbook(zipped, {"constant_memory": True, "nan_inf_to_errors": True})
    for name, table in sheets.items():
        sheet = book.add_worksheet(name)
        sheet.freeze_panes(1, 1)
        widths = [len(str(heading)) for heading in table.columns]
        widths[0] = max([widths[0], *(len(str(label)) for label in table.iloc[:, 0])])
        for j, width in enumerate(widths):
            sheet.set_column(j, j, min(max(width + 3, 11), 40))
        for i, row in enumerate(_rows(table)):
            for j, cell in enumerate(row):
                (sheet.write_string if isinstance(cell, str) else sheet.write)(i, j, cell)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        # It wraps the OSError of one of its temporary files.
        raise error.args[0] from None
    file.write(zipped.getbuffer())
