"""A still heatmap, for places where no widget can run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from poe_nb.study.summary import counted
from poe_nb.widgets.colours import MISSING, PALETTES, blend
from poe_nb.widgets.raster import (
    FULL,
    MISSING_LEVEL,
    Values,
    colour_limit,
    fractions,
    levels,
    pooled,
)
from poe_nb.widgets.tracks import Track, tracks_of

_WIDTH, _HEIGHT, _MARGIN, _LINE = 640, 400, 12, 14
_LABELS, _LEGEND, _GAP = 116, 170, 10
_LONGEST_LABEL = 15


def draw_heatmap(
    *tables: pd.DataFrame,
    titles: Sequence[str] = (),
    limits: Sequence[float] = (),
    tracks: pd.DataFrame | None = None,
    symbols: "pd.Series[str] | None" = None,
    palette: str = "blue-red",
) -> Image.Image:
    """Draw tables of genes × samples side by side, in the order in which they are given.

    Args:
        tables: Values around 0, such as POE or centred expression, all with the same labels.
        titles: One for each table.
        limits: For each table, the size of value at which the colours saturate.
        tracks: Sample annotations, matched by id, to show above each table.
        symbols: What to call the genes, matched by id.
        palette: "blue-red" or "green-red".
    """
    stops = light_stops(palette)
    if not tables or any(table.empty or table.shape != tables[0].shape for table in tables):
        raise ValueError("Give one or more tables of the same shape, none of them empty.")
    if {len(titles), len(limits)} - {0, len(tables)} or min(limits, default=1) <= 0:
        raise ValueError("`titles` and `limits` need one for each table, and limits are positive.")
    genes, samples = tables[0].axes
    strips = strips_for(tracks, samples)

    top = _MARGIN + _LINE * (len(strips) + 1) + 6
    width = (_WIDTH + _GAP) // len(tables) - _GAP
    sheet = Sheet(_MARGIN + _WIDTH + _LABELS + _LEGEND, top + _HEIGHT + 90)
    for index, table in enumerate(tables):
        values = table.to_numpy(np.float32)
        limit = limits[index] if limits else colour_limit(values)
        title = titles[index] if titles else ""
        left = _MARGIN + index * (width + _GAP)
        sheet.text(left, _MARGIN, title, 40)
        sheet.paste(
            matrix_pixels(fractions(values, limit), width, stops), left, top, width, _HEIGHT
        )
        for row, strip in enumerate(strips, 1):
            sheet.paste(strip_pixels(strip), left, _MARGIN + row * _LINE, width, _LINE - 2)
        sheet.sample_labels(list(map(str, samples)), left, top + _HEIGHT + 4, width)
        sheet.ramp(title, stops, f"{-limit:g}", f"{limit:g}")
    for row, strip in enumerate(strips, 1):
        sheet.text(_MARGIN + _WIDTH + 5, _MARGIN + (row + 0.4) * _LINE, strip["name"])
        sheet.legend(strip)
    called = genes if symbols is None else symbols.reindex(genes).fillna("")
    sheet.gene_labels([str(a or b) for a, b in zip(called, genes, strict=True)], top)
    return sheet.image.crop((0, 0, sheet.image.width, sheet.bottom + _MARGIN))


def light_stops(palette: str) -> list[str]:
    """A palette's colours on white."""
    if palette not in PALETTES:
        raise ValueError(f"`palette` must be {' or '.join(map(repr, PALETTES))}, not {palette!r}.")
    return PALETTES[palette]["light"]


def strips_for(tracks: pd.DataFrame | None, samples: "pd.Index[Any]") -> list[Track]:
    """The annotations' colours for these samples, in their order."""
    if tracks is None:
        return []
    columns = tracks.index.get_indexer(samples)
    if (columns < 0).any():
        raise ValueError("`tracks` needs a row for every sample. Its index must hold their ids.")
    strips = tracks_of(tracks)
    for strip in strips:
        strip["labels"] = [strip["labels"][column] for column in columns]
        strip["colours"] = [strip["colours"][column] for column in columns]
    return strips


def strip_pixels(strip: Track) -> NDArray[np.uint8]:
    """A track as one row of RGB."""
    return np.array([list(map(_rgb, strip["colours"]))], np.uint8)


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def matrix_pixels(shares: Values, width: int, stops: list[str]) -> NDArray[np.uint8]:
    colours = blend(stops, np.linspace(0, 1, 2 * FULL + 1))
    lookup = np.vstack([np.array(_rgb(MISSING), np.uint8), colours])
    shrunk = levels(pooled(pooled(shares, _HEIGHT).T, width).T)
    return np.asarray(lookup[shrunk.astype(int) - MISSING_LEVEL])


class Sheet:
    """An image, and how far down its legend column and its drawing as a whole have reached."""

    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGB", (width, height), "white")
        self.bottom = 0
        self._pen = ImageDraw.Draw(self.image)
        self._font = ImageFont.load_default(11)
        self._legend_x, self._legend_y = width - _LEGEND, _MARGIN

    def text(self, x: float, y: float, text: str, longest: int = _LONGEST_LABEL) -> None:
        self._pen.text((x, y), shortened(text, longest), "#333", self._font, anchor="lm")
        self.bottom = min(max(self.bottom, int(y)), self.image.height - _MARGIN)

    def paste(self, pixels: NDArray[np.uint8], x: int, y: int, width: int, height: int) -> None:
        patch = Image.fromarray(pixels).resize((width, height), Image.Resampling.NEAREST)
        self.image.paste(patch, (x, y))

    def gene_labels(self, labels: list[str], top: int) -> None:
        step = _HEIGHT / len(labels)
        if step < 10:
            labels, step = [counted(len(labels), "gene")], _HEIGHT
        for row, label in enumerate(labels):
            self.text(_MARGIN + _WIDTH + 5, top + (row + 0.5) * step, label)

    def sample_labels(self, labels: list[str], left: int, top: int, width: int) -> None:
        step = width / len(labels)
        if step < 10:
            self.text(left + width / 2 - 30, top + 8, counted(len(labels), "sample"))
            return
        lying = Sheet(self.image.height - top, width)
        for column, label in enumerate(labels):
            lying.text(0, width - (column + 0.5) * step, label, 12)
        self.image.paste(lying.image.transpose(Image.Transpose.ROTATE_270), (left, top))
        self.bottom = self.image.height - _MARGIN

    def ramp(self, title: str, stops: list[str], low: str, high: str) -> None:
        x, y = self._legend_x, self._legend_y
        self.text(x, y, title, 26)
        self.paste(blend(stops, np.linspace(0, 1, 130))[None], x, y + 10, 130, 10)
        self.text(x, y + 29, low)
        self.text(x + 130 - self._font.getlength(high), y + 29, high)
        self._legend_y += 54

    def legend(self, strip: Track) -> None:
        entries, x = strip["legend"], self._legend_x
        if strip["numeric"]:
            stops = [entry["colour"] for entry in entries]
            self.ramp(strip["name"], stops, entries[0]["label"], entries[-1]["label"])
            return
        self.text(x, self._legend_y, strip["name"], 26)
        for entry in entries[:13]:
            y = self._legend_y = self._legend_y + _LINE
            self._pen.rectangle((x, y - 4, x + 9, y + 5), entry["colour"])
            self.text(x + 15, y, entry["label"], 24)
        self._legend_y += 24


def shortened(text: str, longest: int) -> str:
    text = " ".join(text.split())
    if len(text) <= longest:
        return text
    # Ids differ at their ends, where a phrase says most at its start.
    end = 0 if " " in text else round(0.6 * (longest - 1))
    return f"{text[: longest - 1 - end]}…{text[len(text) - end :]}"
