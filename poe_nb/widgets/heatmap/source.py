"""The numbers behind a heatmap, on each of its scales."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from poe_nb.analysis.ordering import Positions, centred
from poe_nb.fitting.preprocess import log_expression
from poe_nb.fitting.scores import Scores
from poe_nb.study import Study, as_study
from poe_nb.study.arrays import row_pieces
from poe_nb.widgets.raster import (
    Levels,
    Values,
    colour_limit,
    fractions,
    levels,
    packed_levels,
    packed_positions,
    pooled,
)

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

TITLES = {"original": "Original, centred", "denoised": "Denoised, centred", "poe": "POE"}

# A live frame reads no more cells than this, so that it is cheap to make and to send.
_LIVE_CELLS = 320_000
# Enough for every gene to be itself once the zoom is close enough to name it.
_FEWEST_LIVE_ROWS = 150


class Source:
    """A study, its scores if it has any, and the run that is on screen in their place, if any."""

    def __init__(self, data: Any) -> None:
        self.given = data
        # Told by its method, because importing Run would load Numba for a mere study.
        self.run: Run | None = data if hasattr(data, "peek") else None
        self.scores = data if isinstance(data, Scores) else None
        self.labelled: Study | Scores
        if self.scores is not None:
            self.labelled, self.expression = self.scores, self.scores.expression
        elif self.run is not None:
            self.labelled, self.expression = self.run.study, self.run.expression
        else:
            self.labelled = as_study(data)
            self.expression = log_expression(self.labelled)
        self._denoised: tuple[Scores, pd.DataFrame] | None = None

    @property
    def scales(self) -> list[str]:
        """The scales that can be shown now."""
        if self.run is not None:
            return ["original", "poe"]
        return ["original"] if self.scores is None else list(TITLES)

    @cached_property
    def original(self) -> pd.DataFrame:
        return centred(self.expression)

    @cached_property
    def _expression_limit(self) -> float:
        return colour_limit(self.original.to_numpy())

    def limit(self, scale: str) -> float:
        """Where the colours saturate. Original and denoised values share a limit."""
        return 1.0 if scale == "poe" else self._expression_limit

    def values(self, scale: str) -> pd.DataFrame:
        """All genes × all samples on one scale, or "levelled": the order's stand-in for POE.

        The fit will take out each sample's overall level, so that should not decide the order.
        """
        if scale == "levelled":
            return centred(self.original.T).T
        if scale == "poe" and (now := self._probabilities(np.arange(len(self.expression)))):
            return pd.DataFrame(now[1] - now[0], self.expression.index, self.expression.columns)
        if scale == "original":
            return self.original
        if self.scores is None:
            return self.original * np.float32(np.nan)
        if scale == "poe":
            return self.scores.poe
        if self._denoised is None or self._denoised[0] is not self.scores:
            self._denoised = self.scores, centred(self.scores.denoised)
        return self._denoised[1]

    def table(self, scale: str, genes: Positions, samples: Positions) -> pd.DataFrame:
        """These genes and samples. Several times faster than `iloc`, which goes by columns."""
        whole = self.values(scale)
        values = whole.to_numpy()[genes].take(samples, axis=1)
        return pd.DataFrame(values, whole.index[genes], whole.columns[samples], copy=False)

    def cell(self, gene: int, sample: int) -> dict[str, float]:
        """What is known of one cell. Missing values are left out."""
        facts: dict[str, Any] = {
            "value": self.expression.iat[gene, sample],
            "centred": centred(self.expression.iloc[gene : gene + 1]).iat[0, sample],
        }
        under = over = np.nan
        if now := self._probabilities(np.array([gene])):
            under, over = now[0][0, sample], now[1][0, sample]
        elif self.run is None and self.scores is not None:
            alone = _one_cell(self.scores, gene, sample)
            under, over = alone.p_under.to_numpy().item(), alone.p_over.to_numpy().item()
            facts["denoised"] = alone.denoised.iat[0, 0]
        facts |= {"under": under, "normal": np.maximum(1 - under - over, 0), "over": over}
        return {name: float(value) for name, value in facts.items() if np.isfinite(value)}

    def panel(self, scale: str, genes: Positions, samples: Positions) -> dict[str, Any]:
        """These genes and samples in full, for the browser to zoom, pan and reorder by itself."""
        values, limit = self.values(scale).to_numpy(), self.limit(scale)
        cells = np.empty((len(genes), len(samples)), np.int8)
        for rows in row_pieces(*cells.shape):
            cells[rows] = levels(fractions(values[genes[rows]], limit)).take(samples, axis=1)
        orders = {"genes": packed_positions(genes), "samples": packed_positions(samples)}
        return self._panel(scale, cells, slice(0, len(genes))) | {"orders": orders}

    def live_panel(
        self, genes: Positions, samples: Positions, part: slice, height: int
    ) -> dict[str, Any]:
        """A screen-sized frame of the run, for `genes[part]`.

        Early sweeps are not yet an estimate, so warm-up fades from the data to the chain's state.
        """
        assert self.run is not None
        rows = genes[part]
        affordable = max(_LIVE_CELLS // len(samples), _FEWEST_LIVE_ROWS)
        if len(rows) > affordable:
            rows = rows[np.arange(affordable) * len(rows) // affordable]
        progress, now = self.run.progress, self._probabilities(rows)
        weight = 0.0 if now is None else min(progress.sweep / max(progress.warmup, 1), 1.0)
        shares = np.zeros((len(rows), self.expression.shape[1]), np.float32)
        if now is not None:
            shares += weight * (now[1] - now[0])
        if weight < 1:
            shares += (1 - weight) * fractions(self.original.to_numpy()[rows], self.limit(""))
        frame = levels(pooled(shares, height)).take(samples, axis=1)
        panel = self._panel("poe" if weight else "original", frame, part)
        if weight:
            panel["title"] = "POE so far" if weight == 1 else "Fading into POE"
        return panel

    def _probabilities(self, rows: Positions) -> tuple[Values, Values] | None:
        return None if self.run is None else self.run.peek(rows)

    def _panel(self, scale: str, cells: Levels, part: slice) -> dict[str, Any]:
        return packed_levels(cells) | {
            "scale": scale,
            "title": TITLES[scale],
            "limit": self.limit(scale),
            "start": part.start,
            "stop": part.stop,
        }


def _one_cell(scores: Scores, gene: int, sample: int) -> Scores:
    """So that a tooltip need not denoise the whole study."""
    row, column = slice(gene, gene + 1), slice(sample, sample + 1)
    under, over, expression = (
        table.iloc[row, column] for table in (scores.p_under, scores.p_over, scores.expression)
    )
    return Scores(under, over, expression, scores.genes.iloc[row], scores.samples.iloc[column])
