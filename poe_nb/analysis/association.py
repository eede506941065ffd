"""Which genes go with a sample annotation."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import (
    Genes,
    described,
    matching_rows,
    proportion,
    require_scores,
    sample_annotation,
)
from poe_nb.analysis.permutation import explained_squares, permutation_p_values
from poe_nb.analysis.states import Floats, Rows, observed_mean, poe_of
from poe_nb.fitting.scores import Scores
from poe_nb.study.arrays import row_pieces
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

_FEW = 5


@dataclass(repr=False, eq=False)
class Associations(Summarised):
    """Genes tested against an annotation.

    Attributes:
        table: By row id, strongest first: symbol, description, the share of the variance of POE
            that is "explained", the "group" that stands out most, the "effect" (its mean POE minus
            the others', or for a trend the correlation), "p", "q" and "associated" (q ≤ fdr).
        fdr: The false discovery rate.
        test: What was compared, in words.
        absent: The names in `genes=` that the fit does not have.
        small_groups: The groups of under five samples.
    """

    table: pd.DataFrame
    fdr: float
    test: str
    absent: list[Hashable]
    small_groups: list[Hashable]

    def _summary(self) -> tuple[str, dict[str, str]]:
        found = self.table[self.table["associated"]]
        title = (
            f"{len(found):,} of {counted(self.table['p'].count(), 'gene')} associated, "
            f"at a false discovery rate of {100 * self.fdr:.3g}%"
        )
        return title, {
            "test": self.test,
            "strongest": some(gene_labels(found).unique(), 10),
            "caution": f"Groups of under {_FEW} samples: {some(self.small_groups)}. "
            "An odd value there can put a gene first. To leave them out, make their annotation NaN."
            * bool(self.small_groups),
            "not found": some(self.absent),
            "tables": "table",
        }


def associate(
    fit: Scores, annotation: Any, *, genes: Genes | None = None, fdr: float = 0.05, seed: int = 0
) -> Associations:
    """Test each gene's POE against an annotation by permutation, with false-discovery control.

    Args:
        fit: A fit, or any other scores.
        annotation: A column of `fit.samples`, a Series by sample id, or a list in sample order.
            Numbers with more than two values are tested for a trend in their ranks; all else
            as groups. Samples without a value are left out.
        genes: Test only these row ids or symbols. A symbol stands for all of its rows.
        fdr: The false discovery rate (Benjamini and Hochberg).
        seed: Seeds the permutations.
    """
    from scipy.stats import false_discovery_control

    values = sample_annotation(require_scores(fit), annotation).infer_objects()
    if proportion("fdr", fdr) == 0:
        raise ValueError("`fdr` must be above 0; 0.05 is usual.")
    rows, absent = matching_rows(fit, genes)
    design, groups = _design(values.dropna())
    centred, present, tested = _centred(fit, rows, np.flatnonzero(values.notna()))

    p, q = np.full((2, len(rows)), np.nan)
    p[tested] = permutation_p_values(centred, present, design, fdr, seed)
    q[tested] = false_discovery_control(p[tested])
    effects = _effects(centred, present, design, groups).set_axis(tested).reindex(range(len(rows)))
    table = described(fit, rows).assign(
        **{str(name): column.to_numpy() for name, column in effects.items()},
        p=p,
        q=q,
        associated=q <= fdr,
    )
    compared = "a trend" if groups is None else f"the groups {some(groups, 8)}"
    of = "" if values.name is None else f" of {values.name}"
    return Associations(
        table.sort_values(["associated", "explained"], ascending=False),
        fdr,
        f"POE against {compared}{of}, in {counted(len(design), 'sample')}",
        absent,
        [] if groups is None else groups[design.sum(axis=0) < _FEW].tolist(),
    )


def _centred(fit: Scores, rows: Rows, samples: Rows) -> tuple[Floats, Floats | None, Rows]:
    """POE as `explained_squares` takes it, of the genes to test, and which of `rows` those are."""
    centred = np.empty((len(rows), len(samples)), np.float32)
    present = np.empty(centred.shape, bool)
    tested: list[int] = []
    for block in row_pieces(*centred.shape):
        poe = poe_of(fit, rows[block]).take(samples, axis=1).astype(np.float32)
        # A gene with one value throughout cannot be tested, and must not count against the others.
        varied = np.flatnonzero(np.fmax.reduce(poe, axis=1) - np.fmin.reduce(poe, axis=1) > 1e-6)
        poe, room = poe[varied], slice(len(tested), len(tested) + len(varied))
        present[room] = ~np.isnan(poe)
        centred[room] = np.where(present[room], poe - observed_mean(poe)[:, None], 0)
        tested += (block.start + varied).tolist()
    centred, present = centred[: len(tested)], present[: len(tested)]
    return centred, None if present.all() else present.astype(np.float32), np.array(tested, np.intp)


def _design(values: "pd.Series[Any]") -> tuple[Floats, np.ndarray | None]:
    """Samples × columns: one indicator for each group, or the centred ranks of a trend."""
    codes, groups = pd.factorize(values)
    if len(groups) < 2:
        raise ValueError("The annotation needs at least two different values among the samples.")
    if values.dtype.kind in "fiumM" and len(groups) > 2:
        ranks = values.rank().to_numpy(np.float32)
        return (ranks - ranks.mean())[:, None], None
    if len(groups) == len(values):
        raise ValueError(
            "Every sample has its own value, so there are no groups to compare. "
            "If the values are numbers, convert them with pd.to_numeric."
        )
    return np.eye(len(groups), dtype=np.float32)[codes], np.asarray(groups, object)


def _effects(
    centred: Floats, present: Floats | None, design: Floats, groups: np.ndarray | None
) -> pd.DataFrame:
    parts = explained_squares(centred, present, design)
    top = parts.argmax(axis=1)
    at_top = np.arange(len(top)), top
    sums = (centred @ design)[at_top]
    with np.errstate(invalid="ignore", divide="ignore"):
        explained = np.minimum(parts.sum(axis=1) / np.vecdot(centred, centred), 1)
        if groups is None:
            return pd.DataFrame(
                {"explained": explained, "group": None, "effect": np.sign(sums) * explained**0.5}
            )
        sizes = (
            np.broadcast_to(design.sum(axis=0), parts.shape)
            if present is None
            else present @ design
        )
        inside = sizes[at_top]
        outside = sizes.sum(axis=1) - inside
        effect = np.where(outside > 0, sums / inside + sums / outside, np.nan)
    return pd.DataFrame({"explained": explained, "group": groups[top], "effect": effect})
