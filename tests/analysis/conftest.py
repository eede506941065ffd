import numpy as np
import pandas as pd
import pytest

from poe_nb import Scores


def _scores(under, over, symbols=None, **annotations):
    genes = pd.Index([f"g{row}" for row in range(len(under))])
    samples = pd.Index([f"s{column}" for column in range(len(under[0]))])
    under, over = (pd.DataFrame(p, genes, samples, dtype=np.float32) for p in (under, over))
    return Scores(
        under,
        over,
        over - under,
        pd.DataFrame({"symbol": genes.str.upper() if symbols is None else symbols}, genes),
        pd.DataFrame(annotations, samples),
    )


@pytest.fixture(scope="session")
def scores_of():
    """Makes Scores from p⁻ and p⁺, with genes g0, g1, … (symbols G0, G1, …) and samples s0, …"""
    return _scores


@pytest.fixture(scope="session")
def random_scores():
    """Makes Scores in which no state is near certain."""

    def make(genes, samples, seed=0, missing=0.0, **options):
        rng = np.random.default_rng(seed)
        p = 0.01 + 0.97 * rng.dirichlet([0.6] * 3, (genes, samples))
        p[:, 1:][rng.random((genes, samples - 1)) < missing] = np.nan
        return _scores(p[..., 0], p[..., 2], **options)

    return make


@pytest.fixture(scope="session")
def cell():
    """P(state) of one cell, written apart from the package: a gap has its gene's average."""

    def probability(scores, gene, sample, state):
        under, over = (
            scores.p_under.iloc[gene].astype(float),
            scores.p_over.iloc[gene].astype(float),
        )
        row = {-1: under, 0: 1 - under - over, 1: over}[state]
        return row.fillna(row.mean()).iloc[sample]

    return probability
