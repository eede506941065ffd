"""The state of a widget that shows one gene's fit."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import traitlets

from poe_nb.analysis.arguments import require_scores
from poe_nb.analysis.gene_fit import GeneFit, gene_fit, most_varied
from poe_nb.fitting.scores import Scores
from poe_nb.widgets.export import variable_name
from poe_nb.widgets.labelled import LabelledWidget, derived


class FocusedWidget(LabelledWidget):
    """A widget over Scores with one gene in focus.

    Attributes:
        gene: A row id. A symbol may be given, and is read back as an id.
        density_scale: "linear", or "sqrt", which lifts the low uniforms into view.
    """

    # Not `Any`, which would let None past the check.
    gene = traitlets.TraitType[Any, Any](None).tag(
        sync=True,
        to_json=lambda gene, widget: int(widget._gene_ids.get_indexer([gene])[0]),
        from_json=lambda position, widget: widget._gene_ids[[position]].tolist()[0],
    )
    density_scale = traitlets.Enum(["linear", "sqrt"], "linear").tag(sync=True)

    _gene_fit = derived(traitlets.Dict())

    def __init__(self, fit: Scores, gene: Hashable | None, **traits: Any) -> None:
        self._scores = require_scores(fit)
        super().__init__(fit, **traits)
        self.gene = gene

    def _first_gene(self) -> Hashable:
        """The gene that None stands for."""
        return most_varied(self._scores)

    @property
    def _fit_name(self) -> str:
        return variable_name(self._scores, "fit")

    @traitlets.validate("gene")
    def _check_gene(self, proposal: Any) -> Hashable:
        if proposal.value is None:
            return self._first_gene()
        if not isinstance(proposal.value, Hashable):
            raise TypeError(f"`gene` is one row id or symbol, not {proposal.value!r}.")
        return self._scores.gene_id(proposal.value)

    @traitlets.observe("gene")
    def _send_gene(self, _change: object) -> None:
        position = int(self._gene_ids.get_indexer(pd.Index([self.gene]))[0])
        self._gene_fit = packed_fit(gene_fit(self._scores, self.gene)) | {"gene": position}

    def _release(self) -> None:
        del self._scores
        super()._release()


def packed_fit(fit: GeneFit) -> dict[str, Any]:
    def columns(table: pd.DataFrame) -> dict[str, bytes]:
        return {str(name): column.to_numpy("<f4").tobytes() for name, column in table.items()}

    return {
        "description": fit.description,
        "parameters": fit.parameters and fit.parameters._asdict(),
        "limits": fit.limits,
        "under": fit.under,
        "over": fit.over,
        "samples": columns(fit.samples[["value", "poe", "censored"]]),
        "histogram": columns(fit.histogram),
        "curves": columns(fit.curves),
    }
