"""A text file or a worksheet, as text of a bounded size."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable
from datetime import datetime, time
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

import webencodings

from poe_nb.readers.options import Options
from poe_nb.study.summary import some

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if len(names) != 1:
            raise ValueError(
                f"A .zip must hold one file, and this holds {some(names) or 'none'}. Unpack it."
            )
        return archive.open(names[0])


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def text_of(path: Path, options: Options) -> str:
    """The contents, with a line feed after each line."""
    if path.suffix.lower() in _WORKBOOKS:
        return _worksheet(path, options)
    data = bytearray()
    with _OPENERS.get(path.suffix.lower(), io.FileIO)(path) as opened:
        while piece := opened.read(1 << 22):
            data += piece
            options.check_size(len(data))
    try:
        text: str = webencodings.decode(data, options.encoding, errors="strict")[0]
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"It cannot be read as {options.encoding} text. Save it as UTF-8, or give its "
            "`encoding`, such as 'cp1252' for a file from Excel on Windows."
        ) from error
    if "\0" in text:
        raise ValueError("It is not plain text. Check its extension, or give its `encoding`.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _worksheet(path: Path, options: Options) -> str:
    from python_calamine import CalamineError, CalamineWorkbook

    options.check_size(path.stat().st_size)
    if path.suffix.lower() != ".xls":
        with zipfile.ZipFile(path) as archive:
            options.check_size(sum(member.file_size for member in archive.infolist()))
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            opened = cache(partial(book.get_sheet_by_name, load_merged_cells=False))
            if options.sheet is None:
                # A sheet of notes has a single row or column.
                sheets = map(opened, names)
                names = [s.name for s in sheets if min(s.height, s.width) > 1] or names[:1]
            chosen = options.sheet or (names[0] if len(names) == 1 else None)
            if chosen is None or chosen not in names:
                raise ValueError(
                    f"It has the sheets {some(names, 12)}. Choose the matrix's with `sheet`; "
                    "annotations need a file of their own."
                )
            sheet = opened(chosen)
            options.check_size(cells=sheet.total_height * sheet.total_width)
            rows = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise ValueError(f"It is not a workbook, or is damaged ({error}).") from error
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_shown, r) for r in rows)
    return text.getvalue()


def _shown(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    # A workbook holds the id 7 as 7.0.
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
