"""Orders of genes and samples that bring similar ones together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from poe_nb.fitting.preprocess import log_expression
from poe_nb.study import Study
from poe_nb.study.ranks import row_quantile
from poe_nb.study.summary import Summarised, counted, some

EXACT_ROWS = 3000
"""The most rows that are clustered exactly. Time and memory grow with the square of this."""

_GROUPS = 400
_KMEANS_STEPS = 4

Points = NDArray[np.float32]
Positions = NDArray[np.intp]


@dataclass(frozen=True, repr=False, eq=False)
class Ordering(Summarised):
    """The rows of a table, with similar ones side by side.

    Attributes:
        ids: The rows' labels, in the new order.
        positions: Where each of them stands in the table.
        linkage: The tree in SciPy's format, or None where the order is approximate.
    """

    ids: "pd.Index[Any]"
    positions: Positions
    linkage: NDArray[np.float64] | None

    def _summary(self) -> tuple[str, dict[str, str]]:
        method = "approximate, no tree" if self.linkage is None else "Ward's clustering"
        return f"Order of {counted(len(self.ids), 'row')}", {
            "method": method,
            "ids": some(self.ids),
        }


def centred(data: pd.DataFrame | Study) -> pd.DataFrame:
    """Each value minus its gene's median.

    A DataFrame is taken as it is. A Study is first put on the log scale that a fit would use.
    """
    if isinstance(data, Study):
        data = log_expression(data)
    values = data.to_numpy(np.float32)
    medians = row_quantile(values)[:, None]
    return pd.DataFrame(values - medians, index=data.index, columns=data.columns, copy=False)


def cluster(table: pd.DataFrame) -> Ordering:
    """Order a table's rows by Ward's clustering on Euclidean distance. Pass `table.T` for columns.

    A missing value counts as 0, which is "normal" for POE and for centred values.
    More than 3,000 rows get an approximate order without a tree: k-means splits them into
    groups, the groups are clustered, and each starts with the rows that show its pattern most.
    """
    table = pd.DataFrame(table)
    points = np.array(table.to_numpy(np.float32), order="C")
    points[~np.isfinite(points)] = 0
    positions, tree = _exact(points) if len(points) <= EXACT_ROWS else (_grouped(points), None)
    return Ordering(table.index[positions], positions, tree)


def _exact(points: Points) -> tuple[Positions, NDArray[np.float64]]:
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    if len(points) < 2:
        return np.arange(len(points)), np.empty((0, 4))
    # One matrix product is far faster than pdist. Centring keeps it accurate in float32.
    points = points - points.mean(axis=0)
    squared = points @ points.T
    lengths = squared.diagonal().copy()
    squared *= -2
    squared += lengths
    squared += lengths[:, None]
    tree = linkage(np.sqrt(squareform(squared, checks=False).clip(0)), "ward")
    return leaves_list(tree).astype(np.intp), tree


def _grouped(points: Points) -> Positions:
    centres, group_of = _kmeans(points)
    place_of_group = np.argsort(_exact(centres)[0])
    likeness = _row_products(points, centres[group_of])
    return np.lexsort((-likeness, place_of_group[group_of]))


def _row_products(left: Points, right: Points) -> Points:
    return np.asarray(np.einsum("ij,ij->i", left, right))


def _kmeans(points: Points) -> tuple[Points, Positions]:
    from scipy.sparse import csr_array

    # Starts favour rows far from 0, so that small blocks of strong calls get a group of their own.
    lottery = np.random.default_rng(0).exponential(size=len(points))
    centres = points[np.argsort(-_row_products(points, points) / lottery, kind="stable")[:_GROUPS]]
    rows = np.arange(len(points))
    for _ in range(_KMEANS_STEPS):
        nearness = points @ centres.T
        nearness -= _row_products(centres, centres) / 2
        _, group_of, sizes = np.unique(
            nearness.argmax(axis=1), return_inverse=True, return_counts=True
        )
        averaging = csr_array(((1 / sizes[group_of]).astype(np.float32), (group_of, rows)))
        centres = averaging @ points
    return centres, group_of
