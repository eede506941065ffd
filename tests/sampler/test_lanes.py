import numpy as np
import pytest
from numba import njit
from scipy import stats
from scipy.special import erfcx

from poe_nb.model.gauss import gauss
from poe_nb.sampler.lanes import WIDTH, load, store, uniform


@pytest.mark.parametrize(
    ("function", "inputs", "relative", "absolute"),
    [
        (np.exp2, np.linspace(-120, 120, 4096), 5e-7, 0),
        (gauss, np.linspace(-11, 11, 4096), 1e-5, 0),
        (gauss, np.geomspace(11.3, 1e3, 4096), 0, 1e-37),
        (np.exp, np.linspace(-79, 79, 4096), 1e-5, 0),
        (np.log, np.geomspace(1e-36, 1e36, 4096), 5e-7, 2e-7),
        (np.log, np.linspace(0.5, 2, 4096), 1e-6, 1e-7),
        (erfcx, np.geomspace(1e-6, 1e4, 4096), 1e-5, 0),
        (np.sin, np.linspace(-np.pi, np.pi, 4096), 0, 1e-6),
        (np.cos, np.linspace(-np.pi, np.pi, 4096), 0, 1e-6),
    ],
)
def test_functions_match_their_float64_versions(function, inputs, relative, absolute):
    @njit
    def apply(values):
        for g in range(0, len(values), WIDTH):
            store(values, g, function(load(values, g)))

    values = inputs.astype(np.float32)
    expected = function(values.astype(float))
    apply(values)
    np.testing.assert_allclose(values, expected, rtol=relative, atol=absolute)


@njit
def fill(streams, out):
    for row in range(len(out)):
        store(out, (row, 0), uniform(streams, 0))


def test_streams_follow_xoshiro128_plus_and_are_uniform():
    streams = np.random.default_rng(0).integers(1, 2**32, (4, WIDTH)).astype(np.uint32)
    s, expected = [int(word) for word in streams[:, 3]], []
    for _ in range(50):
        expected.append(((s[0] + s[3]) % 2**32 // 2**9 + 0.5) / 2**23)
        shifted = (s[1] << 9) % 2**32
        for to, source in ((2, 0), (3, 1), (1, 2), (0, 3)):
            s[to] ^= s[source]
        s[2] ^= shifted
        s[3] = (s[3] << 11) % 2**32 | s[3] >> 21
    out = np.zeros((200_000, WIDTH), np.float32)
    fill(streams, out)
    assert out[:50, 3].tolist() == expected
    assert stats.kstest(out.ravel(), "uniform").pvalue > 0.01
    assert np.abs(np.corrcoef(out.T) - np.eye(WIDTH)).max() < 0.01
