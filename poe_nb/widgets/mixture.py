"""The mixture lab's state."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from poe_nb.analysis.arguments import require_scores
from poe_nb.analysis.gene_fit import most_varied
from poe_nb.analysis.mixture_trial import changed, try_mixture
from poe_nb.fitting.scores import Scores
from poe_nb.model.mixture import Gene
from poe_nb.widgets.base import LOCK, answers
from poe_nb.widgets.export import literal
from poe_nb.widgets.gene.focus import FocusedWidget, packed_fit
from poe_nb.widgets.gene.picture import draw_gene
from poe_nb.widgets.labelled import derived

if TYPE_CHECKING:
    from PIL.Image import Image


class MixtureLab(FocusedWidget):
    """Sliders for a gene's six parameters, which redraw its densities and its probabilities.

    Every option is also a trait that can be read, set and observed.

    Args:
        fit: The result of `poe.fit`. It is not changed.
        gene: A row id or a symbol. The default is the gene whose POE varies most.
        mu, sigma, pi_under, pi_over, kappa_under, kappa_over: By default, the fitted values.
            Choosing another gene sets them to that gene's.
        density_scale: "linear", or "sqrt", which lifts the low uniforms into view.
        selected_samples, tracks, palette: As in `GeneView`.
    """

    _bundle = "mixture"

    mu = traitlets.Float().tag(sync=True)
    sigma = traitlets.Float().tag(sync=True)
    pi_under = traitlets.Float().tag(sync=True)
    pi_over = traitlets.Float().tag(sync=True)
    kappa_under = traitlets.Float().tag(sync=True)
    kappa_over = traitlets.Float().tag(sync=True)

    _scoreboard = derived(traitlets.Dict())

    def __init__(self, fit: Scores, gene: Hashable | None = None, **traits: Any) -> None:
        given = {name: traits.pop(name) for name in Gene._fields if name in traits}
        gene = most_varied(require_scores(fit)) if gene is None else gene
        first = try_mixture(fit, gene, **given)
        super().__init__(fit, first.gene, **traits)
        self._move(given)

    def __repr__(self) -> str:
        return f"MixtureLab: {self.gene}"

    @property
    def parameters(self) -> dict[str, float]:
        """The six sliders' values, as `poe.try_mixture` takes them."""
        return {name: getattr(self, name) for name in Gene._fields}

    @answers
    def reset(self) -> None:
        """Put the sliders at the fitted values."""
        self._move(try_mixture(self._scores, self.gene).fitted._asdict())

    def table(self) -> pd.DataFrame:
        """The weighted densities, their sum, POE, p⁻ and p⁺ along the axis."""
        return self._trial.curves.set_index("value")

    def picture(self) -> "Image":
        return draw_gene(
            self._trial,
            tracks=self._scores.samples.loc[:, self.tracks],
            density_scale=str(self.density_scale),
            palette=self.palette,
        )

    def code(self) -> str:
        arguments = [self._fit_name, literal(self.gene)]
        arguments += [f"{name}={value!r}" for name, value in self.parameters.items()]
        looks = [f"tracks={self._fit_name}.samples[{literal(self.tracks)}]"]
        looks += [f"density_scale={self.density_scale!r}", f"palette={self.palette!r}"]
        lines = ["import poe_nb as poe", "", "trial = poe.try_mixture("]
        lines += [*(f"    {argument}," for argument in arguments), ")"]
        return "\n".join([*lines, f"poe.draw_gene(trial, {', '.join(looks)})"])

    @answers
    def _move(self, changes: dict[str, float]) -> None:
        with LOCK, self.hold_sync(), self.hold_trait_notifications():
            for name, value in changes.items():
                setattr(self, name, float(value))

    @answers
    def _choose(self, position: int) -> None:
        self.gene = self._gene_ids[[position]].tolist()[0]

    @traitlets.validate("gene")
    def _check_gene(self, proposal: Any) -> Hashable:
        return try_mixture(self._scores, super()._check_gene(proposal)).gene

    @traitlets.validate(*Gene._fields)
    def _check_parameter(self, proposal: Any) -> Any:
        changed(Gene(**self.parameters), {proposal.trait.name: proposal.value})
        return proposal.value

    @traitlets.observe("gene")
    def _send_gene(self, _change: object) -> None:
        with self.hold_sync():
            self.reset()
            self._send_trial(None)

    @traitlets.observe(*Gene._fields)
    def _send_trial(self, _change: object) -> None:
        # Each of several sliders that move together reports its own change.
        shown = self._gene_fit.get("gene"), self._gene_fit.get("parameters")
        position = int(self._gene_ids.get_indexer(pd.Index([self.gene]))[0])
        if shown == (position, self.parameters):
            return
        self._trial = trial = try_mixture(self._scores, self.gene, **self.parameters)
        with self.hold_sync():
            self._gene_fit = packed_fit(trial) | {"gene": position}
            self._scoreboard = {
                "tried": trial.log_likelihood,
                "fitted": trial.fitted_log_likelihood,
                "parameters": trial.fitted._asdict(),
            }

    def _release(self) -> None:
        del self._trial
        super()._release()
