"""Scores with a known picture, for the widgets' tests in Python and in the browser."""

import numpy as np
import pandas as pd

from poe_nb import Scores

HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", '$x$ "quoted"\n\\']


def planted_scores(genes=40, samples=20):
    """All normal, but for these rows and columns:

    g0 to g4 are over in the first quarter of the samples, which are the group "a";
    g10 to g14 are under in the last quarter; g20 is missing in the first half.
    """
    ids = pd.Index([f"g{gene}" for gene in range(genes)])
    columns = pd.Index([f"s{sample}" for sample in range(samples)])
    quarter = samples // 4
    over, under = np.zeros((2, genes, samples), np.float32)
    over[:5, :quarter] = under[10:15, -quarter:] = 1
    over[20, : samples // 2] = under[20, : samples // 2] = np.nan
    noise = np.random.default_rng(0).normal(0, 0.3, over.shape).astype(np.float32)
    symbols = [f"SYM{gene}" for gene in range(genes - len(HOSTILE))] + HOSTILE
    annotations = {
        "group": ["a"] * quarter + ["b"] * (samples - quarter),
        "age": np.linspace(80, 30, samples),
        HOSTILE[0]: [HOSTILE[1], HOSTILE[0]] * (samples // 2),
        "alpha": 0.0,
    }
    return Scores(
        *(pd.DataFrame(v, ids, columns) for v in (under, over, 7 + 3 * (over - under) + noise)),
        genes=pd.DataFrame({"symbol": symbols, "mu": 7.0}, ids),
        samples=pd.DataFrame(annotations, columns),
    )
