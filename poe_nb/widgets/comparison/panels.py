"""What the comparison draws, as JSON. widgets/src/comparison/state.ts has the same shapes."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.combining.result import Combined
from poe_nb.study.genes import gene_labels
from poe_nb.widgets.comparison.scales import TITLES, scatter

_FEWEST_KEPT = 10
_STEPS = 100


def studies(combined: Combined) -> dict[str, Any]:
    """What no control changes: the studies, the genes' reproducibility and the slider's range."""
    correlation = combined.shared["integrative_correlation"]
    known = correlation.fillna(-1)
    lowest = min(np.nan_to_num(correlation.min(), nan=-1), combined.threshold)
    highest = max(known.nlargest(_FEWEST_KEPT).min(), combined.threshold)
    differing = combined.case_mix[combined.case_mix["differs"]]
    study = pd.Index(combined.studies).get_indexer(pd.Index(combined.samples["study"]))
    return {
        "names": combined.studies,
        "ofSample": study.tolist(),
        "heights": _numbers(study + scatter(len(study))),
        "differs": [name in differing.index for name in combined.studies],
        "caseMix": [
            _case_mix(str(name), row, combined.reference) for name, row in differing.iterrows()
        ],
        "correlations": _numbers(correlation),
        "range": [float(np.floor(end * _STEPS) / _STEPS) for end in (lowest, highest)],
        "titles": TITLES,
    }


def gene(combined: Combined, gene: Hashable, before: str) -> dict[str, Any]:
    """One gene's values on the two scales, and what combining did with it."""
    position = int(combined.shared.index.get_indexer(pd.Index([gene]))[0])
    row, values = combined.shared.iloc[[position]], combined.across(gene)
    facts = row.iloc[0]
    correlation = facts["integrative_correlation"]
    note = "no integrative correlation"
    if not np.isnan(correlation):
        note = f"integrative correlation {correlation:.2f}"
    note += ", kept" if facts["kept"] else ", dropped"
    turned = combined.turned.loc[combined.turned["gene"] == gene, "study"]
    if len(turned):
        note += f"; turned in {', '.join(turned)}"
    return {
        "position": position,
        "label": gene_labels(row).iloc[0],
        "note": note,
        "strips": [{"scale": s, "values": _numbers(values[s])} for s in (before, "combined")],
    }


def mixing(combined: Combined, before: str) -> dict[str, Any]:
    """The samples' maps on the two scales, and their mixing on every scale."""
    return {
        "threshold": combined.threshold,
        "kept": len(combined.genes),
        "shares": combined.mixing().to_dict(),
        "maps": [sample_map(combined, scale) for scale in (before, "combined")],
    }


def sample_map(combined: Combined, scale: str) -> dict[str, Any]:
    points = combined.sample_map(scale)
    return {"scale": scale, "x": _numbers(points["x"]), "y": _numbers(points["y"])}


def _case_mix(study: str, facts: "pd.Series[Any]", reference: str) -> str:
    signs = [
        f"in its annotations ({facts['annotations']})" * bool(facts["annotations"]),
        "in its overall pattern of expression" * bool(facts["shift"] > facts["limit"]),
    ]
    return f"{study} differs from {reference} {' and '.join(filter(None, signs))}"


def _numbers(values: Any) -> list[float | None]:
    rounded = np.asarray(values, float).round(4)
    return [None if np.isnan(value) else value for value in rounded.tolist()]
