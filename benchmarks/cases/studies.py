"""The studies that every case is run on, and the files that are kept of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import poe_nb as poe

SIZES = {
    "small": (500, 40),
    "genome": (12_625, 128),
    "large": (20_000, 1_000),
    "cohort": (2_000, 10_000),
}
GENOME_CELLS = int(np.prod(SIZES["genome"]))
KINDS = ["plain", "gaps"]
ON_FLOOR, MISSING = 0.2, 0.05


@dataclass(frozen=True)
class Subject:
    """One size and kind of study. `sweeps` is None for the default fit."""

    size: str
    kind: str
    folder: Path
    sweeps: int | None

    def __str__(self) -> str:
        gaps = f"{ON_FLOOR:.0%} on a floor, {MISSING:.0%} missing"
        kind = "plain" if self.kind == "plain" else gaps
        return "{:,} × {:,}, {}".format(*self.shape, kind)

    @property
    def shape(self) -> tuple[int, int]:
        return SIZES[self.size]

    @property
    def cells(self) -> int:
        return int(np.prod(self.shape))

    @property
    def fit_file(self) -> Path:
        return self.folder / f"{self.size}-{self.kind}-{self.sweeps or 'default'}.h5ad"

    def study(self) -> poe.Study:
        """Its samples have a "group" that some genes follow, a "time" and an "event"."""
        rng = np.random.default_rng(0)
        study, groups = _leukemia() if self.size == "genome" else _planted(*self.shape, rng)
        values = study.expression.to_numpy(float, copy=True)
        if self.kind == "gaps":
            np.maximum(values, np.quantile(values[::7], ON_FLOOR), out=values)
            values[rng.random(values.shape, np.float32) < MISSING] = np.nan
        samples = pd.DataFrame({"group": groups}, study.samples.index)
        samples["time"] = rng.exponential(1000, len(samples)).round()
        samples["event"] = rng.binomial(1, 0.6, len(samples))
        return poe.Study(pd.DataFrame(values, *study.expression.axes), samples, study.genes)

    def csv_file(self) -> Path:
        import pyarrow as pa
        import pyarrow.csv

        path = self.folder / f"{self.size}-{self.kind}.csv"
        if not path.exists():
            table = self.study().expression.round(4).reset_index(names="gene")
            unfinished = path.with_suffix(".part")
            pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), unfinished)
            unfinished.rename(path)
        return path


def varied_genes(fit: poe.Scores) -> list[Any]:
    """Ten genes with many calls."""
    return fit.p_over.iloc[:500].var(axis=1).nlargest(10).index.tolist()


def halves(fit: poe.Scores) -> dict[str, poe.Scores]:
    """Every other sample, as two studies to combine."""
    matrices = fit.p_under, fit.p_over, fit.expression
    return {
        name: poe.Scores(
            *(matrix.iloc[:, first::2].copy() for matrix in matrices),
            fit.genes,
            fit.samples.iloc[first::2],
        )
        for first, name in enumerate(["even", "odd"])
    }


def _leukemia() -> tuple[poe.Study, np.ndarray]:
    study = poe.datasets.leukemia()
    return study, study.samples["lineage"].to_numpy()


def _planted(genes: int, samples: int, rng: np.random.Generator) -> tuple[poe.Study, np.ndarray]:
    """Two groups each raise 1% of the genes. The others have no company, which slows mining."""
    study = poe.simulate(genes, samples, seed=1)
    groups = rng.choice(["A", "B", "C"], samples, p=[0.15, 0.25, 0.6])
    raises = rng.choice(["A", "B", ""], genes, p=[0.01, 0.01, 0.98])
    return poe.Study(study.expression + 2.5 * (raises[:, None] == groups)), groups
