"""The heatmap's state."""

import math
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from poe_nb.study.summary import counted
from poe_nb.widgets.base import LOCK, answers
from poe_nb.widgets.heatmap.arrangement import PLAIN_ORDERS, Arrangement, Rule, sample_rule
from poe_nb.widgets.heatmap.following import FollowingWidget
from poe_nb.widgets.heatmap.script import heatmap_script
from poe_nb.widgets.heatmap.source import TITLES, Source
from poe_nb.widgets.labelled import Labels, derived
from poe_nb.widgets.picture import draw_heatmap

if TYPE_CHECKING:
    from PIL.Image import Image


def _window() -> Any:
    pair = traitlets.Tuple(
        traitlets.Float(), traitlets.Float(), default_value=None, allow_none=True
    )
    return pair.tag(sync=True)


class Heatmap(FollowingWidget):
    """A zoomable heatmap of a study, a fit, or a fit that is still running.

    Every option is also a trait that can be read, set and observed.

    Args:
        data: A Study, DataFrame or AnnData, a Fit or other Scores, or a Run.
        scale: "original", "denoised" or "poe". The default is "poe" where there is a fit.
        beside: A second scale to show on the left, or None.
        genes: Show only these genes, by id or symbol. The default is all.
        gene_order: "clustered" or "given".
        sample_order: "clustered", "given", an annotation or a gene.
        gene_window, sample_window: The (start, stop) places on screen, or None for all.
        height: Of the figure, in pixels.
        selected_genes, selected_samples: Lists of ids.
        tracks: The sample annotations to show.
        palette: "blue-red" or "green-red".

    Attributes:
        scores: The Fit or Scores on screen. For a run, it is None until the run has ended.
    """

    _bundle = "heatmap"

    scale = traitlets.Enum(list(TITLES), "original").tag(sync=True)
    beside = traitlets.Enum(list(TITLES), None, allow_none=True).tag(sync=True)
    genes = Labels()
    gene_order = traitlets.Enum(PLAIN_ORDERS, "clustered").tag(sync=True)
    sample_order = traitlets.Any("clustered")
    gene_window = _window()
    sample_window = _window()
    height = traitlets.Int(480, min=240, max=4000).tag(sync=True)

    _axes = derived(traitlets.Dict())
    _panel = derived(traitlets.Dict())
    _beside_panel = derived(traitlets.Dict())
    _offers = derived(traitlets.Dict())

    def __init__(self, data: Any, **traits: Any) -> None:
        source = Source(data)
        traits.setdefault("scale", source.scales[-1])
        super().__init__(source, **traits)
        self._rearrange("levelled" if source.run else source.scales[-1])
        self.observe(lambda _: self._rearrange(self._arrangement.scale), "genes")
        self.observe(self._reorder, ["gene_order", "sample_order"])
        self.observe(self._repaint, ["scale", "beside"])
        self.observe(self._send_live_frame, ["gene_window", "height"])
        if source.run is not None:
            self._watch(source.run)

    def __repr__(self) -> str:
        genes, samples = len(self.genes) or len(self._gene_ids), len(self._sample_ids)
        return f"Heatmap: {counted(genes, 'gene')} × {counted(samples, 'sample')}"

    def table(self) -> pd.DataFrame:
        """The values of `scale` that are in view, genes × samples, in screen order."""
        return self._in_view(self._scales()[-1])

    def picture(self) -> "Image":
        scales = self._scales()
        if self._panel.get("scale") == "original":
            scales[-1] = "original"  # A run that has not started has no POE to show.
        return draw_heatmap(
            *map(self._in_view, scales),
            titles=[TITLES[scale] for scale in scales],
            limits=[self._source.limit(scale) for scale in scales],
            tracks=self._labelled.samples.loc[:, self.tracks],
            symbols=self._labelled.genes["symbol"],
            palette=self.palette,
        )

    def code(self) -> str:
        return heatmap_script(
            self._source,
            scales=self._scales(),
            clustered_on=self._arrangement.scale,
            genes=self.genes,
            gene_order=str(self.gene_order),
            sample_rule=self._sample_rule,
            windows=self._windows(),
            tracks=self.tracks,
            palette=self.palette,
        )

    # Checks on the traits

    @traitlets.validate("scale", "beside")
    def _check_scale(self, proposal: Any) -> Any:
        unfitted = self._source.scales == ["original"]
        if unfitted and proposal.value not in (None, "original"):
            raise ValueError(f"The scale {proposal.value!r} needs a fit: show poe.fit(study).")
        return proposal.value

    @traitlets.validate("genes")
    def _check_subset(self, proposal: Any) -> list[Hashable]:
        return self._find_genes(proposal.value)

    @traitlets.validate("sample_order")
    def _check_sample_order(self, proposal: Any) -> Any:
        sample_rule(proposal.value, self._labelled)
        return proposal.value

    @traitlets.validate("gene_window", "sample_window")
    def _check_window(self, proposal: Any) -> Any:
        if proposal.value is not None and not 0 <= proposal.value[0] < proposal.value[1] < math.inf:
            raise ValueError(f"`{proposal.trait.name}` needs 0 ≤ start < stop, or None for all.")
        return proposal.value

    # What is on screen

    def _scales(self) -> list[str]:
        """From left to right. While a run is on, denoised values give way to the original."""
        chosen = [scale for scale in (self.beside, self.scale) if scale is not None]
        return [scale if scale in self._source.scales else "original" for scale in chosen]

    def _windows(self) -> tuple[slice, slice]:
        return (
            _covered(self.gene_window, len(self._rows)),
            _covered(self.sample_window, len(self._columns)),
        )

    def _in_view(self, scale: str) -> pd.DataFrame:
        rows, columns = self._windows()
        return self._source.table(scale, self._rows[rows], self._columns[columns])

    def _spreadsheet(self) -> pd.DataFrame:
        table = self.table()
        symbols = self._labelled.genes[["symbol"]].loc[table.index]
        return pd.concat([symbols, table], axis=1).rename_axis("gene")

    def _rearrange(self, scale: str) -> None:
        self._arrangement = Arrangement(scale, self._source.values(scale), self.genes)
        self._order(self._repaint)

    def _reorder(self, _change: object) -> None:
        self._order(self._send_live_frame)

    def _order(self, send_cells: Callable[[], None]) -> None:
        rule = self._sample_rule = sample_rule(self.sample_order, self._labelled)
        genes = self._arrangement.genes(str(self.gene_order))
        samples = self._arrangement.samples(rule, self._labelled.samples, self._source.expression)
        self._rows, self._columns = genes.positions, samples.positions
        labels = self._gene_ids if rule.kind == "gene" else self._annotation_names
        place = -1 if rule.kind in PLAIN_ORDERS else labels.get_loc(rule.label)
        with LOCK, self.hold_sync():
            self._axes = {
                "genes": genes.packed(),
                "samples": samples.packed(),
                "sampleOrder": f"{rule.kind} {place}",
            }
            send_cells()

    def _repaint(self, _change: object = None) -> None:
        *beside, main = map(self._panel_of, self._scales())
        source = self._source
        settled = source.run is None and source.scores is not None
        with LOCK, self.hold_sync():
            self._panel, self._beside_panel = main, beside[0] if beside else {}
            self._offers = {
                "scales": source.scales,
                "replay": settled and hasattr(source.scores, "replay"),
                "recluster": settled and self._arrangement.scale != "poe",
            }

    def _panel_of(self, scale: str) -> dict[str, Any]:
        if scale != "poe" or self._source.run is None:
            return self._source.panel(scale, self._rows, self._columns)
        # A margin of one screen each way lets the user pan without waiting for the next frame.
        view = self._windows()[0]
        span = view.stop - view.start
        part = slice(max(view.start - span, 0), min(view.stop + span, len(self._rows)))
        height = self.height * (part.stop - part.start) // span
        return self._source.live_panel(self._rows, self._columns, part, height)

    def _send_live_frame(self, _change: object = None) -> None:
        if self._source.run is not None and "poe" in self._scales():
            frame = self._panel_of("poe")
            if self.scale == "poe":
                self._panel = frame
            if self.beside == "poe":
                self._beside_panel = frame

    def _release(self) -> None:
        del self._arrangement
        super()._release()

    # What the browser may ask

    @answers
    def _cell(self, gene: int, sample: int) -> dict[str, float]:
        return self._source.cell(gene, sample)

    @answers
    def _order_samples(self, kind: str, place: int) -> None:
        if kind in PLAIN_ORDERS:
            self.sample_order = kind
            return
        label = (self._gene_ids if kind == "gene" else self._annotation_names)[place]
        plain = sample_rule(label, self._labelled) == Rule(kind, label)
        self.sample_order = label if plain else (kind, label)
        if kind == "annotation" and label not in self.tracks:
            self.tracks = [*self.tracks, label]

    @answers
    def _recluster(self) -> None:
        self._rearrange("poe")


def _covered(window: tuple[float, float] | None, count: int) -> slice:
    """The whole places that a window touches. One that overhangs the end is slid back."""
    start, stop = window or (0, count)
    overhang = max(stop - count, 0)
    return slice(max(math.floor(start - overhang), 0), min(math.ceil(stop), count))
