"""Matching tables of annotations to a matrix, by id."""

from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import pandas as pd

from poe_nb.readers.matrix import SYMBOL, annotation_table, plain_name
from poe_nb.readers.options import Options
from poe_nb.readers.table import Table
from poe_nb.study.matrix import clear_of, told_apart
from poe_nb.study.summary import some

_MONTHS = "jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = (
    rf"(?i)\d\d?[-./ ]+(?:{_MONTHS})t?\.?(?:[-/ ]\d+)?|(?:{_MONTHS})-\d\d"
    r"|\d{4}-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]\d{2,4}"
)


def _keys(ids: Iterable[object]) -> list[str]:
    """Ids as they are compared: macOS and Windows store an accent in different ways."""
    return [normalize("NFC", str(label)) for label in ids]


def _labels(source: Table | pd.DataFrame) -> list[list[str]]:
    """Each column that could hold the ids, the likeliest first."""
    if isinstance(source, Table):
        return [_keys(source.texts(i)) for i in range(len(source.names))]
    # Row numbers that pandas made up would match by position.
    made_up = source.index.name is None and source.index.equals(pd.RangeIndex(len(source)))
    index = [] if made_up else list(source.index)
    return [_keys(index), *(_keys(column) for _, column in source.items())]


def overlap(source: Table | pd.DataFrame, ids: Any) -> int:
    """How many of these ids the best column holds."""
    wanted = set(_keys(ids))
    return max(len(wanted.intersection(labels)) for labels in _labels(source))


def joined(known: pd.DataFrame, source: Table | pd.DataFrame, options: Options) -> pd.DataFrame:
    """`known`, with the source's columns after its own. A repeated id gets one row each time."""
    candidates = _labels(source)
    if isinstance(source, Table):
        rows = pd.RangeIndex(len(source)).astype(str)
        table = annotation_table(zip(source.names, candidates, strict=True), rows, options)
        names: list[Any] = list(table.columns)
    else:
        table, names = source, [None, *source.columns]
    ids = pd.Index(_keys(known.index))
    wanted = set(ids)
    found = [len(wanted.intersection(labels)) for labels in candidates]
    best = max(range(len(found)), key=lambda i: (found[i], "patient" not in plain_name(names[i])))
    if not found[best]:
        # A table of patients reaches the samples through a column that both have.
        shared = [i for i, name in enumerate(names) if name in known and "id" in plain_name(name)]
        best = shared[0] if shared else next((i for i, c in enumerate(candidates) if c), 0)
        ids = pd.Index(known[names[best]].astype(str)) if shared else ids
    have = pd.Index(candidates[best], dtype=object)
    table = table.drop(columns=[names[best]], errors="ignore")
    if not have.equals(ids):
        table = table.iloc[_rows(have, ids)]
    return (
        known.reset_index(drop=True)
        .join(clear_of(known, table).reset_index(drop=True))
        .set_axis(known.index)
    )


def _rows(have: "pd.Index[str]", ids: "pd.Index[str]") -> Any:
    if len(absent := ids.difference(have, sort=False)):
        spare = have.difference(ids, sort=False)
        raise ValueError(
            f"It has no row for {some(absent)}."
            + (f" Its ids that the matrix lacks are {some(spare)}." if len(spare) else "")
            + " Annotations are matched by id: correct the ids, or add rows, which may be blank."
        )
    if len(repeated := have[have.duplicated() & have.isin(ids)]):
        raise ValueError(f"It has several rows for {some(repeated.unique())}. Keep one of each.")
    return told_apart(have).get_indexer(ids)


def with_symbols(genes: pd.DataFrame) -> pd.DataFrame:
    """The genes with a "symbol", if a column's name says that it holds them."""
    names = [name for name in genes if SYMBOL.fullmatch(plain_name(name))]
    names.sort(key=lambda name: "symbol" not in plain_name(name))
    if "symbol" in genes or not names or SYMBOL.fullmatch(plain_name(genes.index.name)):
        return genes
    return genes.rename(columns={names[0]: "symbol"})


def dates_among(symbols: "pd.Series[str]") -> str:
    """A note on the symbols that Excel turned into dates, or "" if there are none."""
    found = symbols.str.fullmatch(_DATE)
    if symbols.str.isdigit().mean() < 0.05:
        # Pasted as values, a date becomes its number of days since 1900.
        found |= symbols.str.fullmatch(r"(3[6-9]|4[0-8])\d{3}")
    dates = symbols[found].unique()
    if not len(dates):
        return ""
    return f"{some(dates, 12)}: probably symbols, such as MARCH1 or SEPT2, that Excel changed"
