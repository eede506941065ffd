"""How well studies mix, and how well classes carry between platforms: POE beside z-scores.

    python benchmarks/combining.py [FOLDER]

FOLDER holds breast_nki/ and breast_vdx/, each with expression.csv.gz, samples.csv and genes.csv.
Without it the breast figures are left out. The lung studies come from lung_studies().
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

import poe_nb as poe


def fitted(studies):
    return {name: poe.fit(study, progress=False) for name, study in studies.items()}


def quality(score, called, truth):
    auc = mannwhitneyu(score[truth], score[~truth]).statistic / truth.sum() / (~truth).sum()
    return f"AUC {auc:.2f}, balanced {(called[truth].mean() + (~called[~truth]).mean()) / 2:.2f}"


def carry(fits, merged, genes, known, truth):
    """Build a class on the first study's labels, and score it on the second's."""
    (first, source), (second, _) = fits.items()
    profiles = poe.profiles(source, genes)
    counts = profiles.against(known)
    typical = counts.index[counts[True] / known.sum() > counts[False] / (~known).sum()]
    # The middle of the two groups' mean z-scores, in the first study, is the z-scores' cut.
    z = merged.z_scores.loc[[merged.gene_id(gene) for gene in genes]].fillna(0)
    old, new = (z.loc[:, merged.samples["study"] == name].to_numpy() for name in (first, second))
    inside, outside = old[:, known].mean(axis=1), old[:, ~known].mean(axis=1)
    signs = np.sign(inside - outside)
    z_score = pd.Series(signs @ new - signs @ (inside + outside) / 2, fits[second].samples.index)
    strict = {
        gene: "over" if sign > 0 else "under" for gene, sign in zip(genes, signs, strict=True)
    }

    print(" ", ", ".join(genes))
    for label, members, target in (
        ("POE, profiles typical of the class", typical.tolist(), merged.part(second)),
        (f"POE, the one profile {'/'.join(strict.values())}", strict, merged.part(second)),
        ("POE, typical profiles, not combined", typical.tolist(), fits[second]),
    ):
        p = profiles.merge({"in": members}).apply(target).probabilities["in"][truth.index]
        print(f"    {label:44}{quality(p, p > 0.5, truth)}")
    z_score = z_score[truth.index]
    print(f"    {'z-scores':44}{quality(z_score, z_score > 0, truth)}")


def lung():
    fits = fitted(poe.datasets.lung_studies())
    merged = poe.combine(fits)
    print(merged, merged.case_mix, sep="\n")
    print(merged.mixing(merged.samples["histology"] == "AD").round(2).to_string())
    own = np.hstack([fit.poe.loc[merged.genes.index] for fit in fits.values()])
    survive = (merged.poe.to_numpy() * np.sign(own) > 0.5)[np.abs(own) > 0.9].mean()
    print(f"calls with |POE| > 0.9 that are still calls: {survive:.2%}")


def leukaemia():
    fits = fitted({"leukemia": poe.datasets.leukemia(), "golub": poe.datasets.golub()})
    merged = poe.combine(fits)
    print(merged)
    known, lineage = fits["leukemia"].samples["lineage"] == "T", fits["golub"].samples["lineage"]
    best = poe.associate(merged.part("leukemia"), known).table.index.tolist()
    for genes in (*([gene] for gene in best[:3]), best[:3]):
        carry(fits, merged, genes, known, lineage[lineage != "myeloid"] == "T")


def breast(folder):
    def study(name):
        files = "expression.csv.gz", "samples.csv", "genes.csv"
        return poe.Study(*(pd.read_csv(folder / name / file, index_col=0) for file in files))

    fits = fitted({name: study(name) for name in ("breast_nki", "breast_vdx")})
    merged = poe.combine(fits)
    print(merged)
    for genes in (["ESR1"], ["ESR1", "GATA3", "TBC1D9"]):
        carry(fits, merged, genes, *(fit.samples["er"] == 0 for fit in fits.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", help="where the breast studies are")
    folder = parser.parse_args().folder
    leukaemia()
    if folder:
        breast(folder)
    lung()
