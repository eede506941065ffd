"""One gene's values under a mixture of the user's choosing."""

import math
from collections.abc import Hashable
from numbers import Real

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import require_scores
from poe_nb.analysis.gene_fit import GeneFit, curves_of
from poe_nb.fitting.scores import CALL, Scores
from poe_nb.model import mixture


class MixtureTrial(GeneFit):
    """A `GeneFit` whose parameters, curves, probabilities and calls are those of the trial.

    The histogram and the limits stay those of the fit. `curves` also has p_under and p_over.

    Attributes:
        fitted: The fit's own parameters.
        log_likelihood, fitted_log_likelihood: Of the gene's values, under each set of parameters.
    """

    parameters: mixture.Gene

    def __init__(self, scores: Scores, gene: Hashable, changes: dict[str, float]) -> None:
        super().__init__(scores, gene)
        if not self.parameters:
            raise ValueError(
                f"{self.label} has no fitted mixture to start from. "
                "Choose a gene that varies, in the result of poe.fit."
            )
        self.fitted = self.parameters
        self.parameters = tried = changed(self.fitted, changes)
        curve, seen = mixture.curve_of(tried), self.samples.dropna(subset="value")
        self.log_likelihood = _log_likelihood(seen, tried)
        self.fitted_log_likelihood = _log_likelihood(seen, self.fitted)

        under, over = mixture.censored_probabilities(*_cells(seen, tried), curve)
        scored = np.column_stack([over - under, under, over])
        self.samples.loc[seen.index, ["poe", "p_under", "p_over"]] = scored
        self.under, self.over = (float(np.mean(side * (over - under) > CALL)) for side in (-1, 1))

        self.curves = curves_of(tried, self.limits)
        along = mixture.probabilities(self.curves["value"].to_numpy() - tried.mu, curve)
        self.curves["p_under"], self.curves["p_over"] = along

    def _summary(self) -> tuple[str, dict[str, str]]:
        _, facts = super()._summary()
        score = f"{self.log_likelihood:,.1f}; the fit's is {self.fitted_log_likelihood:,.1f}"
        return f"A trial mixture for {self.label}", {"log-likelihood": score, **facts}


def try_mixture(fit: Scores, gene: Hashable, **parameters: float) -> MixtureTrial:
    """Score a gene's values under other parameters than the fitted ones. The fit is not changed.

    The model's priors and constraints do not apply, and every sample counts as a tumour.

    Args:
        fit: The result of `poe.fit`.
        gene: A row id or a symbol.
        parameters: Any of mu, sigma, pi_under, pi_over, kappa_under and kappa_over.
            The others keep their fitted values.
    """
    return MixtureTrial(require_scores(fit), fit.gene_id(gene), parameters)


def changed(gene: mixture.Gene, changes: dict[str, float]) -> mixture.Gene:
    """The parameters with these changes, if they still describe a mixture."""
    for name, value in changes.items():
        if name not in gene._fields:
            raise TypeError(f"{name!r} is not one of {', '.join(gene._fields)}.")
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise ValueError(f"`{name}` must be a finite number, not {value!r}.")
        if name != "mu" and value <= 0:
            raise ValueError(f"`{name}` must be above 0, not {value!r}.")
    gene = gene._replace(**{name: float(value) for name, value in changes.items()})
    if mixture.pi_normal(gene) <= 0:
        raise ValueError(
            f"`pi_under` ({gene.pi_under:g}) and `pi_over` ({gene.pi_over:g}) must add up to "
            "less than 1, to leave room for the normal class."
        )
    return gene


def _cells(samples: pd.DataFrame, gene: mixture.Gene) -> tuple[mixture.Values, mixture.Values]:
    return samples["value"].to_numpy() - gene.mu, samples["censored"].to_numpy(float)


def _log_likelihood(samples: pd.DataFrame, gene: mixture.Gene) -> float:
    factor, exponent = mixture.censored_density(*_cells(samples, gene), mixture.curve_of(gene))
    return float(np.sum(np.log(mixture.peak(gene) * factor) + exponent / mixture.LOG2_E))
