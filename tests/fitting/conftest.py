import numpy as np
import pytest

import poe_nb as poe


@pytest.fixture
def fit():
    return lambda data, **options: poe.fit(data, progress=False, **options)


@pytest.fixture
def rms():
    return lambda a, b: float(np.sqrt(np.nanmean((np.asarray(a) - np.asarray(b)) ** 2)))


@pytest.fixture
def matrix():
    return poe.simulate(300, 60, seed=1).expression


@pytest.fixture(scope="session")
def small_fit():
    return poe.fit(poe.simulate(300, 60, seed=1), progress=False)
