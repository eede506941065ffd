"""The chains' draws, sweep after sweep."""

from collections.abc import Hashable

import altair as alt
import numpy as np
import pandas as pd

from poe_nb.fitting.convergence import r_hat_and_ess
from poe_nb.fitting.result import Fit
from poe_nb.model.mixture import Gene
from poe_nb.model.priors import SecondStage
from poe_nb.plots.display import offline
from poe_nb.plots.parts import axis, chart_of, heading, keyed
from poe_nb.study.genes import gene_labels
from poe_nb.widgets.colours import CATEGORIES

_CHAIN_COLOURS = CATEGORIES[0], CATEGORIES[3]


def trace(fit: Fit, gene: Hashable | None = None) -> alt.ConcatChart:
    """The kept draws of one gene's parameters or, without a gene, of the second stage."""
    if not isinstance(fit, Fit):
        raise TypeError(f"Only the result of poe.fit has chains, not this {type(fit).__name__}.")
    title = "Chains of the second stage"
    draws = {name: fit.draws[name] for name in SecondStage._fields}
    if gene is not None:
        row = fit.genes.index.get_indexer(pd.Index([fit.gene_id(gene)]))[0]
        label, status = gene_labels(fit.genes).iloc[row], fit.genes["status"].iloc[row]
        if status != "fitted":
            raise ValueError(f"{label} has no chains: it is {status}, and was not fitted.")
        title = f"Chains of {label}"
        draws = {name: fit.draws[name][..., row] for name in Gene._fields}
    panels = [
        _panel(name, values, lowest=place >= len(draws) - 2)
        for place, (name, values) in enumerate(draws.items())
    ]
    return offline(
        alt.concat(*panels, columns=2, title=alt.TitleParams(title, anchor="start", offset=12))
    )


def _panel(name: str, values: np.ndarray, lowest: bool) -> alt.Chart:
    chain, draw = np.indices(values.shape).reshape(2, -1) + 1
    table = pd.DataFrame({"chain": chain.astype(str), "draw": draw, "value": values.ravel()})
    (r_hat,), (ess,) = r_hat_and_ess(values[..., None])
    note = f"R-hat {r_hat:.2f}, {ess:.0f} effective draws" if np.isfinite(r_hat + ess) else ""
    title = heading(name.rstrip("_"), note)
    title.fontSize = 11
    colours = dict(zip(table["chain"].unique(), _CHAIN_COLOURS, strict=False))
    panel: alt.Chart = (
        chart_of(table)
        .mark_line(strokeWidth=1.2, point=values.shape[1] == 1)
        .encode(
            alt.X(
                "draw:Q",
                scale=alt.Scale(nice=False, zero=False),
                axis=axis("Kept draw" if lowest else None),
            ),
            alt.Y("value:Q", scale=alt.Scale(zero=False), axis=axis(None, tickCount=3)),
            keyed("chain", "Chain", colours),
        )
        .properties(width=290, height=70, title=title)
    )
    return panel
