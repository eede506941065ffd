"""The comparison of combined studies."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import traitlets
from PIL.Image import Image

from poe_nb.analysis.combining.result import Combined
from poe_nb.sampler.yielding import fits_held
from poe_nb.widgets.base import answers
from poe_nb.widgets.comparison import panels
from poe_nb.widgets.comparison.picture import draw_comparison
from poe_nb.widgets.comparison.scales import BEFORE, require_combined
from poe_nb.widgets.export import literal, variable_name
from poe_nb.widgets.labelled import LabelledWidget, derived


class Comparison(LabelledWidget):
    """Studies before and after combining: one gene in each, and how well their samples mix.

    Attributes:
        gene: The row id of a shared gene, kept or not. A symbol may be given. By default the
            most reproducible. It follows `selected_genes`.
        threshold: The least integrative correlation of a gene that is kept.
        before: The scale beside the combined one: "original", "z_score" or "separate".
        tracks: The first of these annotations colours the samples.
    """

    _bundle = "comparison"

    gene = traitlets.Any()
    threshold = traitlets.Float().tag(sync=True)
    before = traitlets.Enum(BEFORE, "original").tag(sync=True)

    _studies = derived(traitlets.Dict())
    _gene_panel = derived(traitlets.Dict())
    _mixing_panel = derived(traitlets.Dict())

    def __init__(self, combined: Combined, gene: Hashable | None = None, **traits: Any) -> None:
        require_combined(combined)
        self._given = self._combined = combined
        everything = combined.with_threshold(-1)
        self._ready = False
        traits = {"threshold": combined.threshold, "tracks": ["study"]} | traits
        if gene is None:
            gene = everything.genes["integrative_correlation"].fillna(-1).idxmax()
        super().__init__(everything, gene=everything.gene_id(gene), **traits)
        self._ready = True
        self._studies = panels.studies(combined)
        self._show_mixing()

    @property
    def combined(self) -> Combined:
        """The combined studies at the threshold on screen."""
        if self._combined.threshold != self.threshold:
            self._combined = self._given.with_threshold(self.threshold)
        return self._combined

    def table(self) -> pd.DataFrame:
        """Each sample's study, the gene's value on every scale, and its place in both maps."""
        table = self.combined.across(self.gene).rename_axis("sample")
        for scale, points in zip(
            (self.before, "combined"), self._mixing_panel["maps"], strict=True
        ):
            table[f"{scale}_x"], table[f"{scale}_y"] = points["x"], points["y"]
        return table

    def code(self) -> str:
        """Python that reproduces what is on screen without the widget."""
        gene = literal(self.gene)
        options = f"before={self.before!r}, by={literal((self.tracks or ['study'])[0])}"
        given = variable_name(self._given, "combined")
        lines = [
            "import poe_nb as poe",
            "",
            f"kept = {given}.with_threshold({self.threshold!r})",
            f"values = kept.across({gene})",
            "mixing, case_mix = kept.mixing(), kept.case_mix",
            f"one_gene = poe.plots.platforms(kept, {gene}, {options})",
            f"maps = poe.plots.platforms(kept, {options})",
            "one_gene & maps",
        ]
        return "\n".join(lines)

    def picture(self) -> Image:
        """A still picture of what is on screen, drawn without a browser."""
        colouring = self._tracks[0] if self._tracks else None
        return draw_comparison(self._studies, self._gene_panel, self._mixing_panel, colouring)

    @traitlets.validate("gene")
    def _check_gene(self, proposal: Any) -> Hashable:
        return self._labelled.gene_id(proposal.value)

    @traitlets.validate("threshold")
    def _check_threshold(self, proposal: Any) -> float:
        if proposal.value != self._combined.threshold:
            self._combined = self._given.with_threshold(proposal.value)
        return float(proposal.value)

    @traitlets.observe("selected_genes")
    def _follow_selection(self, _change: object) -> None:
        if self.selected_genes and self.gene not in self.selected_genes:
            self.gene = self.selected_genes[0]

    @traitlets.observe("gene")
    def _show_gene(self, _change: object = None) -> None:
        if self._ready:
            self._gene_panel = panels.gene(self.combined, self.gene, self.before)

    @traitlets.observe("threshold")
    def _show_mixing(self, _change: object = None) -> None:
        if self._ready:
            self._mixing_panel = panels.mixing(self.combined, self.before)
            self._show_gene()

    @traitlets.observe("before")
    def _show_before(self, _change: object) -> None:
        if self._ready:
            maps = [panels.sample_map(self.combined, self.before), self._mixing_panel["maps"][1]]
            self._mixing_panel = self._mixing_panel | {"maps": maps}
            self._show_gene()

    @answers
    def _slide(self, threshold: float) -> None:
        with fits_held():
            self.threshold = threshold

    @answers
    def _choose(self, position: int) -> None:
        self.gene = self._gene_ids[position]
        self.selected_genes = [self.gene]

    def _release(self) -> None:
        super()._release()
        self._ready = False
        del self._given, self._combined
