"""A block's cells, less α and sorted into runs that each need only one formula.

The sorting is paid for once a sweep, and spares every move the censored formula on measured cells.
"""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Values
from poe_nb.sampler.compiling import subroutine
from poe_nb.sampler.lanes import (
    SPAN,
    WIDTH,
    lane_max,
    lane_min,
    load,
    load_cells,
    scratch,
    splat_cells,
    store,
)
from poe_nb.sampler.layout import Cells, zeros
from poe_nb.study.arrays import Array, row_pieces

KNOWN_NORMALS, UNLABELLED = 0, 1
MEASURED, FLOOR, CEILING, MISSING = 0, 1, 2, 3


class Sorting(NamedTuple):
    """Each gene's columns by kind of cell, within the known normals and within the rest."""

    order: Array
    starts: Array
    """Genes × the two groups × the four kinds: where each run starts."""
    in_order: Array
    """The genes whose cells are all measured. Their `order` is left blank."""


class Counts(NamedTuple):
    """For each gene, how many cells are not missing."""

    observed: Array
    unlabelled: Array
    """Those outside the known normals."""
    under: Array
    over: Array
    """As `unlabelled`, but zero for a gene that is censored on that side."""


class Runs(NamedTuple):
    """One thread's copy of a block."""

    levels: Array
    """a − α, with a row for each gene."""
    starts: Array
    """The two groups × the four kinds × genes."""
    present: Array
    """The two groups × the kinds: whether any gene has such a cell."""


def sorting_of(cells: Cells) -> Sorting:
    genes, width = cells.values.shape
    order, starts = np.zeros((genes, width), np.uint32), np.zeros((genes, 2, 4), np.int64)
    in_order = np.zeros(genes, bool)
    for rows in row_pieces(*cells.values.shape):
        sides = cells.sides[rows]
        kinds = (sides < 0).astype(np.int8)
        kinds[sides > 0], kinds[np.isnan(cells.values[rows])] = CEILING, MISSING
        in_order[rows] = np.count_nonzero(kinds, axis=1) == width - len(cells.columns)
        for group, (first, last) in enumerate([(0, cells.normals), (cells.normals, width)]):
            for kind in range(4):
                starts[rows, group, kind] = first + (kinds[:, first:last] < kind).sum(axis=1)
        kinds[:, cells.normals :] += 4
        mixed = ~in_order[rows]
        order[rows][mixed] = np.argsort(kinds[mixed], axis=1, kind="stable")
    return Sorting(order, starts, in_order)


def counts_of(sorting: Sorting) -> Counts:
    sizes = np.diff(sorting.starts).astype(np.float32)
    unlabelled, either = sizes[:, UNLABELLED].sum(axis=1), sizes.sum(axis=1)
    under, over = (unlabelled * (either[:, kind] == 0) for kind in (FLOOR, CEILING))
    return Counts(either.sum(axis=1), unlabelled, under, over)


def room_for_runs(cells: Cells) -> Runs:
    # A run's last vector may reach past the row's end.
    levels = zeros(WIDTH, cells.values.shape[1] + SPAN)
    return Runs(levels, np.zeros((2, 4, WIDTH), np.int64), np.zeros((2, 4), bool))


@subroutine
def fill_runs(
    runs: Runs, cells: Cells, sorting: Sorting, rows: Array, alpha: Array
) -> tuple[Values, Values]:
    """Take in these rows, and give each one's lowest and highest a − α outside the normals."""
    extremes = scratch(2)
    for group in range(2):
        runs.present[group, FLOOR] = runs.present[group, CEILING] = False
    for lane in range(WIDTH):
        row = rows[lane]
        lowest, highest = splat_cells(1e30), splat_cells(-1e30)
        for t in range(0, len(alpha), SPAN):
            level = load_cells(cells.values, (row, t)) - load_cells(alpha, t)
            store(runs.levels, (lane, t), level)
            if t >= cells.normals:
                lowest, highest = np.minimum(lowest, level), np.maximum(highest, level)
        extremes[0, lane], extremes[1, lane] = lane_min(lowest), lane_max(highest)
        for group in range(2):
            for kind in range(4):
                runs.starts[group, kind, lane] = sorting.starts[row, group, kind]
        if not sorting.in_order[row]:
            for group in range(2):
                for kind in (FLOOR, CEILING):
                    starts = sorting.starts[row, group]
                    runs.present[group, kind] |= starts[kind] < starts[kind + 1]
            levels, values, order = runs.levels[lane], cells.values[row], sorting.order[row]
            for place in range(len(order)):
                levels[place] = values[order[place]] - alpha[order[place]]
    return load(extremes, (0, 0)), load(extremes, (1, 0))
