"""The probability that a gene follows a pattern, and that genes follow the same one."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import Genes, by_sample, named_rows, require_scores
from poe_nb.analysis.states import FLOOR, STATES, Floats, filled, state_probabilities
from poe_nb.fitting.scores import Scores
from poe_nb.study.arrays import row_pieces
from poe_nb.study.summary import some


class SetAgreement(NamedTuple):
    """How well a set of genes agrees, as natural logarithms."""

    log_q: float
    """log q(G₀): the sum over pairs of genes of log P(the two agree in every sample)."""
    log_all_agree: float
    """log P(all the genes agree in every sample). For two genes it equals `log_q`."""


def pattern_log_probability(fit: Scores, pattern: Any) -> "pd.Series[float]":
    """For each gene, the natural logarithm of the probability that it follows the pattern.

    Args:
        fit: A fit, or any other scores.
        pattern: −1 (under), 0 (normal) or 1 (over) for each sample, as a list in sample order or
            a Series or dict by sample id. A sample that is NaN or left out may be in any state.

    Each probability counts for at least 1e-6. A missing value has its gene's state frequencies.
    """
    given = by_sample(require_scores(fit), pattern, "pattern")
    samples = np.flatnonzero(given.notna())
    wanted = given.iloc[samples]
    if strange := [value for value in wanted.unique() if value not in STATES]:
        raise ValueError(
            f"A pattern holds -1 (under), 0 (normal), 1 (over) or NaN (any), not {some(strange)}."
        )
    state = wanted.to_numpy(np.intp) + 1
    result = np.empty(len(fit.genes))
    for rows in row_pieces(*fit.p_over.shape):
        chosen = filled(state_probabilities(fit, rows))[state, :, samples]
        result[rows] = np.log(np.maximum(chosen, FLOOR)).sum(axis=0)
    return pd.Series(result, index=fit.genes.index, name="log_probability")


def set_agreement(fit: Scores, genes: Genes) -> SetAgreement:
    """log q(G₀) of the genes (ids or symbols), and the exact log-probability that all agree.

    Each probability counts for at least 1e-6. A missing value has its gene's state frequencies.
    """
    rows = named_rows(require_scores(fit), genes)
    if not rows.size:
        raise ValueError("`genes` is empty. Name the genes of the set.")
    return agreement_of(state_probabilities(fit, rows))


def agreement_of(states: Floats) -> SetAgreement:
    """The same from states × genes × samples."""
    p = np.maximum(filled(states), FLOOR)
    p /= p.sum(axis=0)
    log_q = sum(
        np.log(np.einsum("et,egt->gt", p[:, gene], p[:, :gene])).sum() for gene in range(p.shape[1])
    )
    with np.errstate(invalid="ignore"):  # A gene with no values makes the answer NaN.
        log_all_agree = np.logaddexp.reduce(np.log(p).sum(axis=1), axis=0).sum()
    return SetAgreement(float(log_q), float(log_all_agree))
