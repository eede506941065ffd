"""The result of a fit."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from poe_nb.fitting.diagnostics import Diagnostics
from poe_nb.fitting.problem import UNFITTED, Problem
from poe_nb.fitting.scores import CALL, Scores, beside
from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage
from poe_nb.study.arrays import Array
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import counted, some

if TYPE_CHECKING:
    from poe_nb.fitting.run import Run

_SPLIT_CALLS = 0.3
"""A gene whose values fall in two halves is marked if at least this share of it is called."""


class Posterior(NamedTuple):
    """What the sampler found, in the study's order."""

    p_under: Array
    p_over: Array
    chain_gap: Array
    halved: Array
    draws: dict[str, Array]
    thin: int
    sweeps: int


class Fit(Scores):
    """A study on the probability scale, with the posterior that put it there.

    Attributes:
        study: The input.
        genes: Annotations; the posterior mean and 95% interval (`_low`, `_high`) of mu, sigma,
            pi_under, pi_over, kappa_under and kappa_over; `split`; and `status`.
        samples: Annotations; alpha with its interval; and `known_normal`.
        censored: −1 where a value is on a floor, 1 on a ceiling, and otherwise 0.
        draws: Arrays of chain × draw (× gene or sample), by parameter name, thinned.
        sweeps: How many sweeps each chain made, warm-up included.
    """

    def __init__(self, problem: Problem, posterior: Posterior) -> None:
        self._problem, self._posterior = problem, posterior
        self.study, self.draws, self.sweeps = problem.study, posterior.draws, posterior.sweeps
        self.censored = problem.labelled(problem.sides)
        samples = _intervals(self.draws, ["alpha"])
        samples["known_normal"] = problem.normals
        genes = _intervals(self.draws, list(Gene._fields))
        # An unfitted gene has a level all the same, so that it has denoised values.
        level = np.flatnonzero((problem.status != "fitted") & (problem.status != "empty"))
        genes["mu"][level] = np.nanmean(problem.values[level] - samples["alpha"], axis=1)
        halves = posterior.p_over[posterior.halved]
        genes["split"] = posterior.halved.copy()
        called = (halves > CALL).sum(axis=1) / np.isfinite(halves).sum(axis=1)
        genes["split"][posterior.halved] = called >= _SPLIT_CALLS
        genes["status"] = problem.status.astype(object)
        super().__init__(
            problem.labelled(posterior.p_under),
            problem.labelled(posterior.p_over),
            problem.labelled(problem.values),
            beside(self.study.genes, genes),
            beside(self.study.samples, samples),
        )

    @cached_property
    def second_stage(self) -> pd.DataFrame:
        """The mean and 95% interval of each parameter that the genes share."""
        rows = {name: _mean_low_high(self.draws[name])[:, 0] for name in SecondStage._fields}
        return pd.DataFrame.from_dict(rows, orient="index", columns=["mean", "low", "high"])

    @cached_property
    def diagnostics(self) -> Diagnostics:
        """R-hat, effective sample sizes, the unsettled genes and a verdict."""
        return Diagnostics(self.study, self._problem.settings, self._posterior)

    def transform(self, new: Any) -> Scores:
        """Score new samples against this fit, each on its own.

        Args:
            new: A Study, DataFrame (genes × samples), AnnData or one sample's Series, on the
                same platform and scale as the fit's input. Genes are matched by id.
        """
        from poe_nb.fitting.transform import transform

        return transform(self, self._problem, new)

    def replay(self, pace: float | None = None, paused: bool = False) -> "Run":
        """Run this fit again in the background. On one machine and release, its states repeat."""
        from poe_nb.fitting.run import Run

        return Run(self._problem, pace=pace, paused=paused, sweeps=self.sweeps)

    def save(self, path: str | PathLike[str]) -> None:
        """Write everything to an .h5ad file, for `poe.load`. A failure leaves an old file whole."""
        from poe_nb.fitting.storage import save

        save(self, self._problem, self._posterior, path)

    def to_arviz(self) -> Any:
        """The draws of the fitted genes, α and the second stage, as ArviZ's own object."""
        try:
            import arviz
            import xarray
        except ImportError as error:
            raise ImportError("to_arviz needs ArviZ: pip install arviz") from error

        fitted, variables = self._problem.rows, {}
        for name, values in self.draws.items():
            axes = ["chain", "draw", "sample" if name == "alpha" else "gene"][: values.ndim]
            variables[name] = axes, values[..., fitted] if "gene" in axes else values
        chains, draws = self.draws["mu"].shape[:2]
        labels = {"gene": self.genes.index[fitted].tolist(), "sample": self.samples.index.tolist()}
        posterior = xarray.Dataset(
            variables, dict(chain=range(chains), draw=range(draws), **labels)
        )
        # ArviZ 1, which needs Python 3.12, renamed its converter.
        return (getattr(arviz, "convert_to_datatree", None) or arviz.convert_to_inference_data)(
            posterior
        )

    def _summary(self) -> tuple[str, dict[str, str]]:
        problem, labels = self._problem, gene_labels(self.genes)
        missing = np.isnan(problem.values).mean()
        limits = [
            f"{_share(share)} of cells are on a {limit}"
            for side, limit in ((-1, "floor"), (1, "ceiling"))
            if (share := (problem.sides == side).mean())
        ]
        unfitted = [
            f"{counted(len(names), 'gene')} {status}: {some(names)}"
            for status in UNFITTED
            if len(names := labels[problem.status == status])
        ]
        split, normals = labels[self.genes["split"]], int(problem.normals.sum())
        return f"POE fit of {self.study.name or 'a study'}: {self._size()}", {
            "values": problem.preprocessing.describe(problem.values),
            "censored": "; ".join(limits),
            "missing": f"{_share(missing)} of cells, left out" if missing else "",
            "normal is": f"the level of {counted(normals, 'known normal')}"
            if normals
            else "each gene's largest class",
            "calls": self._calls(),
            "split in half": f"{some(split)} (the lower half is normal)" if len(split) else "",
            "not fitted": "; ".join(unfitted),
            "sampler": f"2 chains of {self.sweeps:,} sweeps, seed {problem.settings.seed}",
            "verdict": self.diagnostics.verdict,
        }


def _share(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _mean_low_high(draws: Array) -> Array:
    """Three rows: the means of chains × draws × quantities, and the ends of their 95% intervals."""
    pooled = draws.reshape(draws.shape[0] * draws.shape[1], -1)
    # With n draws, the i-th smallest sits at the quantile i / (n + 1).
    outer = max(round(0.025 * (len(pooled) + 1)) - 1, 0)
    rows = np.empty((3, pooled.shape[1]))
    # A few columns at a time stay in the cache.
    for first in range(0, pooled.shape[1], 256):
        ordered = pooled[:, first : first + 256].T.copy()
        ordered.sort(axis=1)
        means = ordered.mean(axis=1, dtype=float)
        rows[:, first : first + 256] = means, ordered[:, outer], ordered[:, -1 - outer]
    return rows


def _intervals(draws: dict[str, Array], names: list[str]) -> dict[str, Array]:
    with ThreadPoolExecutor() as pool:
        summaries = pool.map(_mean_low_high, (draws[name] for name in names))
    return {
        name + suffix: column
        for name, summary in zip(names, summaries, strict=True)
        for suffix, column in zip(("", "_low", "_high"), summary, strict=True)
    }
