from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import poe_nb as poe

SHARED = Path(__file__).parents[2] / "shared" / "data"


@cache
def _study(name):
    if hasattr(poe.datasets, name):
        return getattr(poe.datasets, name)()
    if not (SHARED / name).is_dir():
        pytest.skip(f"{name} is not shipped, and ../shared/data/{name} is absent")
    files = "expression.csv.gz", "samples.csv", "genes.csv"
    return poe.Study(*(pd.read_csv(SHARED / name / file, index_col=0) for file in files))


@pytest.fixture(scope="session")
def real_fit():
    """The default fit of a shipped or shared study, made once for each seed. Do not change it."""
    fitted = cache(lambda name, seed: poe.fit(_study(name), seed=seed, progress=False))
    return lambda name, seed=0: fitted(name, seed)
