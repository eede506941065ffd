"""Finding the table in a text: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from poe_nb.readers.numbers import Cells
from poe_nb.readers.options import Options

_GLANCE = 60
_LABEL_COLUMNS = 16
"""Ids and codes come first in a row, so this many columns always keep their spelling."""
_BLANKS = ["", "NA", "NaN", "nan", "null", "N/A", "#N/A"]
_PLAIN_NUMBERS = re.compile(r"(-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)? )+")
_PLAIN_FRACTION = re.compile(r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))")
_NUMERIC = re.compile(r"\s*[-+−]?[\d.,]*\d([eE][-+]?\d+)?\s*")
_FILLED_LINE = re.compile(r'^[\t ,;"]*[^\s,;"].*', re.MULTILINE)


@dataclass
class Table:
    """Named columns of cells. Names may be blank or repeated."""

    names: list[str]
    columns: list[Cells]
    skipped: list[str] = field(default_factory=list)

    def texts(self, column: int) -> list[str]:
        cells = self.columns[column].cast(pa.string()).fill_null("")
        texts: list[str] = pc.utf8_trim_whitespace(cells).to_pylist()
        return texts

    def row(self, row: int) -> list[str]:
        return [str(cells[row].as_py()).strip() for cells in self.columns]

    def below(self, rows: int) -> "Table":
        return Table(self.names, [cells[rows:] for cells in self.columns], self.skipped)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def fields(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def filled_lines(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    return _FILLED_LINE.finditer(text, start)


def find_table(text: str, options: Options, *, of_numbers: bool = False) -> Table:
    """The table below any titles and comments."""
    start = 0
    for _ in range(min((options.header or 1) - 1, len(text))):
        start = text.find("\n", start) + 1 or len(text)
    comment = None
    lines: list[re.Match[str]] = []
    for line in filled_lines(text, start):
        if not line[0].lstrip('"').startswith("#") or (options.header and not lines):
            lines.append(line)
        elif not lines:
            comment = line
        if len(lines) == _GLANCE:
            break
    if not lines:
        raise ValueError("It holds no table.")
    separator = _separator([line[0] for line in lines[len(lines) // 2 :]])
    rows = [fields(line[0], separator) for line in lines]
    width = _usual_width(rows[len(rows) // 2 :])
    at = 0 if options.header else _header_row(rows, width)
    header = lines[at]
    if comment and not at and looks_like_values(rows[0][1:]):
        names = fields(comment[0], separator)
        if len(names) == width and not looks_like_values(names[1:]):
            header = comment
    names = fields(header[0], separator)
    if header is comment:
        names[0] = names[0].lstrip("# ")
    if len(names) == width - 1 and any(row[-1] for row in rows[at + 1 :] if len(row) == width):
        # R leaves out the name of the row labels.
        names.insert(0, "")
    while len(names) > width and not names[-1]:
        names.pop()
    names += [""] * (len(names) == width - 1)
    glance = [row for row in rows[at + 1 :] if len(row) == width]
    types = _numeric_types(glance, options) if of_numbers else {}
    table = table_below(text, header.end(), names, separator, options, types)
    table.skipped[:0] = [line[0].strip("\t ,;") for line in lines[:at]]
    return table


def looks_like_values(cells: Sequence[str]) -> bool:
    numbers = sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells)
    return numbers > sum(map(bool, cells)) / 2


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (width > 1, counts[width], width))


def _separator(lines: Sequence[str]) -> str:
    """That which gives rows of one width, and the most numbers."""
    scores = {}
    for separator in "\t;,|":
        with_it = [line for line in lines if separator in line]
        if 2 * len(with_it) >= len(lines):
            rows = [fields(line, separator) for line in with_it]
            width = _usual_width(rows)
            even = [row for row in rows if len(row) == width > 1]
            numbers = sum(bool(_NUMERIC.fullmatch(cell)) for row in even for cell in row[:50])
            if even:
                scores[separator] = numbers, len(even)
    return max(scores, key=scores.__getitem__, default=" ")


def _header_row(rows: Sequence[Sequence[str]], width: int) -> int:
    """The first row that names most columns. A title fills a cell or two, even if it is padded."""
    body = [row for row in rows[len(rows) // 2 :] if len(row) == width]
    used = sum(map(any, zip(*body, strict=True)))
    for at, row in enumerate(rows):
        below = rows[at + 1] if at + 1 < len(rows) else []
        # Names of groups of columns leave gaps that the real names, just below, fill.
        if (
            not all(row[1:])
            and below[1:]
            and all(below[1:])
            and not looks_like_values(below[1:])
            and (not row[0] or not any(map(_NUMERIC.fullmatch, below)))
        ):
            continue
        unnamed_labels = not row[0] or (len(row) == width - 1 and width > 2)
        if len(row) >= width - 1 and sum(map(bool, row)) + unnamed_labels > used / 2:
            return at
    return 0


def _numeric_types(rows: Sequence[Sequence[str]], options: Options) -> dict[int, Any]:
    """Columns whose first rows are plain numbers. Arrow reads those without making text of them."""
    if options.decimal == "," or options.missing:
        return {}
    types = {}
    for i, cells in enumerate(zip(*rows, strict=False)):
        text = " ".join(cell for cell in cells if cell not in _BLANKS) + " "
        if i >= _LABEL_COLUMNS and _PLAIN_NUMBERS.fullmatch(text):
            types[i] = pa.float64() if "." in text else pa.int64()
    # Until some cell shows that the point marks decimals, the spelling is needed.
    proven = any(_PLAIN_FRACTION.fullmatch(row[i]) for row in rows for i in types)
    return types if proven or pa.float64() not in types.values() else {}


def _cells(
    data: memoryview, separator: str, width: int, types: dict[int, Any]
) -> tuple[Any, list[str]]:
    """An Arrow table, and the remarks that stood between its rows."""
    skipped: list[str] = []
    uneven: list[Any] = []

    def odd_row(row: Any) -> str:
        remark = row.actual_columns == 1 or row.text.startswith("#")
        if (remark and "\n" not in row.text) or not row.text.strip("\t ,;"):
            skipped.extend(filter(None, [row.text.strip("\t ,;")]))
            return "skip"
        uneven.append(row)
        return "error"

    if types:
        # A remark or an odd cell further down has to be seen as it is spelled, and in order.
        with suppress(pa.ArrowInvalid):
            return _arrow(data, separator, width, types), []
    try:
        return _arrow(data, separator, width, {}, odd_row), skipped
    except pa.ArrowInvalid as error:
        if not uneven:
            raise
        raise ValueError(
            f"The row that starts {uneven[0].text[:30]!r} has {uneven[0].actual_columns} cells, "
            f"but the header has {width}. Mend the row, or give the header's line with `header`."
        ) from error


def _arrow(
    data: memoryview, separator: str, width: int, types: dict[int, Any], odd_row: Any = None
) -> Any:
    columns = {str(i): types.get(i, pa.string()) for i in range(width)}
    return pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(
            column_names=list(columns), block_size=1 << 23, use_threads=odd_row is None
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, invalid_row_handler=odd_row
        ),
        pyarrow.csv.ConvertOptions(column_types=columns, null_values=_BLANKS),
    )


def table_below(
    text: str,
    start: int,
    names: list[str],
    separator: str,
    options: Options,
    types: dict[int, Any] | None = None,
) -> Table:
    """The rows from `start` on, without the empty rows and columns."""
    lines = text.count("\n", start) - text.endswith("\n")
    options.check_size(cells=lines * len(names))
    if separator == " ":
        # Columns may be lined up with several spaces.
        text, start = re.sub(r'("[^"\n]*")|(?<![^\n]) +| +(?![^ \n])', r"\1", text[start:]), 0
    if f'{separator} "' in text[start : start + 100_000]:
        text, start = text[start:].replace(f'{separator} "', f'{separator}"'), 0
    body = memoryview(text.encode())[len(text[:start].encode()) :] or memoryview(b"\n")
    cells, skipped = _cells(body, separator, len(names), types or {})
    if len(cells) < lines and '"' in text:
        _check_quotes([c for c in cells.columns if c.type == pa.string()], separator, len(names))
    kept = [i for i, name in enumerate(names) if name or _filled(cells[i]).any()]
    if not kept:
        raise ValueError("It holds no table.")
    filled = np.zeros(len(cells), bool)
    for i in kept:
        filled |= _filled(cells[i])
        if filled.all():
            break
    else:
        cells = cells.filter(filled)
    return Table([names[i] for i in kept], [cells[i] for i in kept], skipped)


def _check_quotes(columns: list[Cells], separator: str, width: int) -> None:
    """A stray quote takes the rows up to the next one into a single cell."""
    for cells in columns:
        for cell in cells.filter(pc.match_substring(cells, "\n")).to_pylist():
            if separator != " " and cell.count(separator) >= max(width - 1, 2):
                raise ValueError(f"The quote before {cell[:30]!r} is not closed. Remove it.")


def _filled(cells: Cells) -> Any:
    if cells.type != pa.string():
        return np.asarray(cells.is_valid())
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
