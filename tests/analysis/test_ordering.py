import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.cluster.hierarchy import cophenet, leaves_list, linkage

from poe_nb import Study, centred, cluster
from poe_nb.analysis.ordering import EXACT_ROWS

tables = arrays(
    np.float32,
    array_shapes(min_dims=2, max_dims=2, max_side=9),
    elements=st.sampled_from([np.nan, -3.0, -1.0, 0.0, 0.5, 2.0]),
).map(pd.DataFrame)


def test_the_tree_is_scipys_ward_tree_even_far_from_zero():
    values = np.random.default_rng(0).normal(1000, 1, (80, 15)).astype(np.float32)
    found = cluster(pd.DataFrame(values))
    np.testing.assert_allclose(cophenet(found.linkage), cophenet(linkage(values, "ward")), 1e-4)
    assert found.positions.tolist() == leaves_list(found.linkage).tolist()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(tables)
def test_any_table_gets_a_permutation_of_its_labels(table):
    table.index = [f"g{row}" for row in table.index]
    before = table.copy()
    found = cluster(table)
    assert sorted(found.ids) == sorted(table.index)
    assert found.ids.equals(table.index[found.positions])
    pd.testing.assert_frame_equal(table, before)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(tables)
def test_centring_takes_out_each_rows_median(table):
    medians = [row.dropna().median() if row.notna().any() else 0 for _, row in table.iterrows()]
    np.testing.assert_allclose(centred(table), table.sub(medians, axis=0), atol=1e-6)


def test_an_unlogged_study_is_logged_before_it_is_centred():
    logs = pd.DataFrame(np.random.default_rng(0).normal(9, 1.5, (200, 21)))
    expected = logs.sub(logs.median(axis=1), axis=0)
    np.testing.assert_allclose(centred(Study(2**logs)), expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_cheap_order_keeps_small_blocks_together(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([-1.0, 0.0, 1.0], (EXACT_ROWS * 3, 100), p=[0.02, 0.95, 0.03])
    blocks = rng.permutation(len(values))[:48].reshape(6, 8)
    for rows in blocks:
        values[np.ix_(rows, rng.permutation(100)[:15])] = rng.choice([-1, 1])
    found = cluster(pd.DataFrame(values))
    assert found.linkage is None
    assert sorted(found.positions) == list(range(len(values)))
    assert np.ptp(np.argsort(found.positions)[blocks], axis=1).max() < 12


def test_the_cheap_order_copes_with_rows_that_are_all_alike():
    found = cluster(pd.DataFrame(np.zeros((EXACT_ROWS + 1, 4))))
    assert sorted(found.positions) == list(range(EXACT_ROWS + 1))
    assert "approximate" in repr(found)
