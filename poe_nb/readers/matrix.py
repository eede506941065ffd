"""Telling a table's labels, annotations and values apart."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from poe_nb.readers.numbers import Parsed, annotation, parse
from poe_nb.readers.options import Options
from poe_nb.readers.table import Table, looks_like_values
from poe_nb.study.matrix import told_apart
from poe_nb.study.summary import some

_BAND = 32
SYMBOL = re.compile(r"(pr|hugo|hgnc|mgi)?(gene)?symbols?|(external)?genename")
_ABOUT_GENES = re.compile(
    rf"{SYMBOL.pattern}|(pr|ncbi|entrez|ensembl|hgnc)?(gene|probe|probeset|transcript|clone)?ids?"
    r"|entrez(gene)?|locus(link|id)|(gene|transcript|effective|exon)?length(bp)?|width|gccontent"
    r"|chr|chrom|chromosome(name)?|(gene|tx|chrom)?(start|end|stop)(position|bp)?|position|strand"
    r"|gweight|gorder|name|genes?|(gene)?description|accession|unigene|idref|yorf|uniqid|uid"
    r"|basemean|aveexpr|logfc|log2foldchange|pvalue|padj|adjpval|fdr"
)
_ABOUT_SAMPLES = re.compile(
    r"age|sex|gender|stage|grade|batch|class|group|label|time|status|event|dead|(sample|patient)id"
    r"|(os|dfs|pfs|rfs|survival)(time|status|event|days|months|years)"
)


@dataclass
class Matrix:
    """Values as the file lays them out, with the annotations of their rows and columns."""

    values: pd.DataFrame
    rows: pd.DataFrame
    columns: pd.DataFrame | None = None
    about: dict[str, str] = field(default_factory=dict)
    samples_in_rows: bool = False


def plain_name(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())


def annotation_table(
    columns: Iterable[tuple[str, list[str]]], ids: "pd.Index[str]", options: Options
) -> pd.DataFrame:
    """Typed annotations. Symbols are left as they are, because a gene may be called NA."""
    named = list(columns)
    names = told_apart(pd.Index([name for name, _ in named], dtype=object))
    typed = [
        texts if SYMBOL.fullmatch(plain_name(name)) else annotation(texts, options.decimal)
        for name, texts in named
    ]
    return pd.DataFrame(dict(zip(names, typed, strict=True)), ids)


def split(table: Table, options: Options, leading: int | None = None) -> Matrix:
    """The first column holds labels. `leading` columns precede the values, if the format says."""
    if not len(table):
        raise ValueError("It has a header but no rows of values.")
    if leading is None:
        _check_header(table, options)
        table = _without_row_numbers(table)
    named = _named_annotations(table, options, leading)
    places = [i for i in range(1, len(table.names)) if i not in named]
    found = parse([table.columns[i] for i in places], options.decimal, options.missing)
    parsed = dict(zip(places, found, strict=True))
    if leading is None:
        parsed = _without_text(parsed, table, options)
    if not parsed:
        raise ValueError(
            f"It has no column of numbers beside its labels. Its columns are {some(table.names)}. "
            "If those are not the names, give the header's line with `header`."
        )
    ids = pd.Index(table.texts(0), dtype=str, name=table.names[0] or None)
    for i, column in parsed.items():
        _check_column(table, i, column, ids)
    values = _side_by_side([column.values for column in parsed.values()])
    names = pd.Index([table.names[i] for i in parsed], dtype=str)
    others = [i for i in range(1, len(table.names)) if i not in parsed]
    rows = annotation_table(((table.names[i], table.texts(i)) for i in others), ids, options)
    frame = pd.DataFrame(values, ids, names, copy=False)
    keep = ~_notes(ids, values)
    about = {
        "lines left out": some([*table.skipped, *ids[~keep]], 3),
        "not expression": some(rows.columns, 12) if leading is None else "",
    }
    if not keep.all():
        frame, rows = frame[keep], rows[keep]
    return Matrix(frame, rows, None, about, options.samples_in == "rows")


def _side_by_side(columns: list[np.ndarray]) -> np.ndarray:
    values = np.empty((len(columns[0]), len(columns)))
    # A band at a time stays in the cache, which one transpose of the whole does not.
    for start in range(0, len(columns), _BAND):
        values[:, start : start + _BAND] = np.array(columns[start : start + _BAND]).T
    return values


def _notes(ids: "pd.Index[str]", values: np.ndarray) -> np.ndarray:
    """Rows that are no gene or sample: remarks without values, totals and HTSeq's tallies."""
    remarks = np.array(ids.str.contains(r"^#|^$|\s\S+\s|:\s"))
    remarks[remarks] = np.isnan(values[remarks]).all(axis=1)
    tally = r"__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    remarks |= ids.str.fullmatch(tally)
    remarks[-1] |= ids[-1].lower().rstrip(":") in ("total", "totals", "grand total", "sum")
    return remarks


def _check_header(table: Table, options: Options) -> None:
    corner = plain_name(table.names[0])
    usual = not corner or corner == "sample" or _ABOUT_GENES.fullmatch(corner)
    if not (options.header or usual) and looks_like_values(table.names[1:]):
        raise ValueError(
            f"Its first row ({some(table.names, 4)}) looks like values, not names. Add a header, "
            "or if these are the names, give their line with `header`."
        )
    labels = table.texts(0)
    numeric = all(re.fullmatch(r"-?\d+([.,]\d+)?|NA|", label) for label in labels)
    ids_last = plain_name(table.names[-1]) in ("id", "gene", "geneid")
    if numeric and not usual and (ids_last or any(re.search("[-.,]", label) for label in labels)):
        raise ValueError(
            f"Its first column, {table.names[0]!r}, holds values ({some(labels, 3)}). Put the "
            "column of ids first, and name it 'id'."
        )


def _without_row_numbers(table: Table) -> Table:
    """pandas and R number the rows in an unnamed column, before the real labels."""
    counts = ([str(n + first) for n in range(len(table))] for first in (0, 1))
    numbered = not table.names[0] and len(table.names) > 2 and table.texts(0) in counts
    if numbered and (
        _ABOUT_GENES.fullmatch(plain_name(table.names[1]))
        or (parse(table.columns[1:2], ".")[0].is_text and not looks_like_values(table.texts(1)))
    ):
        return Table(table.names[1:], table.columns[1:], table.skipped)
    return table


def _named_annotations(table: Table, options: Options, leading: int | None) -> Collection[int]:
    given = set(options.annotations or ())
    if unknown := given - set(table.names):
        raise ValueError(
            f"`annotations` names {some(sorted(unknown))}, but the columns are "
            f"{some(table.names, 12)}."
        )
    usual = _ABOUT_SAMPLES if options.samples_in == "rows" else _ABOUT_GENES
    return {
        i
        for i, name in enumerate(table.names)
        if name in given or (usual.fullmatch(plain_name(name)) if leading is None else i < leading)
    }


def _without_text(parsed: dict[int, Parsed], table: Table, options: Options) -> dict[int, Parsed]:
    numeric = {i: column for i, column in parsed.items() if not column.is_text}
    first, last = min(numeric, default=0), max(numeric, default=0)
    amid = [i for i in parsed if i not in numeric and first < i < last]
    if amid and options.annotations is None:
        before = [table.names[i] for i in numeric if i < amid[0]]
        example = table.texts(amid[0])[parsed[amid[0]].strange[0]]
        raise ValueError(
            f"Column {table.names[amid[0]]!r} holds text ({example!r}) but follows columns of "
            f"numbers ({some(before)}). List the columns that are not expression in `annotations`, "
            "or if that text marks a missing value, add it to `missing`."
        )
    return numeric


def _check_column(table: Table, i: int, column: Parsed, ids: "pd.Index[str]") -> None:
    if column.strange.size:
        row = column.strange[0]
        raise ValueError(
            f"Row {ids[row]!r} has {table.texts(i)[row]!r} in column {table.names[i]!r}, which is "
            "not a number. If it marks a missing value, add it to `missing`. Otherwise see "
            "`decimal`, `annotations` and `header`."
        )
    if not table.names[i]:
        raise ValueError(
            f"Column {i + 1} has values but no name. Name it, or give the header's line "
            "with `header`."
        )
