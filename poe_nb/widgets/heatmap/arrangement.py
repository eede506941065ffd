"""Which genes and samples a heatmap shows, and in what order."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from poe_nb.analysis.ordering import Ordering, Positions, centred, cluster
from poe_nb.fitting.scores import Scores
from poe_nb.study import Study
from poe_nb.study.summary import some
from poe_nb.widgets.raster import packed_positions

PLAIN_ORDERS = ("clustered", "given")


class Rule(NamedTuple):
    """How to order samples: a plain order, or "annotation" or "gene" with its label."""

    kind: str
    label: Hashable = None


def sample_rule(order: Any, labelled: Study | Scores) -> Rule:
    """The rule that a value of `sample_order` stands for."""
    if not isinstance(order, Hashable):
        raise ValueError(f"`sample_order` must be one name, not a {type(order).__name__}.")
    if isinstance(order, str) and order in PLAIN_ORDERS:
        return Rule(order)
    kind, name = order if isinstance(order, tuple) and len(order) == 2 else (None, order)
    annotations = labelled.samples.columns
    if kind != "gene" and name in annotations:
        return Rule("annotation", name)
    hint = ""
    if kind != "annotation":
        try:
            return Rule("gene", labelled.gene_id(name))
        except ValueError as error:
            hint = f" {error}"
    raise ValueError(
        f'`sample_order` must be "clustered", "given", a gene or an annotation '
        f"({some(annotations, 8) or 'there are none'}), not {order!r}.{hint}"
    )


class Axis(NamedTuple):
    """The study's positions in screen order, and the tree over them if there is one."""

    positions: Positions
    tree: Ordering | None = None

    def packed(self) -> dict[str, Any]:
        """As the browser takes it: merges are (left, right, height), leaves in screen order."""
        merges = np.empty((0, 3))
        if self.tree is not None and self.tree.linkage is not None:
            merges = self.tree.linkage[:, :3].copy()
            children = merges[:, :2]
            is_leaf = children < len(self.positions)
            children[is_leaf] = np.argsort(self.tree.positions)[children[is_leaf].astype(int)]
        return {
            "order": packed_positions(self.positions),
            "merges": merges.astype("<f4").tobytes(),
        }


class Arrangement:
    """Orders from one scale's values. They hold when the scale changes or a run moves on."""

    def __init__(self, scale: str, values: pd.DataFrame, genes: list[Hashable]) -> None:
        self.scale = scale
        self._rows = values.index.get_indexer(pd.Index(genes)) if genes else np.arange(len(values))
        self._values = values.iloc[self._rows] if genes else values

    @cached_property
    def _gene_clusters(self) -> Ordering:
        return cluster(self._values)

    @cached_property
    def _sample_clusters(self) -> Ordering:
        return cluster(self._values.T)

    def genes(self, order: str) -> Axis:
        if order == "given":
            return Axis(self._rows)
        return Axis(self._rows[self._gene_clusters.positions], self._gene_clusters)

    def samples(self, rule: Rule, annotations: pd.DataFrame, expression: pd.DataFrame) -> Axis:
        if rule.kind == "given":
            return Axis(np.arange(len(annotations)))
        if rule.kind == "gene":
            # POE ties at 0 and ±1, and rises with the value, so the value is the sharper key.
            row = expression.index.get_indexer(pd.Index([rule.label]))
            return Axis(np.argsort(centred(expression.iloc[row]).to_numpy()[0], kind="stable"))
        clusters = self._sample_clusters
        if rule.kind == "clustered":
            return Axis(clusters.positions, clusters)
        groups = annotations[rule.label].astype("category").reset_index(drop=True)
        return Axis(groups.iloc[clusters.positions].sort_values(kind="stable").index.to_numpy())
