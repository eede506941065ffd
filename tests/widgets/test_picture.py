import numpy as np
import pandas as pd
import pytest
from PIL import ImageColor

from poe_nb import draw_heatmap
from poe_nb.widgets.colours import MISSING, PALETTES
from poe_nb.widgets.picture import shortened


def where(picture, colour):
    """The rows and columns of the pixels of this colour, left of the legend."""
    return np.nonzero((np.asarray(picture)[:, :660] == ImageColor.getrgb(colour)).all(axis=2))


@pytest.mark.parametrize("palette", PALETTES)
def test_cells_are_drawn_where_they_stand_in_the_table(palette):
    picture = draw_heatmap(pd.DataFrame([[-1, 1], [np.nan, 0]]), limits=[1], palette=palette)
    stops = PALETTES[palette]["light"]
    (under_y, under_x), (over_y, over_x), (missing_y, missing_x) = (
        np.median(where(picture, colour), axis=1) for colour in (stops[0], stops[-1], MISSING)
    )
    assert under_y == over_y < missing_y
    assert under_x == pytest.approx(missing_x, abs=2)
    assert under_x < over_x


def test_a_small_block_shows_among_many_genes():
    values = np.zeros((12_000, 10))
    values[6000:6005, :5] = 1
    drawn = np.asarray(draw_heatmap(pd.DataFrame(values), limits=[1]))[50:400, 100]
    assert drawn[:, 2].min() < 150


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"palette": "rainbow"}, "blue-red"),
        ({"tracks": pd.DataFrame({"a": [1]}, ["other"])}, "row for every sample"),
        ({"limits": [1, 2]}, "one for each table"),
        ({"limits": [0]}, "positive"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        draw_heatmap(pd.DataFrame([[1.0]]), **options)


def test_an_id_is_cut_in_its_middle_and_a_phrase_at_its_end():
    assert shortened("ENSG00000141510", 7) == "EN…1510"
    assert shortened("squamous cell", 7) == "squamo…"
