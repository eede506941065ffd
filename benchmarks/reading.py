"""poe.read against pandas.read_csv on one CSV: python benchmarks/reading.py [GENES SAMPLES]."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from poe_nb import read

REPEATS = 3


def main(genes: int = 20_000, samples: int = 1_000) -> None:
    random = np.random.default_rng(0)
    values = random.normal(8, 2, (samples, genes)).round(4)
    readers = {
        "poe.read": lambda path: read(path).expression,
        "pandas.read_csv": lambda path: pd.read_csv(path, index_col=0),
    }
    for missing in (0, 0.02):
        columns = {"gene": pa.array([f"g{i}" for i in range(genes)])}
        for i, column in enumerate(values):
            columns[f"s{i}"] = pa.array(column, mask=random.random(genes) < missing)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "matrix.csv"
            pyarrow.csv.write_csv(pa.table(columns), path)
            best, tables = dict.fromkeys(readers, np.inf), {}
            for name in [*readers] * REPEATS:
                start = time.perf_counter()
                tables[name] = readers[name](path)
                best[name] = min(best[name], time.perf_counter() - start)
        np.testing.assert_allclose(*tables.values())
        times = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in best.items())
        ratio = best["poe.read"] / best["pandas.read_csv"]
        print(f"{genes:,} × {samples:,}, {missing:.0%} missing: {times}; ratio {ratio:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
