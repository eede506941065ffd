"""Numbers and missing values, as people spell them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from poe_nb.readers.options import Decimal

Cells: TypeAlias = Any
"""One column, as an Arrow array."""

_UNKNOWN = (
    *("", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "\\n"),
    *("[not available]", "[not applicable]", "[not evaluated]", "[unknown]"),
)
# Among words these may mean something: treatment "none", receptor "-".
_NO_NUMBER = (
    *_UNKNOWN,
    *("none", "missing", "nd", "n.d.", ".", "-", "--", "---", "–", "—", "?"),
    *("#value!", "#div/0!", "#num!", "#null!", "#ref!", "#name?"),
)
_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_SPACES = " \u00a0\u202f'’"


class Parsed(NamedTuple):
    """A column's numbers, and the rows that hold something else."""

    values: NDArray[np.float64]
    strange: NDArray[np.intp]

    @property
    def is_text(self) -> bool:
        return self.strange.size > 0 and self.strange.size > int(
            np.count_nonzero(~np.isnan(self.values))
        )


def parse(
    columns: Sequence[Cells], decimal: Decimal | None = None, missing: Iterable[str] = ()
) -> list[Parsed]:
    """Read columns that share one decimal mark."""
    absent = pa.array([*_NO_NUMBER, *(word.strip().lower() for word in missing)])
    done = [None if decimal == "," or missing else _plain(cells) for cells in columns]
    tidied = {i: _tidy(cells, absent) for i, cells in enumerate(columns) if done[i] is None}
    if decimal != ",":
        done = [_plain(tidied[i]) if i in tidied else found for i, found in enumerate(done)]
    rest = [cells for i, cells in tidied.items() if done[i] is None]
    mark = decimal or _decimal_mark(rest, columns)
    if mark == ",":
        return [_spelled(_tidy(cells, absent), mark) for cells in columns]
    return [found or _spelled(tidied[i], mark) for i, found in enumerate(done)]


def _plain(cells: Cells) -> Parsed | None:
    with suppress(pa.ArrowInvalid):
        # Arrow fails slowly, a cell at a time, so a glance comes first.
        cells[:16].cast(pa.float64())
        return Parsed(np.asarray(cells.cast(pa.float64())), np.empty(0, np.intp))
    return None


def _tidy(cells: Cells, absent: Cells) -> Cells:
    cells = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), absent), None, cells)


def _grouped(separator: str) -> str:
    return rf"[1-9]\d{{0,2}}([{separator}]\d{{3}})+"


def _decimal_mark(unread: Sequence[Cells], columns: Sequence[Cells]) -> Decimal:
    """A comma only where a cell proves it: 1,234 alone proves nothing."""
    example = next(filter(None, (_first(c, r"^[-+−]?[\d.]*,[\d,.]*\d$") for c in unread)), None)
    if example is None:
        _check_points(columns)
        return "."
    for mark, other in ((".", ","), (",", ".")):
        fraction = rf"^[-+−]?(\d*|{_grouped(other + _SPACES)})[{mark}]\d+([eE][-+]?\d+)?$"
        thousands = rf"^[-+−]?{_grouped(mark)}$"
        # One stray cell must not decide for the table, so most of the marks have to be this one.
        if any(_first(cells, fraction, unless=thousands) for cells in columns) and (
            mark == "," or _count(columns, fraction) >= _count(columns, r"^[-+−]?\d*,\d+$") / 2
        ):
            return "." if mark == "." else ","
    raise ValueError(
        f"The comma in {example!r} may mark decimals or thousands. Set `decimal` to ',' or '.'."
    )


def _check_points(columns: Sequence[Cells]) -> None:
    """Counts with points between thousands (15.000 beside 7) would pass for decimals."""
    dotted = rf"^-?{_grouped('.')}$"
    for rows in (slice(16), slice(None)):
        if any(_first(c[rows], r"^-?\d*\.\d+$|^\d{4,}$", unless=dotted) for c in columns):
            return
    example = next(filter(None, (_first(cells, r"^-?[\d.]+\.\d\d0$") for cells in columns)), None)
    if example and any(_first(cells, r"^-?[1-9]\d{0,2}$") for cells in columns):
        raise ValueError(
            f"The point in {example!r} may mark decimals or thousands. Set `decimal` to '.' or ','."
        )


def _matches(cells: Cells, pattern: str) -> Cells:
    return pc.match_substring_regex(pc.utf8_trim_whitespace(cells.cast(pa.string())), pattern)


def _count(columns: Sequence[Cells], pattern: str) -> int:
    return sum(pc.sum(_matches(cells, pattern)).as_py() or 0 for cells in columns)


def _first(cells: Cells, pattern: str, unless: str = "^$") -> str | None:
    found = cells.filter(_matches(cells, pattern))
    found = found.filter(pc.invert(_matches(found, unless)))
    return str(found[0].as_py()) if len(found) else None


def _spelled(cells: Cells, mark: Decimal) -> Parsed:
    other = "," if mark == "." else "."
    cells = pc.replace_substring(cells, "−", "-")
    grouped = _matches(cells, rf"^[-+]?{_grouped(other + _SPACES)}([{mark}]\d*)?$")
    if pc.any(grouped).as_py():
        joined = pc.replace_substring_regex(cells, f"[{other}{_SPACES}]", "")
        cells = pc.if_else(grouped, joined, cells)
    stray = pc.match_substring(cells, other)
    cells = pc.replace_substring(cells, mark, ".")
    good = pc.and_not(pc.match_substring_regex(cells, _NUMBER), stray)
    values = np.asarray(pc.if_else(good, cells, None).cast(pa.float64()))
    return Parsed(values, np.flatnonzero(~np.asarray(good.fill_null(True))))


def annotation(texts: Iterable[str], decimal: Decimal | None = None) -> Any:
    """Numbers if every cell is one, and otherwise text. A code such as 01005 stays text."""
    words = pd.Series(list(texts), dtype=object).str.strip()
    with suppress(ValueError):
        found = parse([pa.array(words, pa.string())], decimal)[0]
        coded = words.str.match(r"0\d|\d{16,}$").any()
        if not (coded or found.strange.size or np.isnan(found.values).all()):
            whole = words.str.fullmatch(r"[-+]?\d{1,15}").all()
            return found.values.astype(np.int64) if whole else found.values
    return words.mask(words.str.lower().isin(_UNKNOWN)).to_numpy()
