"""A study made ready for the sampler."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from poe_nb.fitting.preprocess import Preprocessing, learn_preprocessing, varying
from poe_nb.fitting.scale import out_of_scale
from poe_nb.fitting.settings import Settings
from poe_nb.study import Study
from poe_nb.study.arrays import Array
from poe_nb.study.summary import counted, some

LEAST_GENES = 10
LEAST_SAMPLES = 6
_LEAST_VALUES = 3
UNFITTED = ["empty", "too few values", "constant", "wholly censored"]


@dataclass(frozen=True)
class Problem:
    """Log values and sides for the whole study, and which of them the sampler gets."""

    study: Study
    settings: Settings
    preprocessing: Preprocessing
    values: Array
    sides: Array
    normals: Array
    status: Array
    """For each gene: "fitted", or else one of `UNFITTED`."""

    @property
    def rows(self) -> Array:
        return np.flatnonzero(self.status == "fitted")

    def labelled(self, matrix: Array) -> pd.DataFrame:
        labels = self.study.expression
        return pd.DataFrame(matrix, labels.index, labels.columns, copy=False)


def problem_of(study: Study, settings: Settings, normals: Array) -> Problem:
    raw = study.expression.to_numpy()
    _check_size(int(varying(raw).sum()) if raw.size else 0, raw.shape[1])
    if normals.all():
        raise ValueError("`normals` selects every sample, which leaves none to compare with them.")
    preprocessing = learn_preprocessing(raw, settings.scale, settings.floor, settings.ceiling)
    values, sides = preprocessing.apply(raw)
    observed = np.count_nonzero(raw == raw, axis=1)
    one_sided = np.abs(sides.sum(axis=1, dtype=np.int32)) == observed
    status = np.select(
        [observed == 0, observed < _LEAST_VALUES, ~varying(raw), one_sided],
        UNFITTED,
        "fitted",
    )
    fitted = status == "fitted"
    if fitted.sum() < LEAST_GENES:
        raise ValueError(
            f"Only {counted(int(fitted.sum()), 'gene')} could be fitted, and a fit needs "
            f"{LEAST_GENES}. The others have under {_LEAST_VALUES} values, or lie wholly on a "
            "floor or ceiling. Check `data`, `floor` and `ceiling`."
        )
    if preprocessing.scale == "log" and len(wide := study.samples.index[out_of_scale(raw)]):
        raise ValueError(
            f"The values of {some(wide)} spread over 20 times as widely as those of the other "
            "samples, which look logged. Put all samples on one scale, or drop what is no sample."
        )
    measured = (sides == 0) & (raw == raw) & fitted[:, None]
    if len(blank := study.samples.index[~measured.any(axis=0)]):
        raise ValueError(
            f"Sample {some(blank)} has no measured value: every gene is missing, on a floor or "
            "on a ceiling. Drop it."
        )
    return Problem(study, settings, preprocessing, values, sides, normals, status)


def _check_size(genes: int, samples: int) -> None:
    if samples < LEAST_SAMPLES or genes < LEAST_GENES:
        raise ValueError(
            f"A fit needs at least {LEAST_GENES} genes that vary and {LEAST_SAMPLES} samples, but "
            f"`data` has {counted(genes, 'such gene')} and {counted(samples, 'sample')}. Genes go "
            "in rows. To score a few samples against an earlier fit, use fit.transform."
        )
