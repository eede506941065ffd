import os

import pytest

from .lab import CHROMIUM_SETTING, find_chromium, open_lab


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """One JupyterLab server and one browser for all the browser tests."""
    chromium = find_chromium()
    if chromium is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"No Chromium: put it on PATH, or set {CHROMIUM_SETTING} to its executable.")
    with open_lab(tmp_path_factory.mktemp("lab"), chromium) as lab:
        yield lab


@pytest.fixture(scope="module")
def shared_notebook(lab):
    with lab.notebook() as notebook:
        notebook.run("import numpy as np, pandas as pd, poe_nb as poe")
        yield notebook


@pytest.fixture
def notebook(shared_notebook):
    """An empty notebook with np, pd and poe imported. A module's tests share its kernel."""
    shared_notebook.clear()
    yield shared_notebook
    shared_notebook.check()
