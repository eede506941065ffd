"""Studies on one probability scale, and what a comparison of them shows."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import by_sample, count
from poe_nb.analysis.combining.likeness import Likeness
from poe_nb.analysis.combining.mixing import own_study_share, perfect_share, plane
from poe_nb.analysis.states import Floats, Rows
from poe_nb.fitting.scores import Scores
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import counted, some

_SCALES = ("original", "z_score", "separate", "combined")
_WEAK = 0.1


@dataclass(frozen=True)
class Shared:
    """Every shared gene, combined. None of it depends on the threshold."""

    scores: Scores
    separate: pd.DataFrame
    z_scores: pd.DataFrame
    reference: str
    by: str
    unmatched: pd.DataFrame
    turned: pd.DataFrame
    case_mix: pd.DataFrame
    keep: list[Hashable]
    _compasses: dict[str, Floats] = field(default_factory=dict)

    def on(self, scale: str) -> pd.DataFrame:
        tables = self.scores.expression, self.z_scores, self.separate, self.scores.poe
        return tables[_SCALES.index(scale)]

    def compass(self, scale: str) -> Floats:
        """The samples' map over the best quarter of the genes."""
        if scale not in self._compasses:
            self._compasses[scale] = plane(self.likenesses[scale].over(-(len(self.order) // -4)))
        return self._compasses[scale]

    @cached_property
    def standing(self) -> Floats:
        """The highest threshold at which each gene is kept."""
        genes = self.scores.genes
        return np.where(genes.index.isin(self.keep), 1, genes["integrative_correlation"].fillna(-1))

    @cached_property
    def order(self) -> Rows:
        return np.argsort(-self.standing, kind="stable")

    @cached_property
    def likenesses(self) -> dict[str, Likeness]:
        return {scale: Likeness(self.on(scale).to_numpy(), self.order) for scale in _SCALES}


def _kept_rows(name: str) -> Any:
    """A matrix that is cut out only when it is asked for, which a slider never does."""
    return cached_property(lambda self: getattr(self._shared.scores, name)[self.shared["kept"]])


class Combined(Scores):
    """The reproducible genes × the samples of all studies, whose ids are "study:sample".

    Attributes:
        studies: The studies' names.
        reference: The study whose "normal" the others took on.
        threshold: The least integrative correlation that was kept.
        genes: "symbol", "description", "integrative_correlation", "turned", and the row that
            each study gave ("row_" and its name).
        shared: The same for every shared gene, with "kept".
        samples: "study", every study's annotations, and the original "sample_id".
        turned: One row for each kept gene and study in which it was turned.
        case_mix: For each other study, whether it "differs" from the reference: by a "shift" in
            expression beyond the "limit" of chance, or in the "annotations" named.
    """

    p_under, p_over = _kept_rows("p_under"), _kept_rows("p_over")
    expression, residuals = _kept_rows("expression"), _kept_rows("residuals")

    def __init__(self, shared: Shared, threshold: float) -> None:
        if not (isinstance(threshold, Real) and -1 <= threshold <= 1):
            raise ValueError(f"`threshold` is a correlation, from -1 to 1, not {threshold!r}.")
        genes, kept = shared.scores.genes, shared.standing >= threshold
        if not kept.any():
            raise ValueError(
                f"No gene's integrative correlation reaches {threshold:g}: the highest is "
                f"{genes['integrative_correlation'].max():.3f}. Lower the threshold."
            )
        self.genes, self.samples = genes[kept], shared.scores.samples
        self._shared: Shared = shared
        self.threshold: float = float(threshold)
        self.reference: str = shared.reference
        self.studies: list[str] = self.samples["study"].unique().tolist()
        self.shared: pd.DataFrame = genes.assign(kept=kept)
        self.turned: pd.DataFrame = shared.turned[shared.turned["gene"].isin(self.genes.index)]
        self.case_mix: pd.DataFrame = shared.case_mix
        self._likenesses: dict[str, Floats] = {}

    def with_threshold(self, threshold: float) -> "Combined":
        """The same with other genes kept. It only selects rows: no value changes."""
        return Combined(self._shared, threshold)

    def part(self, study: str) -> Scores:
        """One study's samples on the combined scale, under their own ids."""
        if str(study) not in self.studies:
            raise ValueError(f"There is no study {study!r}, only {some(self.studies, 12)}.")
        inside = self.samples["study"] == str(study)
        ids = pd.Index(self.samples.loc[inside, "sample_id"].tolist())
        under, over, expression, residuals = (
            table.loc[:, inside].set_axis(ids, axis=1)
            for table in (self.p_under, self.p_over, self.expression, self.residuals)
        )
        samples = self.samples[inside].set_axis(ids).dropna(axis=1, how="all").infer_objects()
        part = Scores(under, over, expression, self.genes, samples)
        part.residuals = residuals
        return part

    def gene_id(self, name: Hashable) -> Hashable:
        """The row id for an id or a symbol. A gene that the threshold dropped is an error."""
        try:
            return super().gene_id(name)
        except ValueError:
            gene = self._shared.scores.gene_id(name)
        correlation = self.shared["integrative_correlation"].to_dict()[gene]
        raise ValueError(
            f"{name} was dropped: its integrative correlation is {correlation:.2f}, and the "
            f"threshold is {self.threshold:.2f}. Pass keep=[{name!r}] to poe.combine to keep it."
        )

    @cached_property
    def dropped(self) -> pd.DataFrame:
        """Every input row that is not in the result: "study", "row", "symbol" and "reason"."""
        weak = self.shared[~self.shared["kept"]]
        rows = [
            (study, row, symbol, "not reproducible")
            for study in self.studies
            for row, symbol in zip(weak[f"row_{study}"], weak["symbol"], strict=True)
        ]
        unmatched = self._shared.unmatched
        return pd.DataFrame([*unmatched.to_numpy().tolist(), *rows], columns=unmatched.columns)

    @cached_property
    def z_scores(self) -> pd.DataFrame:
        """The log values standardised by gene within each study: the usual alternative."""
        return self._shared.z_scores[self.shared["kept"]]

    def across(self, gene: Hashable) -> pd.DataFrame:
        """One shared gene, kept or not: each sample's "study" and its value on each scale.

        The scales are "original" (log), "z_score", "separate" (each fit's own POE) and
        "combined".
        """
        (row,) = self.shared.index.get_indexer(pd.Index([self._shared.scores.gene_id(gene)]))
        values = {scale: self._shared.on(scale).to_numpy()[row] for scale in _SCALES}
        return self.samples[["study"]].assign(**values)

    def mixing(self, samples: Any = None, neighbours: int = 10) -> "pd.Series[float]":
        """On each scale, the share of a sample's nearest neighbours that are from its own study.

        Neighbours are by correlation over the kept genes. "perfect" is the share by chance.

        Args:
            samples: True for each sample to use, such as those of one histology.
        """
        chosen = self._chosen(samples)
        studies = pd.factorize(self.samples["study"][chosen])[0]
        shares = {
            scale: own_study_share(
                self._likeness(scale, chosen), studies, count("neighbours", neighbours)
            )
            for scale in _SCALES
        }
        return pd.Series(shares | {"perfect": perfect_share(studies)}, name="own study")

    def sample_map(self, scale: str = "combined", samples: Any = None) -> pd.DataFrame:
        """Each sample's "study" and its place ("x", "y") in a plane where alike ones are near."""
        if scale not in _SCALES:
            raise ValueError(f"`scale` must be one of {some(_SCALES)}, not {scale!r}.")
        chosen = self._chosen(samples)
        points = plane(self._likeness(scale, chosen))
        # Or the map would turn over now and then, as the threshold moves.
        turned = (points * self._shared.compass(scale)[chosen]).sum(axis=0) < 0
        x, y = np.where(turned, -points, points).T
        return self.samples[["study"]][chosen].assign(x=x, y=y)

    def _of_rows(self, rows: np.ndarray) -> Scores:
        part = super()._of_rows(rows)
        part.residuals = self.residuals.iloc[rows]
        return part

    def _likeness(self, scale: str, chosen: np.ndarray) -> Floats:
        shared, kept = self._shared, int(self.shared["kept"].sum())
        if not chosen.all():
            return Likeness(shared.on(scale).to_numpy()[:, chosen], shared.order).over(kept)
        if scale not in self._likenesses:
            self._likenesses[scale] = shared.likenesses[scale].over(kept)
        return self._likenesses[scale]

    def _chosen(self, samples: Any) -> np.ndarray:
        if samples is None:
            return np.ones(len(self.samples), bool)
        marks = by_sample(self, samples, "samples")
        if not marks.dropna().isin([True, False]).all() or marks.isin([True]).sum() < 2:
            raise ValueError(
                "`samples` must be True or False for each sample, and True for 2 or more."
            )
        return marks.isin([True]).to_numpy()

    def _summary(self) -> tuple[str, dict[str, str]]:
        sizes = self.samples["study"].value_counts(sort=False)
        reasons = self.dropped["reason"].value_counts()
        turned = gene_labels(self.genes[self.genes["turned"]])
        differing = self.case_mix.index[self.case_mix["differs"]]
        weak = not self.shared["integrative_correlation"].quantile(0.75) >= _WEAK
        return f"{len(self.studies)} studies combined: {self._size()}", {
            "studies": ", ".join(f"{name} ({size})" for name, size in sizes.items()),
            "genes": f"{len(self.shared):,} shared by {self._shared.by}; {len(self.genes):,} kept, "
            f"at an integrative correlation of {self.threshold:.2f} or more",
            "caution": "few genes behave alike in these studies; check how they were matched"
            * weak,
            "rows dropped": "; ".join(f"{rows:,} {reason}" for reason, rows in reasons.items()),
            "turned": f"{counted(len(turned), 'gene')}, to agree with {self.reference}"
            + (f": {some(turned)}" if len(turned) else ""),
            "case mix": f"differs from {self.reference}'s in {some(differing)}"
            * bool(len(differing)),
            "calls": self._calls(),
            "tables": "poe, p_over, p_under, z_scores, genes, samples, shared, dropped, turned, "
            "case_mix",
        }
