"""Mining: from proportions of abnormal samples to sets of genes that share a pattern."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import (
    Genes,
    count,
    listed,
    matching_rows,
    named_rows,
    proportion,
    require_scores,
)
from poe_nb.analysis.gene_sets import GeneSets
from poe_nb.analysis.growing import Grower
from poe_nb.analysis.kappa import KappaSketch
from poe_nb.analysis.seeds import SeedTable
from poe_nb.analysis.states import Rows
from poe_nb.fitting.scores import Scores
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

UNDER, OVER, SETS = 0.05, 0.15, 4
SIZE, COHERENCE, AGREEMENT = 10, 0.4, 0.3
_MOST_LONE = 10


class Miner(Summarised):
    """A fit prepared for mining many times, as under a slider. Threads may share one.

    Attributes:
        genes: For each gene, the proportions of its samples that are called "under" and "over",
            and its "coherence". A gene scores best when mined at its own proportions.
    """

    def __init__(self, fit: Scores) -> None:
        self._scores = require_scores(fit)
        self._sketch = KappaSketch(fit)
        self._seeds = SeedTable(fit)
        self._symbols = pd.factorize(gene_labels(fit.genes))[0]
        observed = self._sketch.observed
        under, over = self._seeds.calls / np.where(observed > 0, observed, np.nan)
        self.genes = pd.DataFrame(
            {"under": under, "over": over, "coherence": self._sketch.coherence.astype(np.float64)},
            index=fit.genes.index,
        )

    def mine(
        self,
        under: float = UNDER,
        over: float = OVER,
        sets: int = SETS,
        *,
        size: int = SIZE,
        coherence: float = COHERENCE,
        agreement: float = AGREEMENT,
        genes: Genes | None = None,
        seeds: Genes = (),
        pinned: Iterable[Genes] = (),
        dropped: Genes = (),
    ) -> GeneSets:
        """The same as `poe.mine`, without preparing again."""
        under, over = proportion("under", under), proportion("over", over)
        if under + over > 1 + 1e-9:
            raise ValueError(f"`under` and `over` add up to {under + over:g}; the most is 1.")
        sets, size = count("sets", sets), count("size", size)
        coherence, agreement = (
            proportion("coherence", coherence),
            proportion("agreement", agreement),
        )
        fit, observed = self._scores, self._sketch.observed
        allowed, absent = matching_rows(fit, genes)
        kept = [self._pinned_rows(members) for members in listed(pinned)]
        seed_rows, dropped_rows = named_rows(fit, seeds), named_rows(fit, dropped)
        chosen = self._checked_choices(kept, seed_rows)

        pool = allowed[(self._sketch.coherence[allowed] >= coherence) & (observed[allowed] > 0)]
        grower = Grower(fit, self._sketch, self._symbols, pool, agreement, size)
        grower.reserve(np.append(chosen, dropped_rows))
        found = kept.copy()
        for seed in seed_rows:
            found.append(grower.grow(seed))
            grower.reserve(found[-1])
        # Patterns are closed only now, so that a named seed may have one that is already there.
        for rows in found:
            grower.take(rows)
        for seed in dropped_rows:
            grower.take(grower.grow(seed))

        score = self._seeds.scores(under, over, observed)
        candidates = pool[2 * observed[pool] >= observed.max(initial=0)]
        ranked = candidates[np.argsort(-score[candidates], kind="stable")]
        discovered = list(islice(grower.discover(ranked), max(sets - len(found), 0)))
        found += discovered
        for rows in discovered:
            grower.reserve(rows)
        better = ranked[score[ranked] > min((score[rows[0]] for rows in discovered), default=0)]
        lone = grower.unused(better)[:_MOST_LONE]

        ids = fit.genes.index
        choices = {
            "genes": [] if genes is None else ids[allowed].tolist(),
            "seeds": ids[seed_rows].tolist(),
            "pinned": [ids[rows].tolist() for rows in kept],
            "dropped": ids[dropped_rows].tolist(),
        }
        settings = {
            "under": under,
            "over": over,
            "sets": sets,
            "size": size,
            "coherence": coherence,
            "agreement": agreement,
        } | {name: value for name, value in choices.items() if value}
        return GeneSets(fit, found, score, self._sketch.coherence, settings, absent, lone)

    def map(self, coherence: float = COHERENCE, genes: Genes | None = None) -> pd.DataFrame:
        """Where the coherent genes lie, with a row for each place that has any.

        The columns are the proportions under and over, to the nearest 1%, how many genes are
        there, and the most coherent gene among them.
        """
        rows = matching_rows(self._scores, genes)[0]
        under, over, coherences = self.genes[["under", "over", "coherence"]].to_numpy()[rows].T
        shown = np.flatnonzero(
            (coherences >= proportion("coherence", coherence)) & ~np.isnan(under)
        )
        shown = shown[np.argsort(-coherences[shown], kind="stable")]
        # The two percentages as one number.
        places = 101 * np.rint(100 * under[shown]) + np.rint(100 * over[shown])
        places, first, counts = np.unique(
            places.astype(np.uint16), return_index=True, return_counts=True
        )
        return pd.DataFrame(
            {
                "under": places // 101 / 100,
                "over": places % 101 / 100,
                "genes": counts,
                "gene": self.genes.index[rows[shown[first]]],
            }
        )

    def _pinned_rows(self, members: Genes) -> Rows:
        if not pd.api.types.is_list_like(members):
            raise ValueError(f"`pinned` is a list of sets, such as [[{members!r}, ...]].")
        rows = named_rows(self._scores, members)
        if not rows.size:
            raise ValueError("`pinned` holds an empty set. Give each set its genes, seed first.")
        return rows

    def _checked_choices(self, pinned: list[Rows], seeds: Rows) -> Rows:
        rows = np.concatenate([seeds, *pinned])
        ids = self._scores.genes.index[rows]
        if ids.has_duplicates:
            raise ValueError(
                f"A gene can be in one set only, but `seeds` and `pinned` name "
                f"{some(ids[ids.duplicated()])} more than once."
            )
        if (empty := self._sketch.observed[rows] == 0).any():
            raise ValueError(f"{some(ids[empty])} has no values. Choose another gene.")
        return rows

    def _summary(self) -> tuple[str, dict[str, str]]:
        coherent = np.count_nonzero(self._sketch.coherence >= COHERENCE)
        return f"Miner: {counted(len(self.genes), 'gene')}", {
            "coherent": f"{coherent:,} reach {COHERENCE}",
            "use": "mine(under, over, sets), genes, map()",
        }


def mine(
    fit: Scores,
    under: float = UNDER,
    over: float = OVER,
    sets: int = SETS,
    *,
    size: int = SIZE,
    coherence: float = COHERENCE,
    agreement: float = AGREEMENT,
    genes: Genes | None = None,
    seeds: Genes = (),
    pinned: Iterable[Genes] = (),
    dropped: Genes = (),
) -> GeneSets:
    """Find sets of genes that are abnormal in the same samples. No annotation is used.

    Seeds are ranked by how well they fit the proportions, and each is grown into a set of the
    genes that agree with it. Seeds with company go before lone ones. The sets that are found
    share no gene and repeat no pattern. To mine one fit many times, use `poe.Miner(fit)`.

    Args:
        fit: A fit, or any other scores.
        under, over: The proportions of samples in which a seed should be under and over.
        sets: How many sets to return, counting `pinned` and `seeds`, which are always returned.
        size: The most genes in a set.
        coherence: The least agreement of a gene with itself: how decided its calls must be.
        agreement: The least agreement (Cohen's kappa) of a member with its seed.
        genes: Search only these row ids or symbols. A symbol stands for all of its rows.
        seeds: Genes to grow sets from, whatever their proportions. They follow the pinned sets.
        pinned: Sets to return first and unchanged, each a list of genes with the seed first.
        dropped: Seeds whose sets are not wanted. Their patterns are passed over too.
    """
    return Miner(fit).mine(
        under,
        over,
        sets,
        size=size,
        coherence=coherence,
        agreement=agreement,
        genes=genes,
        seeds=seeds,
        pinned=pinned,
        dropped=dropped,
    )
