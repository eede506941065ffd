"""Default fits against known truths, and against each other: python benchmarks/accuracy.py [FOLDER]

FOLDER may hold further studies, each a folder with expression.csv.gz, samples.csv and genes.csv.
"""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np

import poe_nb as poe

MARKERS = {
    "leukemia": [("CD3D", "lineage", "T"), ("RPS4Y1", "sex", "F")],
    "lung": [
        (gene, "histology", group)
        for gene, group in [("KRT5", "SQ"), ("TP63", "SQ"), ("CHGA", "COID"), ("AGER", "NL")]
    ],
}


def fit(data, **options):
    return poe.fit(data, progress=False, **options)


def rms(a, b):
    return np.sqrt(np.nanmean((a.poe - b.poe) ** 2))


def simulated():
    study = poe.simulate()
    found, worst = fit(study), 0.0
    for stated, state in ((found.p_under, -1), (found.p_over, 1)):
        p, happened = stated.to_numpy().ravel(), study.classes.to_numpy().ravel() == state
        bins = np.minimum(p * 10, 9).astype(int)
        worst = max(worst, np.abs(np.bincount(bins, p - happened) / np.bincount(bins)).max())
    print(f"reference simulation: RMS error {rms(found, study.truth):.4f}, calibration {worst:.3f}")
    noise = fit(np.random.default_rng(0).normal(size=(3000, 200)))
    print(f"pure noise: {(noise.poe.abs() > 0.5).to_numpy().mean():.3%} of cells called")


def real(name, study):
    fits = [fit(study, seed=seed) for seed in range(3)]
    pairs, found = list(combinations(fits, 2)), fits[0]
    differing = max(((a.poe - b.poe).abs().mean(axis=1) > 0.1).mean() for a, b in pairs)
    order = np.argsort(found.residuals.to_numpy(), axis=1)
    scores = np.take_along_axis(found.poe.where(found.censored == 0).to_numpy(), order, axis=1)
    floor = found.censored < 0
    called = (found.poe.abs() > 0.5).where(floor)[floor.mean(axis=1) > 0.5].astype(float)
    print(
        f"{name:16} worst of 3 pairs of seeds: {differing:.2%} of genes differ, "
        f"RMS {max(rms(a, b) for a, b in pairs):.4f}; largest fall in POE "
        f"{np.nanmax(np.fmax.accumulate(scores, axis=1) - scores):.1e}"
        + f"; floor cells called, worst gene {called.mean(axis=1).max():.1%}"
        * bool(len(called))
    )
    if name in MARKERS:
        values = study.expression
        other_unit = fit(100 * values if name == "lung" else 0.05 * values - 3)
        print(f"  in another unit: RMS {rms(other_unit, found):.4f}")
    for gene, annotation, group in MARKERS.get(name, []):
        values, labels = found.poe.loc[found.gene_id(gene)], found.samples[annotation]
        rest = values[
            labels == "AD" if name == "lung" else labels.notna() & (labels != group)
        ].abs()
        print(
            f"  {gene}: mean POE {values[labels == group].mean():.2f} in {group}; in the other "
            f"group, mean |POE| {rest.mean():.2f} and {(rest > 0.5).mean():.0%} called"
        )


if __name__ == "__main__":
    simulated()
    for name in poe.datasets.__all__:
        real(name, getattr(poe.datasets, name)())
    for folder in sys.argv[1:]:
        for matrix in sorted(Path(folder).glob("*/expression.csv.gz")):
            beside = matrix.with_name("samples.csv"), matrix.with_name("genes.csv")
            real(matrix.parent.name, poe.read(matrix, *beside))
