import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from poe_nb.sampler.coordinates import Point, Side, gene_at, point_of


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.builds(
        Point, *(st.floats(*span) for span in [(-2, 2), (-1, 1), *[(-6, 0)] * 2, *[(-6, 6)] * 2])
    ),
    st.floats(0, 20),
    st.integers(0, 500),
)
def test_the_map_inverts_and_has_the_stated_jacobian(point, extreme, cells):
    sides = Side(-extreme, cells, 0.7), Side(extreme / 2, cells, 1.3)
    gene, jacobian = gene_at(point, *sides, 3.0)
    assert min(gene.kappa_under, gene.kappa_over) > 3 * gene.sigma
    np.testing.assert_allclose(point_of(gene, *sides, 3.0), point, atol=1e-6)
    nudged, _ = gene_at(Point(*point[:4], point[4] + 1e-6, point[5] + 1e-6), *sides, 3.0)
    slopes = (nudged.kappa_under - gene.kappa_under) * (nudged.kappa_over - gene.kappa_over) / 1e-12
    assert abs(np.log(slopes / jacobian)) < 1e-3
