"""Scoring new samples against a frozen fit."""

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from poe_nb.fitting.likeness import Batch, Usual, check_cells, check_levels, usual
from poe_nb.fitting.problem import Problem
from poe_nb.fitting.scores import Scores, beside
from poe_nb.model.mixture import Gene
from poe_nb.study import Study, as_study
from poe_nb.study.arrays import Array, row_pieces
from poe_nb.study.summary import some

if TYPE_CHECKING:
    from poe_nb.fitting.result import Fit

_KNOWN: "WeakKeyDictionary[Fit, tuple[Gene, Array, Usual]]" = WeakKeyDictionary()
"""What takes a pass over a whole fit, kept because samples often come one at a time."""


def transform(fit: "Fit", problem: Problem, new: Any) -> Scores:
    from poe_nb.sampler.frozen import sample_effects
    from poe_nb.sampler.layout import cells_of, rows_of
    from poe_nb.sampler.scoring import means_over
    from poe_nb.sampler.survey import seldom_censored
    from poe_nb.sampler.workers import Workers

    study, rows = as_study(new), problem.rows
    values, sides = problem.preprocessing.apply(_in_fit_order(study, problem))
    given = Batch(values[rows], sides[rows], study.genes.index, study.samples.index)
    draws = Gene(*(fit.draws[name].reshape(-1, len(values)) for name in Gene._fields))
    if fit not in _KNOWN:
        typical = Gene(*(parameter.mean(axis=0)[rows] for parameter in draws))
        own = Batch(problem.values[rows], problem.sides[rows], fit.genes.index, fit.samples.index)
        limits = usual(own, fit.draws["alpha"].mean(axis=(0, 1)), typical)
        _KNOWN[fit] = typical, seldom_censored(own.sides, least_share=0.1), limits
    typical, clear, fitted = _KNOWN[fit]
    check_cells(given, fitted)
    cells = cells_of(given.values, given.sides, np.zeros(values.shape[1], bool))
    under, over = (np.zeros_like(values) for _ in range(2))
    with Workers() as workers:
        alpha = sample_effects(cells, typical, clear, workers)
        check_levels(given, alpha, fitted, typical)

        def score(piece: slice) -> None:
            at = rows[piece]
            under[at], over[at], _ = means_over(draws, at, rows_of(cells, piece), alpha)

        workers.map(score, row_pieces(*cells.values.shape))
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
