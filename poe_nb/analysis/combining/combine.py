"""The steps of combining studies, in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from poe_nb.analysis.arguments import Genes, described, listed, require_scores
from poe_nb.analysis.combining.case_mix import compare_case_mix, differing_annotations
from poe_nb.analysis.combining.counterparts import counterparts
from poe_nb.analysis.combining.levelling import levelled
from poe_nb.analysis.combining.matching import Matching, match_genes
from poe_nb.analysis.combining.orientation import Block, Turns, aligned
from poe_nb.analysis.combining.reproducibility import (
    default_threshold,
    integrative_correlation,
    z_scores,
)
from poe_nb.analysis.combining.result import Combined, Shared
from poe_nb.analysis.states import Floats, observed_mean
from poe_nb.fitting.scores import Scores, beside
from poe_nb.study.summary import some

_FEWEST_SAMPLES = 3


def combine(
    fits: Mapping[str, Scores],
    *,
    reference: str | None = None,
    threshold: float | None = None,
    keep: Genes = (),
    by: str = "auto",
) -> Combined:
    """Put fits of several studies on one probability scale, without using any label.

    Args:
        fits: Each study's name with its fit.
        reference: The study whose "normal" the others take on. By default the first. Classes
            built on its fit apply to the result.
        threshold: The least integrative correlation of a gene that is kept; −1 keeps all. By
            default 0.2, or lower if that would keep under a quarter of the shared genes.
        keep: Genes to keep whatever their integrative correlation.
        by: Match genes by "id" or by "symbol". "auto" takes whichever finds more. Of several
            rows for one gene, the reference gives the one whose POE varies most, and each
            other study the one that best repeats its correlations with the other genes.
    """
    fits = _checked(fits)
    reference = next(iter(fits)) if reference is None else str(reference)
    if reference not in fits:
        raise ValueError(f"`reference` must be one of {some(fits, 12)}, not {reference!r}.")
    matching = match_genes({reference: fits[reference]} | fits, by)

    def taken(table: str) -> dict[str, Floats]:
        return {
            name: getattr(fit, table).to_numpy(np.float32)[matching.rows[name]]
            for name, fit in fits.items()
        }

    under, over, residuals = taken("p_under"), taken("p_over"), taken("residuals")
    own = {name: Block(under[name], over[name], residuals[name]) for name in fits}
    expression = taken("expression")
    # Without this, a constant gene would seem to vary: its residuals are −α.
    varying = [
        np.where((np.fmax.reduce(a, axis=1) > np.fmin.reduce(a, axis=1))[:, None], r, np.nan)
        for a, r in zip(expression.values(), residuals.values(), strict=True)
    ]
    correlation = integrative_correlation(varying)
    usual = default_threshold(correlation)
    guides = np.nan_to_num(correlation, nan=-1) >= usual

    turned, turns, mixes = dict(own), {}, {}
    for name in [name for name in fits if name != reference]:
        study, theirs = residuals[name][guides], residuals[reference][guides]
        found = counterparts(study, theirs)
        turned[name], turns[name] = aligned(own[name], own[reference], found)
        annotations = differing_annotations(fits[name].samples, fits[reference].samples)
        mixes[name] = compare_case_mix(study, theirs, found, annotations)

    samples = _samples(fits)
    genes = described(fits[reference], matching.rows[reference]).set_axis(matching.ids)
    genes["integrative_correlation"] = correlation
    genes["turned"] = np.any([turn.step for turn in turns.values()], axis=0)
    for name, fit in fits.items():
        genes[f"row_{name}"] = fit.genes.index[matching.rows[name]]

    def joined(parts: Any) -> pd.DataFrame:
        return pd.DataFrame(np.hstack(list(parts)), genes.index, samples.index, copy=False)

    p_under, p_over, moved = map(joined, zip(*levelled(list(turned.values())), strict=True))
    everything = Scores(p_under, p_over, joined(expression.values()), genes, samples)
    everything.residuals = moved
    shared = Shared(
        scores=everything,
        separate=joined(block.over - block.under for block in own.values()),
        z_scores=joined(z_scores(values).astype(np.float32) for values in expression.values()),
        reference=reference,
        by=matching.by,
        unmatched=matching.dropped,
        turned=_turn_table(matching, genes, turns, own, turned),
        case_mix=pd.DataFrame.from_dict(mixes, orient="index").rename_axis("study"),
        keep=[everything.gene_id(name) for name in listed(keep)],
    )
    return Combined(shared, usual if threshold is None else threshold)


def _checked(fits: Mapping[str, Scores]) -> dict[str, Scores]:
    if not isinstance(fits, Mapping):
        raise TypeError("Give a dict of names and fits: poe.combine({'a': fit_a, 'b': fit_b}).")
    named = {str(name): require_scores(fit) for name, fit in fits.items()}
    if len(named) < max(len(fits), 2):
        raise ValueError("Combining needs at least two studies, each with its own name.")
    if small := [name for name, fit in named.items() if len(fit.samples) < _FEWEST_SAMPLES]:
        raise ValueError(
            f"Each study needs at least {_FEWEST_SAMPLES} samples, and {some(small)} has fewer. "
            "To score single samples from a fitted platform, use fit.transform(new)."
        )
    return named


def _samples(fits: Mapping[str, Scores]) -> pd.DataFrame:
    """All annotations, by "study:sample". One that a study lacks is NaN there."""
    studies = [name for name, fit in fits.items() for _ in fit.samples.index]
    ids = [sample for fit in fits.values() for sample in fit.samples.index]
    index = pd.Index([f"{name}:{sample}" for name, sample in zip(studies, ids, strict=True)])
    if index.has_duplicates:
        raise ValueError(f"{some(index[index.duplicated()])} is repeated. Rename the studies.")
    columns = list(dict.fromkeys(column for fit in fits.values() for column in fit.samples))
    cells = np.vstack([f.samples.reindex(columns=columns).to_numpy(object) for f in fits.values()])
    cells[pd.isna(cells)] = np.nan
    table = pd.DataFrame(cells, index, columns).infer_objects()
    table = beside(table, {"study": studies, "sample_id": pd.Series(ids, index)})
    return table[["study", *table.columns.drop("study")]]


def _turn_table(
    matching: Matching,
    genes: pd.DataFrame,
    turns: Mapping[str, Turns],
    before: Mapping[str, Block],
    after: Mapping[str, Block],
) -> pd.DataFrame:
    tables = []
    for name, turn in turns.items():
        columns = {
            "gene": matching.ids,
            "symbol": genes["symbol"].to_numpy(),
            "study": name,
            "towards": np.where(turn.step < 0, "under", "over"),
            "method": np.where(turn.rescored, "rescored", "shifted"),
            "mean_poe_before": observed_mean(before[name].over - before[name].under),
            "mean_poe_after": observed_mean(after[name].over - after[name].under),
        }
        tables.append(pd.DataFrame(columns).assign(step=turn.step))
    table = pd.concat(tables)
    return table[table.pop("step") != 0].reset_index(drop=True)
