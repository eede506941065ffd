import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from poe_nb.analysis.combining.likeness import Likeness


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 999), st.lists(st.integers(3, 2000), min_size=1, max_size=4))
def test_it_gives_the_correlations_whatever_was_asked_before(seed, counts):
    rng = np.random.default_rng(seed)
    values = (rng.normal(100, 3, (2000, 1)) + rng.normal(size=(2000, 9))).astype(np.float32)
    values[rng.random(values.shape) < 0.05] = np.nan
    order = rng.permutation(2000)
    likeness = Likeness(values, order)
    for count in counts:
        kept = pd.DataFrame(values[order[:count]].T, dtype=float)
        expected = kept.fillna(kept.mean()).T.corr()
        np.testing.assert_allclose(likeness.over(count), expected, atol=1e-4)
        np.testing.assert_array_equal(likeness.over(count), Likeness(values, order).over(count))


def test_a_flat_sample_is_like_no_other():
    values = np.random.default_rng(0).normal(size=(1500, 4)).astype(np.float32)
    values[:, 2] = 0.7
    found = Likeness(values, np.arange(1500)).over(1300)
    assert not found[2].any()
    assert not found[:, 2].any()
