import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from poe_nb.widgets.raster import colour_limit, fractions, levels, pooled


def test_levels_saturate_and_keep_missing_apart():
    values = np.array([[-9, -2, 0, 1, 9, np.nan]], np.float32)
    assert levels(fractions(values, 2)).tolist() == [[-127, -127, 0, 64, 127, -128]]


def test_pooling_is_the_signed_root_mean_square_of_the_values_present():
    nan = np.nan
    shares = np.array([[1, -1, 1, nan], [0, 0, nan, nan], [0, 0, nan, nan], [0, 0, nan, nan]])
    np.testing.assert_allclose(pooled(shares.astype(np.float32), 1), [[0.5, -0.5, 1, nan]])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 40), st.integers(1, 40))
def test_uneven_pools_use_each_row_once(count, rows):
    shares = np.random.default_rng(count).random((count, 3), np.float32)
    shares[1::3, 0] = np.nan
    pools = (
        np.split(shares, np.arange(1, rows) * count // rows) if rows < count else shares[:, None]
    )
    expected = [np.sqrt(pd.DataFrame(pool**2).mean()) for pool in pools]
    np.testing.assert_allclose(pooled(shares, rows), expected, rtol=1e-5)


def test_flat_or_missing_values_still_get_a_usable_limit():
    assert colour_limit(np.array([[0, np.nan]], np.float32)) == 1
