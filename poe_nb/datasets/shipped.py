"""Reading the files that scripts/build_datasets.py writes."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

from poe_nb.study import Study

_FOLDER = Path(__file__).parent


def load(name: str) -> Study:
    """The shipped study of this name, with its citation and terms."""
    about = tomllib.loads((_FOLDER / "sources.toml").read_text("utf-8"))[name]
    data = _FOLDER / "data"
    # Ids are read as text: some are all digits, and some of those have leading zeros.
    genes = pd.read_csv(data / f"{name}.genes.csv.gz", dtype=str, na_filter=False)
    samples = pd.read_csv(data / f"{name}.samples.csv", dtype={"sample": str})
    genes, samples = genes.set_index("gene"), samples.set_index("sample")
    with np.load(data / f"{name}.npz") as arrays:
        expression = pd.DataFrame(arrays["expression"], index=genes.index, columns=samples.index)
    return Study(expression, samples, genes, name=about.pop("title"), about=about)
