"""How the data and the genes' parameters lie in memory.

Genes come last in every array, padded to a multiple of `WIDTH`. A block is `WIDTH`
neighbouring genes, which share a vector; `g` is always the first gene of a block.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poe_nb.model.mixture import Gene
from poe_nb.sampler.compiling import inlined
from poe_nb.sampler.lanes import WIDTH, load, store

Array: TypeAlias = NDArray[Any]

_CACHE_LINE = 64


class Cells(NamedTuple):
    """The matrix as blocks × samples × lanes. Known normals are the first samples."""

    values: Array
    sides: Array
    censored: Array
    """For each block, whether any of its cells is censored."""
    normals: int


class Counts(NamedTuple):
    """For each gene, how many cells are not missing."""

    observed: Array
    unlabelled: Array
    """Those outside the known normals."""
    under: Array
    over: Array
    """As `unlabelled`, but zero for a gene that is censored on that side."""


def zeros(*shape: int, dtype: Any = np.float32) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    aligned: Array = raw[start : start + size].view(dtype).reshape(shape)
    return aligned


def padded(array: Array, fill: float | None = None) -> Array:
    """A copy with the last axis padded by `fill`, or else by the last gene."""
    genes = array.shape[-1]
    dtype = np.float32 if array.dtype.kind == "f" else array.dtype
    result = zeros(*array.shape[:-1], genes + -genes % WIDTH, dtype=dtype)
    result[..., :genes] = array
    result[..., genes:] = array[..., -1:] if fill is None else fill
    return result


def blocked(matrix: Array, fill: float) -> Array:
    """Genes × samples as blocks × samples × lanes."""
    genes, samples = matrix.shape
    whole, rest = divmod(genes, WIDTH)
    result = zeros(whole + (rest > 0), samples, WIDTH, dtype=matrix.dtype)
    result[whole:] = fill
    result[whole:, :, :rest] = matrix[genes - rest :].T
    result[:whole] = matrix[: genes - rest].reshape(whole, WIDTH, samples).transpose(0, 2, 1)
    return result


def unblocked(blocks: Array, genes: Array) -> Array:
    """The given genes of a blocked matrix, as genes × samples."""
    rows: Array = blocks[genes // WIDTH, :, genes % WIDTH]
    return rows


def cells_of(values: Array, sides: Array, normals: int) -> Cells:
    """Lay out float32 values and int8 sides, both genes × samples."""
    blocked_sides = blocked(sides, 0)
    censored = np.asarray(blocked_sides.any(axis=(1, 2)))
    return Cells(blocked(values, np.nan), blocked_sides, censored, normals)


def columns_of(cells: Cells) -> Cells:
    """The same cells as samples × blocks × lanes, for the work that goes sample by sample."""
    blocks, samples, _ = cells.values.shape
    values = zeros(samples, blocks, WIDTH)
    values[:] = cells.values.swapaxes(0, 1)
    return cells._replace(values=values, sides=cells.sides.swapaxes(0, 1).copy())


def counts_of(cells: Cells) -> Counts:
    observed = ~np.isnan(cells.values)
    unlabelled = observed[:, cells.normals :].sum(axis=1, dtype=np.float32).ravel()
    return Counts(
        observed[:, : cells.normals].sum(axis=1, dtype=np.float32).ravel() + unlabelled,
        unlabelled,
        unlabelled * (cells.sides.min(axis=1).ravel() >= 0),
        unlabelled * (cells.sides.max(axis=1).ravel() <= 0),
    )


@inlined
def load_gene(genes: Gene, index: tuple[int, int]) -> Gene:
    return Gene(
        load(genes.mu, index),
        load(genes.sigma, index),
        load(genes.pi_under, index),
        load(genes.pi_over, index),
        load(genes.kappa_under, index),
        load(genes.kappa_over, index),
    )


@inlined
def store_fields(arrays: Any, index: tuple[int, int], record: Any) -> None:
    """Write each field of a tuple of lanes into the same field of a tuple of arrays."""
    for field in range(len(record)):
        store(arrays[field], index, record[field])
