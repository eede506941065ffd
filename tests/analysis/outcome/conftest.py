import numpy as np
import pytest


@pytest.fixture
def trial(scores_of):
    """The data frame `d` of the R calls in these tests (R's survival 3.5-3). Gene g0 is `p`."""
    p = [0.9, 0.7, -0.1, 0.8, 0, 0.2, -0.6, 0.1, -0.8, -0.3]
    p += [1, 0.1, 0.6, 0.4, -0.2, 0.5, 0, -0.9, 0.3, -0.5]
    poe = np.array([p, np.zeros(20), np.arange(20) == 10, [np.nan, *p[1:]]])
    return scores_of(
        np.maximum(-poe, 0),
        np.maximum(poe, 0),
        t=[3, 5, 5, 8, 10, 12, 12, 15, 18, 20, 2, 4, 4, 6, 9, 9, 11, 14, 16, 22],
        e=[int(event) for event in "11101101011101110110"],
        s=["a"] * 10 + ["b"] * 10,
        g=list("xxyxzyyzyzxyxxzyzyxz"),
    )
