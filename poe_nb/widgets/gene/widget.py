"""The gene view's state."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import pandas as pd

from poe_nb.analysis.gene_fit import gene_fit
from poe_nb.fitting.scores import Scores, beside
from poe_nb.widgets.export import literal
from poe_nb.widgets.gene.focus import FocusedWidget
from poe_nb.widgets.gene.picture import draw_gene

if TYPE_CHECKING:
    from PIL.Image import Image


class GeneView(FocusedWidget):
    """A gene's histogram under its fitted mixture, its POE curve, and a rug of its samples.

    Every option is also a trait that can be read, set and observed.

    Args:
        fit: A fit, or any other scores.
        gene: A row id or a symbol. The default is the gene whose POE varies most.
        density_scale: "linear", or "sqrt", which lifts the low uniforms into view.
        selected_genes, selected_samples: Lists of ids.
        tracks: The sample annotations that colour the rug.
        palette: "blue-red" or "green-red".
    """

    _bundle = "gene"

    def __init__(self, fit: Scores, gene: Hashable | None = None, **traits: Any) -> None:
        super().__init__(fit, gene, **traits)

    def __repr__(self) -> str:
        return f"GeneView: {self.gene}"

    def table(self) -> pd.DataFrame:
        """Each sample's annotations in `tracks`, its value, its POE and whether it is censored."""
        samples = gene_fit(self._scores, self.gene).samples
        table = beside(self._annotations(), {str(name): part for name, part in samples.items()})
        return table.rename_axis("sample")

    def picture(self) -> "Image":
        return draw_gene(
            gene_fit(self._scores, self.gene),
            tracks=self._annotations(),
            density_scale=str(self.density_scale),
            palette=self.palette,
        )

    def code(self) -> str:
        lines = [
            "import poe_nb as poe",
            "",
            f"shown = poe.gene_fit({self._fit_name}, {literal(self.gene)})",
            "poe.draw_gene(",
            "    shown,",
            f"    tracks={self._fit_name}.samples[{literal(self.tracks)}],",
            f"    density_scale={self.density_scale!r},",
            f"    palette={self.palette!r},",
            ")",
        ]
        return "\n".join(lines)

    def _annotations(self) -> pd.DataFrame:
        return self._scores.samples.loc[:, self.tracks]
