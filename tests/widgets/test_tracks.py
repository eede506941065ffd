import numpy as np
import pandas as pd

import poe_nb as poe
from poe_nb.widgets.colours import AMOUNTS, MISSING
from poe_nb.widgets.tracks import default_tracks, track


def test_categories_keep_their_own_order_and_missing_comes_last():
    found = track(pd.Series(pd.Categorical(["low", None, "high"], ["low", "mid", "high"])))
    assert [entry["label"] for entry in found["legend"]] == ["low", "high", "missing"]
    assert found["labels"] == ["low", "missing", "high"]
    assert found["colours"][1] == MISSING
    assert len(set(found["colours"])) == 3


def test_amounts_span_the_ramp():
    found = track(pd.Series([10, 20, 30, 40, 50, 60, None], dtype="Int64"))
    assert found["numeric"]
    assert [found["colours"][at] for at in (0, 5, 6)] == [AMOUNTS[0], AMOUNTS[-1], MISSING]


def test_a_few_numbers_or_mixed_values_are_categories():
    assert track(pd.Series([0.0, 1.0, np.nan]))["labels"] == ["0", "1", "missing"]
    assert track(pd.Series([1, "x", 1]))["labels"] == ["1", "x", "1"]


def test_only_groupings_are_shown_by_default():
    samples = pd.DataFrame(
        {"id": list("abcdefgh"), "same": 1, "age": range(8), "sex": ["f", "m"] * 4}
    )
    assert default_tracks(samples) == ["sex"]


def test_defaults_skip_mostly_missing_columns_and_prefer_names():
    columns = {"rare": ["a", "b", "a"] + [None] * 5, "days": [1, 2] * 4, "sex": ["f", "m"] * 4}
    assert default_tracks(pd.DataFrame(columns)) == ["sex", "days"]


def test_an_annotation_keeps_its_colours_whatever_else_is_shown():
    samples = pd.DataFrame({"sex": list("fmfmfm"), "stage": list("abcabc"), "site": list("xxxyyy")})
    heatmap = poe.Heatmap(poe.Study(pd.DataFrame(np.eye(6)), samples))
    _, stage, site = heatmap._tracks
    assert not set(stage["colours"]) & set(site["colours"])
    heatmap.tracks = ["site", "stage"]
    assert heatmap._tracks == [site, stage]
    heatmap.close()
