"""A still picture of the profile builder, for places where no widget can run."""

from textwrap import fill
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from poe_nb.widgets.colours import PALETTES, PROBABILITIES, blend
from poe_nb.widgets.picture import shortened
from poe_nb.widgets.raster import FULL

_TOP, _ROW, _CELL, _PANEL, _CURVES, _MARGIN = 44, 18, 52, 480, 240, 12
_INK = "#333"
# Pillow's own font has no arrows or Greek.
_PLAIN = str.maketrans({"↑": "+", "↓": "-", "–": "-", "χ": "chi", "²": "2", "\n": " "})


def draw_builder(sheet: dict[str, Any], panel: dict[str, Any], palette: str) -> Image.Image:
    """Draw what the browser is sent."""
    rows, genes = sheet.get("rows", []), sheet.get("genes", [])
    counts = _MARGIN + 44 + _CELL * len(genes) + 8
    left = counts + 190 if rows else _MARGIN
    curves = _CURVES + _ROW * (len(panel["curves"]) + 2) if "curves" in panel else _ROW
    size = left + _PANEL + _MARGIN, _TOP + max(_ROW * len(rows), curves) + _MARGIN
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(11)
    under, _, normal, _, over = PALETTES[palette]["light"]
    for column, gene in enumerate(genes):
        _write(pen, _MARGIN + 44 + (column + 0.5) * _CELL, _TOP - 10, shortened(gene, 7), "mm")
    for index, row in enumerate(rows):
        y = _TOP + index * _ROW
        _write(pen, _MARGIN, y + 9, str(row["profile"]))
        for column, state in enumerate(row["states"]):
            x = _MARGIN + 44 + column * _CELL
            pen.rectangle((x, y, x + _CELL - 3, y + _ROW - 3), (under, normal, over)[state + 1])
        _write(pen, counts, y + 9, f"{row['samples']:,}    {row.get('class', '')[:24]}")
    if rows:
        _write(pen, counts, _TOP - 10, "Samples")

    if panel["kind"] == "samples":
        _write(pen, left, _TOP - 10, "Each sample's probability of each profile")
        levels = np.frombuffer(panel["levels"], np.int8).reshape(len(rows), -1)
        colours = blend(PROBABILITIES["light"], levels[:, panel["order"]] / FULL)
        patch = Image.fromarray(colours).resize((_PANEL, _ROW * len(rows)), Image.Resampling.BOX)
        image.paste(patch, (left, _TOP))
    elif panel["kind"] == "annotation":
        _write(pen, left, _MARGIN, panel["title"])
        step = _PANEL / len(panel["groups"])
        for column, group in enumerate(panel["groups"]):
            middle = left + (column + 0.5) * step
            _write(pen, middle, _TOP - 10, group[: int(step / 7)], "mm")
            for index, own in enumerate(panel["counts"]):
                _write(pen, middle, _TOP + index * _ROW + 9, f"{own[column]:.1f}", "mm")
    elif panel["kind"] == "survival":
        _draw_curves(pen, left, panel)
    else:
        pen.text((left, _MARGIN), fill(panel["text"], 80), _INK)
    return image


def _write(pen: ImageDraw.ImageDraw, x: float, y: float, text: str, anchor: str = "lm") -> None:
    pen.text((x, y), text.translate(_PLAIN), _INK, anchor=anchor)


def _draw_curves(pen: ImageDraw.ImageDraw, left: int, panel: dict[str, Any]) -> None:
    start, bottom = left + 130, _TOP + _CURVES
    per_time = (_PANEL - 140) / panel["last"]
    _write(pen, start, _TOP - 14, panel["title"])
    pen.line([(start, _TOP), (start, bottom), (left + _PANEL, bottom)], _INK)
    for share in (0, 0.5, 1):
        _write(pen, start - 6, bottom - share * _CURVES, f"{share:.0%}", "rm")
    _write(pen, left, bottom + 12, panel["time"][:16])
    for mark in panel["marks"]:
        _write(pen, start + mark * per_time, bottom + 12, f"{mark:g}", "mm")
    for index, curve in enumerate(panel["curves"], 2):
        xs = start + np.repeat(curve["time"], 2)[1:] * per_time
        ys = bottom - np.repeat(curve["survival"], 2)[:-1] * _CURVES
        pen.line(list(zip(xs, ys, strict=True)), curve["colour"], 2)
        y = bottom + index * _ROW
        pen.rectangle((left, y - 4, left + 8, y + 4), curve["colour"])
        _write(pen, left + 13, y, curve["name"][:15])
        for mark, at_risk in zip(panel["marks"], curve["atRisk"], strict=True):
            _write(pen, start + mark * per_time, y, str(at_risk), "mm")
