"""A still comparison, for places where no widget can run."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from poe_nb.widgets.colours import MISSING
from poe_nb.widgets.tracks import Track

_WIDTH, _LEFT, _PANEL, _GAP, _ROW, _MAP, _LINE = 900, 110, 300, 20, 44, 220, 16
_MOST_KEYS = 14


def draw_comparison(
    studies: dict[str, Any], gene: dict[str, Any], mixing: dict[str, Any], colouring: Track | None
) -> Image.Image:
    """The gene's values by study above the samples' maps, from what `panels` gives."""
    names, titles = studies["names"], studies["titles"]
    strips, rows = 48, _ROW * len(names)
    maps = strips + rows + 70
    notes = [f"Case mix: {note}." for note in studies["caseMix"]]
    image = Image.new("RGB", (_WIDTH, maps + _MAP + _LINE * (len(notes) + 1)), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(12)
    colours = colouring["colours"] if colouring else [MISSING] * len(studies["heights"])

    def write(x: float, y: float, text: str, longest: int = 130, anchor: str = "lm") -> None:
        pen.text((x, y), " ".join(text.split())[:longest], "#333", font, anchor=anchor)

    def dots(left: int, top: int, height: int, title: str, x: Any, y: Any) -> None:
        write(left, top - 10, title)
        pen.rectangle((left, top, left + _PANEL, top + height), outline="#ccc")
        across, down = left + 6 + (_PANEL - 12) * x, top + height * y
        for sample in np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(x))):
            a, b = across[sample], down[sample]
            pen.ellipse((a - 2, b - 2, a + 2, b + 2), colours[sample])

    write(_LEFT, 14, f"{gene['label']}: {gene['note']}")
    write(_LEFT, maps - 32, f"{mixing['kept']:,} genes kept, at {mixing['threshold']:.2f} or more")
    for row, name in enumerate(names):
        write(_LEFT - 8, strips + (row + 0.5) * _ROW, name, 15, "rm")
    for side, (strip, points) in enumerate(zip(gene["strips"], mixing["maps"], strict=True)):
        left, scale = _LEFT + side * (_PANEL + _GAP), strip["scale"]
        ends = [-1, 1] if scale in ("separate", "combined") else None
        x, low, high = _fractions(strip["values"], ends)
        dots(left, strips, rows, titles[scale], x, np.array(studies["heights"]) / len(names))
        write(left, strips + rows + 10, f"{low:.3g}")
        write(left + _PANEL, strips + rows + 10, f"{high:.3g}", anchor="rm")
        title = f"{mixing['shares'][scale]:.0%} of neighbours from own study"
        y = 0.97 - 0.94 * _fractions(points["y"])[0]
        dots(left, maps, _MAP, title, _fractions(points["x"])[0], y)
    for line, entry in enumerate(colouring["legend"][:_MOST_KEYS] if colouring else []):
        left, top = _LEFT + 2 * (_PANEL + _GAP), strips + line * _LINE
        pen.rectangle((left, top, left + 9, top + 9), entry["colour"])
        write(left + 15, top + 5, entry["label"], 20)
    for line, note in enumerate(notes, 1):
        write(_LEFT, maps + _MAP + line * _LINE, note)
    return image


def _fractions(values: list[float | None], ends: Any = None) -> tuple[Any, float, float]:
    numbers = np.array(values, float)
    known = numbers[np.isfinite(numbers)]
    low, high = ends or ((known.min(), known.max()) if known.size else (0, 0))
    return (numbers - low) / (high - low or 1), low, high
