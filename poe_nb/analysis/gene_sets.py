"""The result of mining."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import described
from poe_nb.analysis.kappa import kappa
from poe_nb.analysis.patterns import agreement_of
from poe_nb.analysis.states import Floats, Rows, observed_mean, state_probabilities
from poe_nb.fitting.scores import CALL, Scores
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some


class GeneSets(Summarised):
    """Sets of agreeing genes, numbered from 1.

    Attributes:
        table: One row for each gene, set by set with the seed first: set, gene (the row id),
            symbol, description, score, coherence, and agreement with the seed.
        sets: One row for each set: seed, symbol, genes (how many), the proportions of samples
            that its pattern calls under and over, log_q and log_all_agree.
        patterns: Each set's mean POE, sets × samples.
        settings: Plain values with which `poe.mine(fit, **settings)` gives this result again.
        absent: The names in `genes=` that the fit does not have.
        lone: By row id, up to ten genes that fit the proportions better than a seed does, but
            have too little company to be seeds: symbol, description and score.
    """

    def __init__(
        self,
        scores: Scores,
        sets: list[Rows],
        score: Floats,
        coherence: Floats,
        settings: dict[str, Any],
        absent: list[Hashable],
        lone: Rows,
    ) -> None:
        self.settings, self.absent = settings, absent
        self.lone = described(scores, lone).assign(score=score[lone])
        numbers = pd.RangeIndex(1, len(sets) + 1, name="set")
        sizes = np.array([len(rows) for rows in sets], np.intp)
        rows = np.concatenate([np.empty(0, np.intp), *sets])
        states = [state_probabilities(scores, members) for members in sets]

        about = described(scores, rows)
        self.table = pd.DataFrame(
            {
                "set": np.repeat(numbers, sizes),
                "gene": about.index,
                "symbol": about["symbol"].array,
                "description": about["description"].array,
                "score": score[rows],
                "coherence": coherence[rows].astype(np.float64),
                "agreement": np.concatenate([[], *(kappa(p[:, 0], p) for p in states)]),
            }
        )

        poe = np.reshape(
            [observed_mean((p[2] - p[0]).T) for p in states], (len(sets), len(scores.samples))
        )
        self.patterns = pd.DataFrame(poe, index=numbers, columns=scores.samples.index)

        seeds = np.cumsum(sizes) - sizes
        known = np.maximum(np.sum(~np.isnan(poe), axis=1), 1)
        log_q, log_all_agree = np.reshape([agreement_of(p) for p in states], (-1, 2)).T
        self.sets = pd.DataFrame(
            {
                "seed": about.index[seeds],
                "symbol": about["symbol"].array[seeds],
                "genes": sizes,
                "under": np.sum(poe < -CALL, axis=1) / known,
                "over": np.sum(poe > CALL, axis=1) / known,
                "log_q": log_q,
                "log_all_agree": log_all_agree,
            },
            numbers,
        )

    def genes(self, number: int) -> list[Hashable]:
        """The row ids of one set, seed first."""
        self._require(number)
        return list(self.table.loc[self.table["set"] == number, "gene"].tolist())

    def sample_order(self, number: int | None = None) -> "pd.Index[Any]":
        """Sample ids in an order that makes a set's pattern plain: from under to over.

        Without a number, one order for all the sets: by the first set's calls, then the next's.
        """
        samples, values = self.patterns.columns, np.nan_to_num(self.patterns.to_numpy())
        if number is not None:
            self._require(number)
            return samples[np.argsort(values[number - 1], kind="stable")]
        calls = np.sign(values) * (np.abs(values) > CALL)
        return samples[np.lexsort([values.sum(axis=0), *calls[::-1]])]

    def _require(self, number: int) -> None:
        if number not in self.sets.index:
            raise ValueError(
                f"There is no set {number!r}. Sets: {some(self.sets.index) or 'none'}."
            )

    def _summary(self) -> tuple[str, dict[str, str]]:
        asked = self.settings
        labels = gene_labels(self.table.set_index("gene")).to_numpy()
        facts = {
            f"set {number}": f"{some(labels[self.table['set'] == number], 12)} "
            f"({row['under']:.0%} under, {row['over']:.0%} over)"
            for number, row in self.sets.iterrows()
        }
        if len(self.sets) < asked["sets"]:
            facts["note"] = (
                f"Fewer than the {asked['sets']} asked for: no other distinct seed was found. "
                "Try other proportions or a lower `coherence`."
            )
        title = (
            f"{counted(len(self.sets), 'gene set')} for "
            f"{100 * asked['under']:.3g}% under, {100 * asked['over']:.3g}% over"
        )
        return title, facts | {
            "lone genes": f"{some(gene_labels(self.lone), 10)} fit well, but few others agree"
            * bool(len(self.lone)),
            "not found": some(self.absent),
            "tables": "table, sets, patterns, lone",
        }
