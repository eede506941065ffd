"""Combined studies with a known structure, for the comparison's tests and the charts'."""

import numpy as np
import pandas as pd

import poe_nb as poe

MARKUP, FORMULA = "<img src=x onerror=alert(1)>", "=1+1"


def _study(seed, samples, level, share_of_a):
    """g0 to g19 are over in group "a" and g20 to g39 in group "b". The rest is noise."""
    rng = np.random.default_rng(seed)
    group = np.where(np.arange(samples) < share_of_a * samples, "a", "b")
    group[-samples // 4 :] = "c"
    over = np.zeros((60, samples))
    over[:20, group == "a"] = over[20:40, group == "b"] = 0.95
    over += rng.uniform(0, 0.05, over.shape)
    mu = level + rng.normal(0, 2, 60)
    values = mu[:, None] + 3 * over + rng.normal(0, 0.4, over.shape)
    values[5, 0] = over[5, 0] = np.nan
    ids = pd.Index([f"g{gene}" for gene in range(60)])
    columns = pd.Index([FORMULA, *(f"s{sample}" for sample in range(1, samples))])
    symbols = [MARKUP, FORMULA, *(f"SYM{gene}" for gene in range(2, 60))]
    return poe.Scores(
        *(pd.DataFrame(v, ids, columns, np.float32) for v in (0 * over, over, values)),
        genes=pd.DataFrame({"symbol": symbols, "mu": mu}, ids),
        samples=pd.DataFrame({"group": group, "alpha": 0.0}, columns),
    )


def planted_platforms():
    """Three studies. The second has far more of group "a" than the others."""
    studies = _study(0, 60, 7, 0.15), _study(1, 48, 0, 0.65), _study(2, 40, 12, 0.15)
    return poe.combine(dict(zip(["first", MARKUP, FORMULA], studies, strict=True)))
