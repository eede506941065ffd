"""Scores in the forms that other programs take."""

import re
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pandas as pd

from poe_nb.study.delimited import lines
from poe_nb.study.files import replacing
from poe_nb.study.genes import gene_labels
from poe_nb.study.matrix import clear_of, told_apart
from poe_nb.study.spreadsheets import write_tables

if TYPE_CHECKING:
    from poe_nb.fitting.scores import Scores

MATRICES = ("poe", "p_under", "p_over", "denoised")
TABLES = (*MATRICES, "expression", "genes", "samples", "tidy")
_FORMATS = (".csv", ".tsv", ".xlsx", ".gct", ".h5ad")


def tidy(scores: "Scores", annotations: bool) -> pd.DataFrame:
    gene, sample = np.divmod(np.arange(scores.p_over.size), len(scores.samples))
    columns = {
        "gene": scores.genes.index[gene],
        "symbol": scores.genes["symbol"].to_numpy()[gene],
        "sample": scores.samples.index[sample],
        **{name: getattr(scores, name).to_numpy().ravel() for name in ("expression", *MATRICES)},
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
    elif suffix == ".gct":
        with replacing(path) as file:
            _write_gct(getattr(scores, table or "poe"), gene_labels(scores.genes), file)
    else:
        every = [*MATRICES, "genes", "samples"] if suffix == ".xlsx" else ["poe"]
        write_tables(
            {name: _labelled(scores, name) for name in ([table] if table else every)}, path
        )


def _labelled(scores: "Scores", name: str) -> pd.DataFrame:
    """A table with its labels as its first columns."""
    if name == "tidy":
        return tidy(scores, annotations=False).astype({"gene": str, "sample": str})
    table: pd.DataFrame = getattr(scores, name)
    labels = pd.DataFrame({"sample" if name == "samples" else "gene": table.index.astype(str)})
    if name not in ("genes", "samples"):
        symbols = scores.genes["symbol"].to_numpy()
        if (symbols != labels["gene"].to_numpy()).any():
            labels["symbol"] = symbols
    return pd.concat([labels, table.reset_index(drop=True)], axis=1)


def _write_gct(values: pd.DataFrame, symbols: "pd.Series[str]", file: BinaryIO) -> None:
    labels = pd.DataFrame({"Name": values.index.astype(str), "Description": symbols.to_numpy()})
    table = pd.concat([labels, values.reset_index(drop=True)], axis=1)
    file.write(f"#1.2\n{len(values)}\t{values.shape[1]}\n".encode())
    # GCT has no quoting.
    text = lines(table, "\t", "\n", lambda cell: re.sub(r"[\t\r\n]", " ", cell))
    file.writelines(map(str.encode, text))
