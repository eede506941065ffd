"""Preparing a miner and moving a slider, beside one float32 exponential for every cell.

python benchmarks/mining.py
"""

from time import perf_counter

import numpy as np
import pandas as pd

import poe_nb as poe


def seconds(work, *arguments, **options):
    start = perf_counter()
    work(*arguments, **options)
    return perf_counter() - start


def lone_genes(genes, samples):
    """The slowest case: every gene is coherent and none has company, so no search ends early."""
    rng = np.random.default_rng(0)
    draw = rng.random((genes, samples), np.float32)
    under, over = (
        pd.DataFrame(side ** rng.uniform(4, 60, (genes, 1)).astype(np.float32))
        for side in (1 - draw, draw)
    )
    under, over = ((2 * p).clip(upper=1).where(p > 1e-3, 0) for p in (under, over))
    symbols = pd.DataFrame({"symbol": under.index.astype(str)})
    return poe.Scores(under, over, over - under, symbols, pd.DataFrame(index=under.columns))


def report(name, scores):
    values = scores.p_over.to_numpy()
    baseline = min(seconds(np.exp, values) for _ in range(5))
    prepare = min(seconds(poe.Miner, scores) for _ in range(3))
    miner = poe.Miner(scores)
    moves = [
        seconds(miner.mine, under, over, sets, coherence=threshold, agreement=threshold)
        for under, over in [(0.05, 0.15), (0, 0.1), (0.2, 0.05), (0, 0.25), (0.3, 0.3)]
        for sets in (4, 8)
        for threshold in (0.2, 0.5, 0.8)
    ]
    timings = {"prepare": prepare, "median move": np.median(moves), "slowest move": max(moves)}
    print(f"{name}, {values.shape[0]:,} × {values.shape[1]:,}")
    for label, time in timings.items():
        print(f"  {label:<14}{1000 * time:7.0f} ms {time / baseline:7.1f} × np.exp of the matrix")


if __name__ == "__main__":
    report("no company", lone_genes(12_625, 128))
    report("no company", lone_genes(20_000, 1_000))
    report("leukaemia", poe.fit(poe.datasets.leukemia(), progress=False))
