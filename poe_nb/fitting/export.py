"""Scores in the forms that other programs take."""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pandas as pd

from poe_nb.study.files import replacing
from poe_nb.study.genes import gene_labels
from poe_nb.study.matrix import clear_of, told_apart

if TYPE_CHECKING:
    from poe_nb.fitting.scores import Scores

MATRICES = ("poe", "p_under", "p_over", "denoised")
TABLES = (*MATRICES, "expression", "genes", "samples", "tidy")
_FORMATS = (".csv", ".tsv", ".xlsx", ".gct", ".h5ad")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_HARMLESS = re.compile(r"[-+]\d*\.?\d*")


def tidy(
    scores: "Scores", genes: Iterable[Hashable] | str | None, annotations: bool
) -> pd.DataFrame:
    rows = np.arange(len(scores.genes))
    if genes is not None:
        names = [genes] if isinstance(genes, str) else genes
        rows = scores.genes.index.get_indexer(pd.Index([scores.gene_id(name) for name in names]))
    gene, sample = np.divmod(np.arange(len(rows) * len(scores.samples)), len(scores.samples))
    columns = {
        "gene": scores.genes.index[rows[gene]],
        "symbol": scores.genes["symbol"].to_numpy()[rows[gene]],
        "sample": scores.samples.index[sample],
        **{n: getattr(scores, n).to_numpy()[rows].ravel() for n in ("expression", *MATRICES)},
    }
    table = pd.DataFrame(columns)
    if annotations:
        return table.join(clear_of(table, scores.samples).iloc[sample].reset_index(drop=True))
    return table


def to_anndata(scores: "Scores", **layers: pd.DataFrame) -> Any:
    """Samples × genes, with the log values as X. It shares its arrays with `scores`."""
    import anndata

    layers |= {name: getattr(scores, name) for name in MATRICES}
    return anndata.AnnData(
        scores.expression.to_numpy().T,
        obs=_for_scanpy(scores.samples),
        var=_for_scanpy(scores.genes),
        layers={name: layer.to_numpy().T for name, layer in layers.items()},
    )


def write_h5ad(adata: Any, path: str | PathLike[str]) -> None:
    import anndata
    import h5py

    try:
        with replacing(path) as draft, h5py.File(draft, "w") as file:
            anndata.io.write_elem(file, "/", adata)
    except SystemError as error:
        # From Python 3.12 on, this is how h5py reports a write that fails.
        raise OSError(f"Could not write {path}. Is the disk full?") from error


def _for_scanpy(table: pd.DataFrame) -> pd.DataFrame:
    """The table with text labels, and with categories in place of columns that HDF5 lacks."""

    def text(labels: Any) -> Any:
        return pd.Index([str(label) for label in labels], dtype=object)

    columns = {}
    names = told_apart(text(table.columns).str.replace(r"^(\.?|_index)$|/", r"_\1", regex=True))
    for name, (_, column) in zip(names, table.items(), strict=True):
        if column.dtype.kind in "biuf" and isinstance(column.dtype, np.dtype):
            columns[name] = column.to_numpy()
        elif column.dtype.kind in "iuf":
            columns[name] = column.to_numpy(float, na_value=np.nan)
        else:
            codes, levels = pd.factorize(text(column).where(column.notna().to_numpy()), sort=True)
            columns[name] = pd.Categorical.from_codes(codes, text(levels))  # type: ignore[assignment]
    return pd.DataFrame(columns, text(table.index))


def checked_format(path: str | PathLike[str], table: str | None) -> str:
    """The path's extension, if `table` can be written in that format."""
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise ValueError(f"Cannot write {Path(path).name}: end its name in {', '.join(_FORMATS)}.")
    if suffix == ".h5ad" and table is not None:
        raise ValueError("An .h5ad file holds every table. Leave `table` out.")
    allowed = (*MATRICES, "expression") if suffix == ".gct" else TABLES
    if table is not None and table not in allowed:
        raise ValueError(
            f"For {suffix}, `table` must be one of {', '.join(allowed)}, not {table!r}."
        )
    return suffix


def export(scores: "Scores", path: str | PathLike[str], table: str | None) -> None:
    suffix = checked_format(path, table)
    if suffix == ".h5ad":
        write_h5ad(to_anndata(scores), path)
        return
    with replacing(path) as file:
        if suffix == ".xlsx":
            names = [table] if table else [*MATRICES, "genes", "samples"]
            _write_excel({name: _labelled(scores, name) for name in names}, file)
        elif suffix == ".gct":
            _write_gct(getattr(scores, table or "poe"), gene_labels(scores.genes), file)
        else:
            _write_text(_labelled(scores, table or "poe"), file, "," if suffix == ".csv" else "\t")


def _labelled(scores: "Scores", name: str) -> pd.DataFrame:
    """A table with its labels as its first columns."""
    if name == "tidy":
        return tidy(scores, None, annotations=False).astype({"gene": str, "sample": str})
    table: pd.DataFrame = getattr(scores, name)
    labels = pd.DataFrame({"sample" if name == "samples" else "gene": table.index.astype(str)})
    if name not in ("genes", "samples"):
        symbols = scores.genes["symbol"].to_numpy()
        if (symbols != labels["gene"].to_numpy()).any():
            labels["symbol"] = symbols
    return pd.concat([labels, table.reset_index(drop=True)], axis=1)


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


def _defused(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, even in quotes."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if risky else cell


def _write_text(table: pd.DataFrame, file: BinaryIO, separator: str) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    csv.writer(text, delimiter=separator).writerows(map(_defused, row) for row in _rows(table))
    text.detach()


def _write_excel(sheets: dict[str, pd.DataFrame], file: BinaryIO) -> None:
    import xlsxwriter

    for name, table in sheets.items():
        if len(table) >= _EXCEL_ROWS or table.shape[1] > _EXCEL_COLUMNS:
            raise ValueError(
                f"The {name} table is {len(table):,} × {table.shape[1]:,}, and a sheet holds "
                f"{_EXCEL_ROWS - 1:,} × {_EXCEL_COLUMNS:,}. Write .csv or .h5ad instead."
            )
    with xlsxwriter.Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            for i, row in enumerate(_rows(table)):
                for j, cell in enumerate(row):
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(i, j, cell)


def _write_gct(values: pd.DataFrame, symbols: "pd.Series[str]", file: BinaryIO) -> None:
    labels = pd.DataFrame({"Name": values.index.astype(str), "Description": symbols.to_numpy()})
    file.write(f"#1.2\n{len(values)}\t{values.shape[1]}\n".encode())
    for row in _rows(pd.concat([labels, values.reset_index(drop=True)], axis=1)):
        # GCT has no quoting.
        cells = (
            re.sub(r"[\t\r\n]", " ", c) if isinstance(c, str) else "" if c is None else str(c)
            for c in row
        )
        file.write(("\t".join(cells) + "\n").encode())
