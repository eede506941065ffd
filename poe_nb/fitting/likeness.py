"""Whether new samples are enough like a fit's own to be scored against it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from poe_nb.fitting.problem import LEAST_GENES
from poe_nb.model.mixture import Gene
from poe_nb.study.arrays import Array
from poe_nb.study.ranks import row_quantile
from poe_nb.study.summary import some

_SCALE = "Check that `new` is on the same scale as the fit's input, logged or unlogged."
_COMBINE = (
    "Samples from another platform cannot be scored against this fit: fit their study on its "
    "own, and combine the two fits (poe.combine)."
)


class Batch(NamedTuple):
    """Log values and sides of the fitted genes."""

    values: Array
    sides: Array
    genes: "pd.Index[str]"
    samples: "pd.Index[str]"

    def observed(self) -> Array:
        observed: Array = np.isfinite(self.values).sum(axis=0)
        return observed

    def censored(self) -> Array:
        share: Array = np.count_nonzero(self.sides, axis=0) / self.observed()
        return share

    def distance(self, alpha: Array, genes: Gene) -> Array:
        """Each sample's median |r| / σ, among its measured values."""
        z = (self.values - alpha - genes.mu[:, None]) / genes.sigma[:, None]
        return row_quantile(np.where(self.sides == 0, np.abs(z), np.nan).T)

    def contrast(self, genes: Gene) -> Array:
        """How much higher each sample is in the top third of the genes than in the bottom third."""
        low, high = np.quantile(genes.mu, [1 / 3, 2 / 3])
        top, bottom = (self.values[rows].T for rows in (genes.mu >= high, genes.mu <= low))
        contrast: Array = row_quantile(top) - row_quantile(bottom)
        return contrast


class Usual(NamedTuple):
    """How far the fit's own samples go, on each of the measures of `Batch`."""

    ids: "pd.Index[str]"
    observed: int
    censored: float
    distance: float
    contrasts: tuple[float, float]


def usual(fitted: Batch, alpha: Array, genes: Gene) -> Usual:
    contrast = fitted.contrast(genes)
    return Usual(
        fitted.genes,
        fitted.observed().min(),
        fitted.censored().max(),
        np.nanmax(fitted.distance(alpha, genes)),
        (np.fmin.reduce(contrast), np.fmax.reduce(contrast)),
    )


def _refuse(new: Batch, foreign: Array, reason: str) -> None:
    if foreign.any():
        raise ValueError(f"Cannot score {some(new.samples[foreign], 3)}: {reason} {_COMBINE}")


def check_cells(new: Batch, fitted: Usual) -> None:
    """Refuse samples with too few of the fit's genes, or with too many of them censored."""
    genes, found = len(new.values), new.observed()
    _refuse(
        new,
        found < min(max(genes / 4, LEAST_GENES), fitted.observed),
        f"as few as {found.min():,} of the fit's {genes:,} genes have a value. The fit's row ids "
        f"are like {some(fitted.ids[:2])}, and those in `new` like {some(new.genes[:2])}.",
    )
    censored = new.censored()
    _refuse(
        new,
        censored > (1 + fitted.censored) / 2,
        f"up to {censored.max():.0%} of the values are on a floor or ceiling, against at most "
        f"{fitted.censored:.0%} in the fitted samples. {_SCALE}",
    )


def check_levels(new: Batch, alpha: Array, fitted: Usual, genes: Gene) -> None:
    """Refuse samples whose genes are not at the fit's levels, or not on its scale."""
    # Among few genes a median is itself uncertain.
    doubt = 2 / np.sqrt(new.observed())
    distance = new.distance(alpha, genes)
    _refuse(
        new,
        distance > (1.5 + doubt) * fitted.distance,
        f"the typical gene lies up to {np.fmax.reduce(distance):.3g} σ from its normal level, "
        f"against at most {fitted.distance:.2g} σ in the fitted samples. {_SCALE}",
    )
    contrast, (least, most) = new.contrast(genes), fitted.contrasts
    room = (most - least) / 2 + 0.15 * abs(most) + 2 * doubt * np.median(genes.sigma)
    # With genes absent, the thirds are not those of the fit.
    whole = new.observed() >= 0.9 * fitted.observed
    _refuse(
        new,
        whole & ((contrast < least - room) | (contrast > most + room)),
        "the gap between strong and weak genes is unlike that in any fitted sample, as with "
        f"logarithms to another base. {_SCALE}",
    )
