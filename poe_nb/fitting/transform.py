"""Scoring new samples against a frozen fit."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from poe_nb.fitting.preprocess import Array
from poe_nb.fitting.problem import LEAST_GENES, Problem
from poe_nb.fitting.scores import Scores, beside
from poe_nb.model.mixture import Gene
from poe_nb.study import Study, as_study
from poe_nb.study.ranks import row_quantile
from poe_nb.study.summary import some

if TYPE_CHECKING:
    from poe_nb.fitting.result import Fit

_LEAST_SHARE = 0.25
_FURTHER = 1.5
"""A sample is refused if it lies this many times further out than any that was fitted."""
_SCALE = "Check that it is on the same scale as the fit's input, logged or unlogged."
_COMBINE = (
    "Samples from another platform cannot be scored against this fit: fit their study on its "
    "own, and combine the two fits (poe.combine)."
)


def transform(fit: "Fit", problem: Problem, new: Any) -> Scores:
    from poe_nb.sampler.frozen import sample_effects, score
    from poe_nb.sampler.workers import Workers

    study, rows = as_study(new), problem.rows
    values, sides = problem.preprocessing.apply(_in_fit_order(study, problem))
    _check_coverage(study, values[rows], problem)
    cells = values[rows], sides[rows]
    _check_censoring(study, *cells, problem)
    draws = Gene(*(fit.draws[name][..., rows].reshape(-1, len(rows)) for name in Gene._fields))
    typical = Gene(*(parameter.mean(axis=0) for parameter in draws))
    fitted_alpha = fit.draws["alpha"].mean(axis=(0, 1))
    usual = _distance(problem.values[rows] - fitted_alpha, problem.sides[rows], typical)
    under, over = (np.zeros_like(values) for _ in range(2))
    with Workers() as workers:
        alpha = sample_effects(*cells, typical, workers)
        _check_platform(study, _distance(cells[0] - alpha, cells[1], typical), usual, len(rows))
        under[rows], over[rows] = score(*cells, 0, alpha, draws, workers)
    # The fit knows nothing of a gene that it never saw.
    unknown = np.isnan(values) | (problem.status == "empty")[:, None]
    under[unknown] = over[unknown] = np.nan
    labels = fit.genes.index, study.samples.index
    p_under, p_over, expression = (pd.DataFrame(m, *labels) for m in (under, over, values))
    samples = beside(study.samples, {"alpha": alpha.astype(float)})
    return Scores(p_under, p_over, expression, fit.genes.copy(), samples)


def _in_fit_order(study: Study, problem: Problem) -> Array:
    """The new values in the rows and precision of the fit's input. An absent gene is NaN."""
    wanted, given = problem.study.expression, study.expression
    if given.shape[1] == 0:
        raise ValueError("`new` has no samples.")
    if isinstance(given.index, pd.RangeIndex) and not isinstance(wanted.index, pd.RangeIndex):
        raise ValueError(
            "`new` has no gene ids. Pass a DataFrame or Series whose index holds the fit's ids, "
            f"such as {some(wanted.index, 3)}."
        )
    matched = given.set_axis(given.index.astype(str)).reindex(wanted.index.astype(str))
    return matched.to_numpy(wanted.dtypes.iloc[0])


def _check_coverage(study: Study, values: Array, problem: Problem) -> None:
    found = np.isfinite(values).sum(axis=0)
    fewest_fitted = np.isfinite(problem.values[problem.rows]).sum(axis=0).min()
    needed = min(max(_LEAST_SHARE * len(values), LEAST_GENES), fewest_fitted)
    if (found < needed).any():
        raise ValueError(
            f"Sample {some(study.samples.index[found < needed], 3)} has values for only "
            f"{found.min():,} of the fit's {len(values):,} genes. The fit's row ids are like "
            f"{some(problem.study.genes.index[:2])}, and those in `new` like "
            f"{some(study.genes.index[:2])}. {_COMBINE}"
        )


def _check_censoring(study: Study, values: Array, sides: Array, problem: Problem) -> None:
    def share(values: Array, sides: Array) -> Array:
        result: Array = np.count_nonzero(sides, axis=0) / np.isfinite(values).sum(axis=0)
        return result

    usual = share(problem.values[problem.rows], problem.sides[problem.rows]).max()
    found = share(values, sides)
    if (foreign := found > (1 + usual) / 2).any():
        raise ValueError(
            f"Sample {some(study.samples.index[foreign], 3)} has {found.max():.0%} of its values "
            f"on a floor or ceiling, and the fitted samples at most {usual:.0%}. "
            f"{_SCALE} {_COMBINE}"
        )


def _distance(levels: Array, sides: Array, genes: Gene) -> Array:
    """Each sample's median |r| / σ. A limit that the normal level lies beyond says nothing."""
    z = (levels - genes.mu[:, None]) / genes.sigma[:, None]
    return row_quantile(np.where(sides * z < 0, np.nan, np.abs(z)).T)


def _check_platform(study: Study, distance: Array, usual: Array, genes: int) -> None:
    # Among few genes the median itself is uncertain.
    slack = _FURTHER + 2 / np.sqrt(genes)
    foreign = distance > slack * np.nanmax(usual)
    if foreign.any():
        raise ValueError(
            f"Sample {some(study.samples.index[foreign], 3)} does not look like the fitted "
            f"samples: its typical gene lies {distance[foreign].min():.3g} σ or more from the "
            f"normal level, and theirs at most {np.nanmax(usual):.2g} σ. {_SCALE} {_COMBINE}"
        )
