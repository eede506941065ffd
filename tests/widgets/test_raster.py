import numpy as np

from poe_nb.widgets.raster import colour_limit, fractions, levels, pooled


def test_levels_saturate_and_keep_missing_apart():
    values = np.array([[-9, -2, 0, 1, 9, np.nan]], np.float32)
    assert levels(fractions(values, 2)).tolist() == [[-127, -127, 0, 64, 127, -128]]


def test_pooling_is_the_signed_root_mean_square_of_the_values_present():
    nan = np.nan
    shares = np.array([[1, -1, 1, nan], [0, 0, nan, nan], [0, 0, nan, nan], [0, 0, nan, nan]])
    np.testing.assert_allclose(pooled(shares.astype(np.float32), 1), [[0.5, -0.5, 1, nan]])


def test_flat_or_missing_values_still_get_a_usable_limit():
    assert colour_limit(np.array([[0, np.nan]], np.float32)) == 1
