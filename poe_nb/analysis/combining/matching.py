"""Which row of each study stands for each gene that the studies share."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from poe_nb.analysis.combining.reproducibility import correlation_products, unit_rows
from poe_nb.analysis.states import Rows
from poe_nb.fitting.scores import Scores
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import counted, some

_FEWEST_GENES = 5


class Matching(NamedTuple):
    """The shared genes, in the first study's order, and the rows that were left out."""

    by: str
    ids: pd.Index
    rows: dict[str, Rows]
    dropped: pd.DataFrame


def match_genes(fits: Mapping[str, Scores], by: str) -> Matching:
    """Match by "id" or "symbol". "auto" takes whichever finds more genes; ids on a tie.

    The first study is the reference.
    """
    if by not in ("auto", "id", "symbol"):
        raise ValueError(f"`by` must be 'auto', 'id' or 'symbol', not {by!r}.")
    ways = [by] if by != "auto" else ["symbol"] if _ids_clash(fits) else ["id", "symbol"]
    found = max((_match(fits, way) for way in ways), key=lambda matching: len(matching.ids))
    if len(found.ids) < _FEWEST_GENES:
        examples = "; ".join(
            f"{name} has {some(fit.genes.index if by == 'id' else gene_labels(fit.genes), 3)}"
            for name, fit in fits.items()
        )
        raise ValueError(
            f"The studies share {counted(len(found.ids), 'gene')}, and at least {_FEWEST_GENES} "
            f"are needed ({examples}). Give them the same row ids, or a 'symbol' column in "
            "their gene tables."
        )
    return found


def _ids_clash(fits: Mapping[str, Scores]) -> bool:
    """Whether equal ids mostly name different genes, as two platforms' spot numbers do."""
    named = []
    for fit in fits.values():
        symbols = fit.genes["symbol"].set_axis(fit.genes.index.astype(str))
        named.append(symbols[(symbols != "") & (symbols != symbols.index)].str.upper())
    pairs = (named[0].align(other, join="inner") for other in named[1:])
    return any((first != second).sum() > len(first) / 2 for first, second in pairs)


def _match(fits: Mapping[str, Scores], by: str) -> Matching:
    keys = {name: _keys(fit, by) for name, fit in fits.items()}
    best = {name: _best_rows(fits[name], keys[name]) for name in fits}
    shared = reduce(lambda a, b: a[a.isin(b)], (rows.index for rows in best.values()))
    rows: dict[str, Rows] = {name: np.asarray(best[name][shared], np.intp) for name in fits}
    (reference, first), *others = fits.items()
    for name, fit in others:
        gene_of_row = shared.get_indexer(keys[name])
        rows[name] = _closest_rows(fit, gene_of_row, rows[name], first, rows[reference])
    dropped = []
    for name, fit in fits.items():
        reasons = np.where(keys[name].isin(shared), "another row was chosen", "not in every study")
        columns = {"study": name, "row": fit.genes.index, "symbol": fit.genes["symbol"].to_numpy()}
        dropped.append(pd.DataFrame(columns).assign(reason=reasons).drop(index=rows[name].tolist()))
    ids = first.genes.index if by == "id" else pd.Index(gene_labels(first.genes).str.strip())
    table = pd.concat([part.astype(object) for part in dropped], ignore_index=True)
    return Matching(by, ids[rows[reference]].rename("gene"), rows, table)


def _keys(fit: Scores, by: str) -> pd.Index:
    if by == "id":
        return fit.genes.index.astype(str)
    return pd.Index(gene_labels(fit.genes).str.strip().str.upper())


def _best_rows(fit: Scores, keys: pd.Index) -> "pd.Series[int]":
    """By key, the row whose POE varies most: the rule of `Scores.gene_id`."""
    order = np.argsort(-fit.poe.var(axis=1).fillna(-1).to_numpy(), kind="stable")
    rows = np.sort(order[~keys[order].duplicated()])
    return pd.Series(rows, keys[rows])


def _closest_rows(
    fit: Scores, gene_of_row: Rows, provisional: Rows, reference: Scores, theirs: Rows
) -> Rows:
    """For each gene, the row whose correlations with the other genes best repeat the reference's.

    The score is a sum of products and not a correlation, which would let a faint probe win.
    """
    candidates = np.flatnonzero(gene_of_row >= 0)
    if len(candidates) == len(provisional):
        return provisional
    genes = gene_of_row[candidates]
    a = unit_rows(reference.residuals.to_numpy()[theirs])
    b, own = (unit_rows(fit.residuals.to_numpy()[rows]) for rows in (provisional, candidates))
    score = correlation_products(a[genes], a, own, b) - np.einsum("gt,gt->g", b[genes], own)
    order = np.lexsort((-score, genes))
    return candidates[order[np.unique(genes[order], return_index=True)[1]]]
