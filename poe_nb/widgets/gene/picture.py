"""A still picture of a gene's fit, for places where no widget can run."""

from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from poe_nb.analysis.gene_fit import GeneFit
from poe_nb.analysis.states import Floats
from poe_nb.widgets.picture import Sheet, light_stops, strips_for

_LEFT, _TOP, _WIDTH, _LEGEND = 96, 36, 600, 190
_DENSITY, _POE, _RUG, _GAP = 200, 100, 16, 14
_FINE = 3
"""Pillow does not smooth lines, so a panel is drawn this many times too large, then shrunk."""
_INK, _BAR, _CENSORED, _RULE = "#333333", "#c4c4c4", "#e8e8e8", "#dddddd"


def draw_gene(
    fitted: GeneFit,
    *,
    tracks: pd.DataFrame | None = None,
    density_scale: str = "linear",
    palette: str = "blue-red",
) -> Image.Image:
    """Draw a gene's histogram and densities, its POE curve, and a rug for each annotation.

    Args:
        fitted: The result of `poe.gene_fit`.
        tracks: Sample annotations, matched by id.
        density_scale: "linear" or "sqrt".
        palette: "blue-red" or "green-red".
    """
    if not isinstance(fitted, GeneFit):
        raise TypeError("Expected the result of poe.gene_fit(fit, gene).")
    if density_scale not in ("linear", "sqrt"):
        raise ValueError(f"`density_scale` must be 'linear' or 'sqrt', not {density_scale!r}.")
    stops, samples = light_stops(palette), fitted.samples
    strips = strips_for(tracks, samples.index)
    colours = [strip["colours"] for strip in strips] or [[_INK] * len(samples)]
    poe_top = _TOP + _DENSITY + _GAP
    rug_top = poe_top + _POE + _GAP // 2
    axis = rug_top + _RUG * len(colours) + 10
    sheet = Sheet(_LEFT + _WIDTH + _LEGEND, axis + 34)
    sheet.text(_LEFT, 14, ": ".join(filter(None, [fitted.label, fitted.description])), 100)

    sheet.image.paste(_densities(fitted, density_scale, stops), (_LEFT, _TOP))
    sheet.text(12, _TOP + _DENSITY / 2, "Density" if density_scale == "linear" else "Density, sqrt")

    panel = _Panel(fitted, _POE, -1.1, 1.1)
    for level, word in ((-1, "under"), (0, "normal"), (1, "over")):
        panel.line(fitted.limits, [level, level], _RULE)
        sheet.text(12, poe_top + _POE * (0.5 - level / 2.2), f"POE {level}, {word}")
    panel.line(fitted.curves["value"], fitted.curves["poe"], _INK)
    panel.dots(samples["value"], samples["poe"], colours[0])
    sheet.image.paste(panel.shrunk(), (_LEFT, poe_top))

    for row, row_colours in enumerate(colours):
        panel = _Panel(fitted, _RUG - 4, 0, 1)
        panel.rug(samples["value"], row_colours)
        sheet.image.paste(panel.shrunk(), (_LEFT, rug_top + row * _RUG))
    for row, strip in enumerate(strips):
        sheet.text(12, rug_top + row * _RUG + 6, strip["name"])
        sheet.legend(strip)
    for share in np.linspace(0.05, 0.95, 7):
        value = np.interp(share, (0, 1), fitted.limits)
        sheet.text(_LEFT + share * _WIDTH - 10, axis, f"{value:.3g}")
    censored = "; pale bars are censored values" if samples["censored"].any() else ""
    sheet.text(_LEFT, axis + 18, f"Log expression, less any sample effect{censored}", 100)
    return sheet.image


def _densities(fitted: GeneFit, scale: str, stops: list[str]) -> Image.Image:
    bins, curves = fitted.histogram, fitted.curves
    power = 0.5 if scale == "sqrt" else 1
    highest = np.append(bins["density"], curves["mixture"]).max() or 1
    panel = _Panel(fitted, _DENSITY, 0, 1.03 * highest**power)
    measured = bins["density"] * (1 - bins["censored"] / bins["count"].clip(lower=1))
    for heights, colour in ((bins["density"], _CENSORED), (measured, _BAR)):
        for left, right, height in zip(bins["left"], bins["right"], heights**power, strict=True):
            corners = panel.points([left, left, right, right], [0, height, height, 0])
            panel.pen.polygon(corners, colour, "white", _FINE // 2)
    for name, colour in (("under", stops[0]), ("over", stops[-1]), ("normal", _INK)):
        height = curves[name]
        # Each is drawn only where it rises from the axis, or it would hide the others.
        raised = (height > height.max() * 1e-4).rolling(3, min_periods=1, center=True).max() > 0
        panel.line(curves["value"][raised], height[raised] ** power, colour, 2)
    return panel.shrunk()


class _Panel:
    """A strip as wide as the gene's range of values."""

    def __init__(self, fitted: GeneFit, height: int, low: float, high: float) -> None:
        self._image = Image.new("RGB", (_WIDTH * _FINE, height * _FINE), "white")
        self._corner = np.array([fitted.limits[0], high])
        span = np.array([fitted.limits[1], low]) - self._corner
        self._stretch = (np.array(self._image.size) - _FINE) / span
        self.pen = ImageDraw.Draw(self._image)

    def _pixels(self, x: Any, y: Any) -> Floats:
        pixels: Floats = (np.column_stack([x, y]) - self._corner) * self._stretch
        return pixels

    def points(self, x: Any, y: Any) -> list[float]:
        """Pixels as Pillow takes them, without the missing ones."""
        pixels = self._pixels(x, y)
        return list(pixels[np.isfinite(pixels).all(axis=1)].ravel())

    def _marks(self, x: Any, y: Any, colours: list[str]) -> dict[tuple[int, ...], str]:
        """The colour on top at each pixel that has a mark. Large studies put many on one."""
        pixels = self._pixels(x, y)
        known = np.flatnonzero(np.isfinite(pixels).all(axis=1))
        spots = pixels[known].astype(int).tolist()
        return {tuple(spot): colours[at] for at, spot in zip(known, spots, strict=True)}

    def line(self, x: Any, y: Any, colour: str, width: int = 1) -> None:
        if points := self.points(x, y):
            self.pen.line(points, colour, width * _FINE)

    def dots(self, x: Any, y: Any, colours: list[str]) -> None:
        radius = 2.5 * _FINE
        for spot, colour in self._marks(x, y, colours).items():
            self.pen.ellipse([at + radius * way for way in (-1, 1) for at in spot], colour)

    def rug(self, x: Any, colours: list[str]) -> None:
        for (across, bottom), colour in self._marks(x, np.zeros(len(x)), colours).items():
            self.pen.line([across, bottom, across, 0], colour, _FINE)

    def shrunk(self) -> Image.Image:
        return self._image.reduce(_FINE)
