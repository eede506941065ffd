"""The public `read`."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from poe_nb.readers import binary, formats
from poe_nb.readers.annotations import dates_among, joined, overlap, with_symbols
from poe_nb.readers.matrix import Matrix, split
from poe_nb.readers.options import LIMIT_MB, Axis, Decimal, Options
from poe_nb.readers.source import text_of
from poe_nb.readers.table import Table, find_table
from poe_nb.study import Study
from poe_nb.study.summary import some

Source: TypeAlias = str | PathLike[str] | pd.DataFrame

_LAYOUT, _ADVICE = "the file's {} are the samples", "; if not, "
_DAMAGE = (EOFError, OSError, csv.Error, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


def read(
    path: str | PathLike[str],
    samples: Source | Sequence[Source] | None = None,
    genes: Source | Sequence[Source] | None = None,
    *,
    samples_in: Axis | None = None,
    annotations: str | Sequence[str] | None = None,
    header: int | None = None,
    decimal: Decimal | None = None,
    missing: str | Sequence[str] = (),
    sheet: str | None = None,
    encoding: str = "utf-8",
    limit_mb: float = LIMIT_MB,
) -> Study:
    """Read an expression matrix. Print the result to see how the file was understood.

    Args:
        path: Delimited text (compressed too), a workbook, Parquet, .h5ad, a GEO series matrix,
            GCT, .res, PCL or CDT.
        samples, genes: Annotations, matched by id: a file, a DataFrame, or a list of them.
            `samples` may also be a .cls file.
        samples_in: "rows" or "columns". By default, columns, unless the format or the
            annotations show otherwise.
        annotations: Columns of the matrix's file that are not expression, beyond the usual ones.
        header: The line that holds the matrix's column names, counted from 1.
        decimal: "." or ",", for files that could mean either.
        missing: Further spellings of a missing value.
        sheet: The matrix's sheet, in a workbook that has several.
        encoding: That of text files without a byte-order mark.
        limit_mb: Refuse a file that is larger unpacked, or whose values are, at 8 bytes each.
    """
    named = None if annotations is None else _listed(annotations)
    absent = [str(word) for word in _listed(missing)]
    options = Options(samples_in, named, header, decimal, absent, sheet, encoding, limit_mb)
    beside = Options(decimal=decimal, encoding=encoding, limit_mb=limit_mb)
    about_samples = [_annotations(source, "samples", beside) for source in _listed(samples)]
    about_genes = [_annotations(source, "genes", beside) for source in _listed(genes)]
    file = _existing(path)
    with _blaming(file.name):
        matrix = _matrix(file, options, about_samples, about_genes)
    # Arrow would keep the room that it parsed in, twice the matrix's, for the life of the process.
    pa.default_memory_pool().release_unused()
    values, gene_table, sample_table = matrix.values, matrix.rows, matrix.columns
    if sample_table is None:
        sample_table = pd.DataFrame(index=values.columns)
    if matrix.samples_in_rows:
        values, gene_table, sample_table = values.T, sample_table, gene_table
    sample_table = _annotated(sample_table, about_samples, beside)
    gene_table = with_symbols(_annotated(gene_table, about_genes, beside))
    with _blaming(file.name):
        study = Study(values, sample_table, gene_table, file.name)
    here, other = ("rows", "columns") if matrix.samples_in_rows else ("columns", "rows")
    facts = {
        "layout": f"{_LAYOUT.format(here)} ({some(values.columns, 3)}) and its {other} "
        f"the genes ({some(values.index, 3)}){_ADVICE}set `samples_in` to '{other}'",
        **matrix.about,
        "dates as genes": dates_among(
            pd.concat(
                [study.genes["symbol"], values.index.astype(str).to_series()]
            ).drop_duplicates()
        ),
    }
    study.about |= {label: text for label, text in facts.items() if text}
    return study


def layout_of(study: Study) -> tuple[Axis, str]:
    """Where a study's file had its samples, and that fact in words, without the advice."""
    fact = study.about["layout"].rpartition(_ADVICE)[0]
    return "rows" if fact.startswith(_LAYOUT.format("rows")) else "columns", fact


def _listed(given: Any) -> list[Any]:
    several = pd.api.types.is_list_like(given) and not isinstance(given, pd.DataFrame | pd.Series)
    return list(given) if several else [] if given is None else [given]


def _existing(path: str | PathLike[str]) -> Path:
    file = Path(path).expanduser().absolute()
    if file.is_dir():
        raise IsADirectoryError(f"{file} is a folder. Name the file in it that holds the table.")
    if not file.exists():
        raise FileNotFoundError(f"There is no file {file}.")
    return file


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error.__cause__
    except PermissionError:
        raise
    except _DAMAGE as error:
        raise ValueError(f"{name}: It is damaged, or not what its name says ({error}).") from error


_Annotations: TypeAlias = tuple[str, Table | pd.DataFrame | str]
"""A name for messages, and a table or the text of a .cls file."""


def _annotations(source: Source, argument: str, options: Options) -> _Annotations:
    if isinstance(source, pd.DataFrame | pd.Series):
        return f"`{argument}`", pd.DataFrame(source)
    file = _existing(source)
    with _blaming(file.name):
        if _is_parquet(file):
            return file.name, binary.parquet(file, options)
        text = text_of(file, options)
        return file.name, text if ".cls" in file.name.lower() else find_table(text, options)


def _is_parquet(file: Path) -> bool:
    return file.suffix.lower() in (".parquet", ".pq")


def _matrix(
    file: Path, options: Options, samples: list[_Annotations], genes: list[_Annotations]
) -> Matrix:
    if file.suffix.lower() == ".h5ad":
        return binary.h5ad(file, options)
    if _is_parquet(file):
        found: Matrix | Table = binary.parquet(file, options)
    else:
        found = formats.from_text(text_of(file, options), options)
    if isinstance(found, Matrix):
        return found
    if options.samples_in is None and (samples or genes):
        # Shares, not counts: among thousands of numeric gene ids, some match a sample by chance.
        down, across = found.texts(0), found.names[1:]
        turned = _share(samples, down) + _share(genes, across)
        if turned > _share(samples, across) + _share(genes, down):
            options = replace(options, samples_in="rows")
    return split(found, options)


def _share(sources: list[_Annotations], ids: list[str]) -> float:
    found = [overlap(source, ids) for _, source in sources if not isinstance(source, str)]
    return max(found, default=0) / max(len(ids), 1)


def _annotated(known: pd.DataFrame, sources: list[_Annotations], options: Options) -> pd.DataFrame:
    ids = known.index.astype(str)
    # Tables that name the ids go first, because a table of patients is joined through them.
    for name, source in sorted(sources, key=lambda source: not _share([source], list(ids))):
        with _blaming(name):
            table = formats.classes(source, ids) if isinstance(source, str) else source
            known = joined(known, table, options)
    return known
