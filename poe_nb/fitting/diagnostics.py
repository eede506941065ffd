"""Whether a fit can be trusted."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from poe_nb.fitting.convergence import r_hat_and_ess
from poe_nb.fitting.settings import Settings, default_sweeps
from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage
from poe_nb.study import Study
from poe_nb.study.genes import gene_labels
from poe_nb.study.summary import Summarised, counted, some

if TYPE_CHECKING:
    from poe_nb.fitting.result import Posterior

UNSETTLED_GAP = 0.1
_TOLERATED_SHARE = 0.01


class Diagnostics(Summarised):
    """How well the chains agree. The verdict rests on POE, which is what the fit is for."""

    def __init__(self, study: Study, settings: Settings, posterior: "Posterior") -> None:
        self._study, self._settings, self._posterior = study, settings, posterior

    @cached_property
    def genes(self) -> pd.DataFrame:
        """For each gene, its parameters' largest R-hat and smallest effective sample size
        among the thinned draws, and `chain_gap`, the chains' mean difference in POE."""
        r_hat, ess = zip(
            *(r_hat_and_ess(self._posterior.draws[n]) for n in Gene._fields), strict=True
        )
        return self._study.genes[["symbol"]].assign(
            r_hat=np.max(r_hat, axis=0),
            ess=np.min(ess, axis=0),
            chain_gap=self._posterior.chain_gap,
        )

    @cached_property
    def samples(self) -> pd.DataFrame:
        """R-hat and effective sample size of each sample's α."""
        r_hat, ess = r_hat_and_ess(self._posterior.draws["alpha"])
        return pd.DataFrame({"r_hat": r_hat, "ess": ess}, self._study.samples.index)

    @cached_property
    def second_stage(self) -> pd.DataFrame:
        """R-hat and effective sample size of the parameters that the genes share."""
        names = list(SecondStage._fields)
        r_hat, ess = r_hat_and_ess(np.stack([self._posterior.draws[n] for n in names], axis=2))
        return pd.DataFrame({"r_hat": r_hat, "ess": ess}, names)

    @property
    def unsettled(self) -> "pd.Index[str]":
        """The ids of the genes whose POE differs between the chains by over 0.1, worst first."""
        gap = pd.Series(self._posterior.chain_gap, self._study.genes.index)
        return gap[gap > UNSETTLED_GAP].sort_values(ascending=False).index

    @property
    def cut_short(self) -> bool:
        """Whether the fit ended, or was inspected, before its planned length."""
        return self._posterior.sweeps < self._settings.sweeps

    @property
    def verdict(self) -> str:
        done, planned = self._posterior.sweeps, self._settings.sweeps
        cut = f"Cut short at sweep {done:,} of {planned:,}" if self.cut_short else ""
        if done <= self._settings.warmup:
            return f"{cut}, during warm-up. The probabilities are only a first look."
        usual = default_sweeps(*self._study.expression.shape)
        fitted, unsettled = np.isfinite(self._posterior.chain_gap).sum(), len(self.unsettled)
        doubts = f"{counted(unsettled, 'gene')} of {fitted:,} (see fit.diagnostics.unsettled)"
        if unsettled > max(_TOLERATED_SHARE * fitted, 1):
            longer = max(4 * done, usual)
            verdict = f"Not settled: the chains differ on {doubts}. Fit with sweeps={longer}."
        elif self.cut_short or 2 * done < usual:
            verdict = f"Too short to be sure of: a default fit has {usual:,} sweeps."
        else:
            verdict = "Settled: the chains agree on " + (
                f"all but {doubts}." if unsettled else "every gene."
            )
        return f"{cut}. {verdict}" if cut else verdict

    def _summary(self) -> tuple[str, dict[str, str]]:
        def line(table: pd.DataFrame) -> str:
            if table["r_hat"].isna().all():
                return "too few draws"
            return (
                f"median R-hat {table['r_hat'].median():.2f} (worst {table['r_hat'].max():.2f}), "
                f"effective draws {table['ess'].median():.0f} (worst {table['ess'].min():.0f})"
            )

        return "Diagnostics", {
            "verdict": self.verdict,
            "unsettled": some(gene_labels(self._study.genes).loc[self.unsettled], 10),
            "genes": line(self.genes),
            "sample effects": line(self.samples),
            "second stage": line(self.second_stage),
        }
