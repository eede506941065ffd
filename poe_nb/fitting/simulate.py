"""Studies drawn from the model, with their truth."""

import numpy as np
import pandas as pd

from poe_nb.fitting.memory import check_memory
from poe_nb.fitting.scores import Scores
from poe_nb.fitting.settings import check_whole
from poe_nb.model.mixture import curve_of, probabilities
from poe_nb.model.priors import SecondStage
from poe_nb.model.simulation import draw_cells, draw_genes
from poe_nb.study import Study

_REFERENCE = SecondStage(7.0, 1.5, 4.0, 0.64, -3.0, 0.8, -2.5, 0.8, 1 / 0.7, 1.0)
_ALPHA_SD = 0.2
_MOST_PI = 0.3


class SimulatedStudy(Study):
    """A Study that knows how it was made.

    Attributes:
        truth: Scores from the true parameters, which are in its `genes` and `samples`.
        classes: Each cell's hidden class: −1, 0 or 1.
    """

    truth: Scores
    classes: pd.DataFrame


def simulate(
    genes: int = 3000, samples: int = 200, *, seed: int = 0, k: float = 5.0, **second_stage: float
) -> SimulatedStudy:
    """Draw a log-scale study from the model. Each π is capped at 0.3.

    Args:
        k: Each κ is kσ plus an exponential.
        second_stage: Changes to the defaults, named as in `fit.second_stage`.
    """
    check_whole("genes", genes, least=1)
    check_whole("samples", samples, least=1)
    check_memory(genes, samples)
    if strangers := second_stage.keys() - SecondStage._fields:
        raise TypeError(f"{strangers.pop()!r} is not one of {', '.join(SecondStage._fields)}.")
    rng = np.random.default_rng(seed)
    true = draw_genes(_REFERENCE._replace(**second_stage), k, genes, rng)
    true = true._replace(
        pi_under=np.minimum(true.pi_under, _MOST_PI), pi_over=np.minimum(true.pi_over, _MOST_PI)
    )
    alpha = rng.normal(0, _ALPHA_SD, samples)
    alpha -= alpha.mean()
    residuals, classes = draw_cells(true, samples, rng)
    under, over = probabilities(residuals.T, curve_of(true))

    labels = _ids("gene", genes), _ids("sample", samples)
    values = pd.DataFrame(true.mu[:, None] + alpha + residuals, *labels)
    study = SimulatedStudy(values, name="Simulated study")
    study.classes = pd.DataFrame(classes, *labels)
    study.truth = Scores(
        pd.DataFrame(under.T, *labels),
        pd.DataFrame(over.T, *labels),
        study.expression,
        study.genes.assign(**true._asdict()),
        study.samples.assign(alpha=alpha),
    )
    return study


def _ids(prefix: str, count: int) -> "pd.Index[str]":
    return pd.Index([f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)])
