"""Text formats that carry more than a header and rows."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice

import pandas as pd

from poe_nb.readers.matrix import Matrix, annotation_table, split
from poe_nb.readers.options import Options
from poe_nb.readers.table import Table, fields, filled_lines, find_table, table_below

_CLUSTER_ROWS = ("AID", "EWEIGHT", "EORDER")


def from_text(text: str, options: Options) -> Matrix | Table:
    """A matrix where the format says what is what, and otherwise a table."""
    lines = list(islice(filled_lines(text), 3))
    first = lines[0][0].replace('"', "").strip() if lines else ""
    if first.startswith(("!Series_", "!Sample_", "!series_matrix")):
        return _geo(text, options)
    if len(lines) == 3 and re.fullmatch(r"#1\.[23][\s,;]*", first):
        return _gct(text, lines[1][0], lines[2], options)
    if len(lines) == 3 and re.match(r"Description\tAccession\t[^\t]+(\t\t|$)", first):
        return _res(text, lines, options)
    table = find_table(text, options, of_numbers=True)
    labels = table.texts(0)[: len(_CLUSTER_ROWS)]
    if "GWEIGHT" in table.names or "EWEIGHT" in labels:
        return _cluster(table, sum(label in _CLUSTER_ROWS for label in labels), options)
    return table


def _check_count(what: str, stated: int, found: int) -> None:
    if stated != found:
        raise ValueError(
            f"It declares {stated:,} {what} but holds {found:,}. It may be cut short; if you "
            "edited it, correct the count at its top."
        )


def _gct(text: str, sizes: str, header: re.Match[str], options: Options) -> Matrix:
    counts = [int(count) for count in re.findall(r"\d+", sizes)]
    if len(counts) not in (2, 4):
        raise ValueError("The second line of a GCT file must count its rows and columns.")
    genes, samples, gene_fields, sample_fields = [*counts, 1, 0][:4]
    table = find_table(text[header.start() :], replace(options, header=1))
    _check_count("genes", genes, len(table) - sample_fields)
    _check_count("samples", samples, len(table.names) - 1 - gene_fields)
    if (
        table.names[1:2] == ["Description"]
        and gene_fields == 1
        and _look_like_symbols(table.texts(1))
    ):
        table.names[1] = "symbol"
    matrix = split(table.below(sample_fields), options, leading=1 + gene_fields)
    rows = [table.row(row) for row in range(sample_fields)]
    ids = pd.Index(table.names[1 + gene_fields :])
    matrix.columns = annotation_table(((r[0], r[1 + gene_fields :]) for r in rows), ids, options)
    return matrix


def _look_like_symbols(texts: list[str]) -> bool:
    """GTEx and many others keep the symbols in a GCT's Description."""
    words = {text for text in texts if re.fullmatch(r"[A-Za-z][\w.@-]+", text)}
    return len(words) > max(len(texts) / 2, 1)


def _res(text: str, lines: list[re.Match[str]], options: Options) -> Matrix:
    names = fields(lines[0][0].rstrip(), "\t")
    count = next((line for line in lines[1:] if line[0].strip().isdigit()), None)
    row = count and next(filled_lines(text, count.end()), None)
    if not (count and row):
        raise ValueError("The third line of a .res file must count the rows that follow it.")
    names += [""] * (len(fields(row[0], "\t")) - len(names))
    table = table_below(text, count.end(), names, "\t", options)
    _check_count("genes", int(count[0]), len(table))
    # The unnamed columns hold present and absent calls.
    order = [1, 0, *(i for i, name in enumerate(table.names) if i > 1 and name)]
    values = Table([table.names[i] for i in order], [table.columns[i] for i in order])
    return split(values, options, leading=2)


def _cluster(table: Table, weights: int, options: Options) -> Matrix:
    """PCL and CDT. A CDT's first column names the nodes of its tree, not the genes."""
    skip = int(table.names[0] == "GID")
    table = Table(table.names[skip:], table.columns[skip:]).below(weights)
    last = [i for i, name in enumerate(table.names) if name in ("GWEIGHT", "GORDER")]
    return split(table, options, leading=max(last) + 1 if last else None)


def _geo(text: str, options: Options) -> Matrix:
    head, begin, rest = text.partition("!series_matrix_table_begin")
    body, end, _ = rest.partition("!series_matrix_table_end")
    if not (begin and end):
        raise ValueError("This GEO series matrix is cut short. Download it again.")
    table = find_table(body.partition("\n")[2].rstrip('"'), options)
    if not len(table):
        raise ValueError(
            "This GEO series matrix lists samples but no values, as is usual for RNA-seq. The "
            "values are in the series' supplementary files: download those from its GEO page."
        )
    matrix = split(table, options, leading=1)
    lines = [fields(line[0], "\t") for line in filled_lines(head)]
    matrix.columns = _geo_samples(lines, table.names[1:], options)
    matrix.about["title"] = " ".join(
        c for row in lines if row[0] == "!Series_title" for c in row[1:2]
    )
    return matrix


def _geo_samples(lines: list[list[str]], ids: list[str], options: Options) -> pd.DataFrame:
    ids = next((row[1 : len(ids) + 1] for row in lines if row[0] == "!Sample_geo_accession"), ids)
    found: dict[str, list[str]] = defaultdict(lambda: [""] * len(ids))
    for key, *cells in lines:
        kind = re.fullmatch(r"!Sample_(title|source_name|characteristics|platform_id)(_ch\d)?", key)
        if not kind:
            continue
        channel = (kind[2] or "").removesuffix("_ch1")
        for sample, cell in enumerate(cells[: len(ids)]):
            name, value = kind[1], cell
            # One line may hold different characteristics for different samples.
            if name == "characteristics" and ":" in cell:
                name, value = (part.strip() for part in cell.split(":", 1))
            if value:
                column = found[name + channel]
                column[sample] = "; ".join(filter(None, [column[sample], value]))
    return annotation_table(found.items(), pd.Index(ids), options)


def classes(text: str, ids: "pd.Index[str]") -> pd.DataFrame:
    """A .cls file. It has no ids: the format ties its labels to the matrix's order."""
    lines = [line[0].strip() for line in filled_lines(text)]
    if len(lines) < 3 or not lines[1].startswith("#"):
        raise ValueError("A .cls file needs a line of counts, '#' with class names, and labels.")
    if lines[0].startswith("#numeric"):
        pairs = zip(lines[1::2], lines[2::2], strict=False)
        columns = [(name.lstrip("# "), values.split()) for name, values in pairs]
    else:
        names, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
        codes = list(dict.fromkeys(labels))
        if not set(codes) <= set(names):
            if set(codes) <= set(numbers := [str(i) for i in range(len(names))]):
                codes = numbers
            _check_count("classes", len(names), len(codes))
            name_of = dict(zip(codes, names, strict=True))
            labels = [name_of[label] for label in labels]
        columns = [("class", labels)]
    for _, labels in columns:
        if len(labels) != len(ids):
            raise ValueError(f"It has {len(labels)} labels, but the matrix has {len(ids)} samples.")
    return annotation_table(columns, ids, Options())
