import pandas as pd
import pytest

from poe_nb.fitting.normals import normal_mask

SAMPLES = pd.DataFrame({"tissue": ["T", "NL", None, "NL"], "site": list("TTab")}, list("wxyz"))
MASK = [False, True, False, True]


@pytest.mark.parametrize(
    "normals",
    [
        ["z", "x"],
        {"x", "z"},
        SAMPLES.index[MASK],
        MASK,
        (SAMPLES["tissue"] == "NL")[::-1],
        SAMPLES["tissue"].astype("string") == "NL",
        {"tissue": "NL"},
        {"tissue": ["NL"]},
        "NL",
    ],
)
def test_each_way_of_naming_them_agrees(normals):
    assert normal_mask(normals, SAMPLES).tolist() == MASK


@pytest.mark.parametrize(
    ("normals", "message"),
    [
        (["x", "q"], "names q"),
        ([True], "mask of 1 values"),
        ([0, 1, 0, 1], "True and False"),
        ([], "no sample"),
        ({"organ": "NL"}, "have tissue, site"),
        ({"tissue": "nl"}, "values are T, NL"),
        ("T", "a value of tissue, site"),
    ],
)
def test_a_mistake_is_named(normals, message):
    with pytest.raises(ValueError, match=message):
        normal_mask(normals, SAMPLES)
