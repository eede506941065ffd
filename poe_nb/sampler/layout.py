"""How the data and the genes' parameters lie in memory.

Parameters have the genes last, padded to a multiple of `WIDTH`. A block is `WIDTH` neighbouring
genes, which share a vector; `g` is always the first gene of a block. The data has a row for each
gene, and the rows stay where they are when genes move to other blocks.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from poe_nb.model.mixture import Curve, Gene, Values
from poe_nb.sampler.compiling import inlined
from poe_nb.sampler.lanes import SPAN, WIDTH, load, splat_cells, store
from poe_nb.study.arrays import Array

_CACHE_LINE = 64


class Cells(NamedTuple):
    """Genes × columns: the known normals, then the rest, each padded with missing cells."""

    values: Array
    sides: Array
    censored: Array
    """For each gene, whether any of its cells is censored."""
    columns: Array
    """Each sample's column."""
    normals: int
    """The number of columns that the known normals take, a multiple of `SPAN`."""


def zeros(*shape: int, dtype: Any = np.float32) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.__array_interface__["data"][0] % _CACHE_LINE
    aligned: Array = raw[start : start + size].view(dtype).reshape(shape)
    return aligned


def padded(array: Array) -> Array:
    """A copy with the last gene repeated to fill the last block."""
    genes = array.shape[-1]
    dtype = np.float32 if array.dtype.kind == "f" else array.dtype
    result = zeros(*array.shape[:-1], genes + -genes % WIDTH, dtype=dtype)
    result[..., :genes] = array
    result[..., genes:] = array[..., -1:]
    return result


def cells_of(values: Array, sides: Array, normals: Array) -> Cells:
    """Lay out values and sides, both genes × samples. `normals` masks the known normals."""
    known, others = int(normals.sum()), int((~normals).sum())
    room = known + -known % SPAN
    columns = np.where(normals, np.cumsum(normals), room + np.cumsum(~normals)) - 1
    shape = len(values), room + others + -others % SPAN
    censored = np.asarray(sides.any(axis=1))
    cells = Cells(zeros(*shape), zeros(*shape, dtype=np.int8), censored, columns, room)
    cells.values[:] = np.nan
    # A slice is copied many times faster than a list of columns.
    places = columns if known else slice(others)
    cells.values[:, places], cells.sides[:, places] = values, sides
    return cells


def rows_of(cells: Cells, rows: slice) -> Cells:
    values, sides, censored = (array[rows] for array in cells[:3])
    return cells._replace(values=values, sides=sides, censored=censored)


def by_column(cells: Cells, by_sample: Array) -> Array:
    """An array whose last axis is the samples, laid out like the cells."""
    result = zeros(*by_sample.shape[:-1], cells.values.shape[1])
    result[..., cells.columns] = by_sample
    return result


@inlined
def load_gene(genes: Gene, index: tuple[int, int]) -> Gene:
    """A block's parameters."""
    return Gene(
        load(genes.mu, index),
        load(genes.sigma, index),
        load(genes.pi_under, index),
        load(genes.pi_over, index),
        load(genes.kappa_under, index),
        load(genes.kappa_over, index),
    )


@inlined
def gene_for_cells(genes: Gene, index: tuple[int, ...]) -> Gene:
    """One gene's parameters, repeated for each cell of a vector."""
    return Gene(
        splat_cells(genes.mu[index]),
        splat_cells(genes.sigma[index]),
        splat_cells(genes.pi_under[index]),
        splat_cells(genes.pi_over[index]),
        splat_cells(genes.kappa_under[index]),
        splat_cells(genes.kappa_over[index]),
    )


@inlined
def curve_for_cells(curves: Array, lane: int | np.uint64) -> Curve:
    """Likewise its curve, from the rows that `store_rows` filled."""
    return Curve(
        splat_cells(curves[0, lane]),
        splat_cells(curves[1, lane]),
        splat_cells(curves[2, lane]),
        splat_cells(curves[3, lane]),
        splat_cells(curves[4, lane]),
        splat_cells(curves[5, lane]),
        splat_cells(curves[6, lane]),
    )


@inlined
def store_rows(rows: Array, record: Any) -> None:
    """Write a tuple of lanes into rows of memory, where a loop can pick out a field or a lane."""
    for field in range(len(record)):
        store(rows, (field, 0), record[field])


@inlined
def store_fields(arrays: Any, index: tuple[int, int], record: Any) -> None:
    """Write each field of a tuple of lanes into the same field of a tuple of arrays."""
    for field in range(len(record)):
        store(arrays[field], index, record[field])


@inlined
def add_to(array: Array, index: Any, values: Values) -> None:
    store(array, index, load(array, index) + values)
