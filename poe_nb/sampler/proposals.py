"""Each gene's proposal: a mixture of multivariate t distributions, one for each likely mode.

It is learnt from the chains during warm-up by online EM, and is frozen afterwards.
"""

import math
from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Values
from poe_nb.sampler.compiling import inlined, kernel, subroutine
from poe_nb.sampler.coordinates import DIMENSIONS, Point
from poe_nb.sampler.lanes import WIDTH, assume, load, next_task, scratch, splat, store, uniform
from poe_nb.sampler.layout import add_to, padded, store_rows, zeros
from poe_nb.study.arrays import Array

_FREEDOM = 10
_LEAST_WEIGHT = 0.015
# A mode is fitted to only some dozens of points, so its shape is widened and its correlations,
# which are mostly noise, are shrunk. κ's coordinates are built to have none.
_WIDENING, _SHRINKING = 1.1, 0.75
_CORRELATED = 4


class Proposal(NamedTuple):
    """Arrays of modes × blocks × … × lanes, so that the block `b` reads one stretch of memory."""

    weight: Array
    centre: Array
    factor: Array
    """The lower Cholesky factor of the scale matrix."""
    inverse_diagonal: Array
    seen: Array
    """The number of points given to the mode since the last refit, and below their sums."""
    seen_offsets: Array
    seen_products: Array


def proposal_around(centre: Array, spread: Array) -> Proposal:
    """Equal weights and no correlations, from two arrays of modes × coordinates × genes."""
    centre = padded(centre)
    modes, _, genes = centre.shape
    square = (modes, DIMENSIONS, DIMENSIONS, genes)
    factor, weight = zeros(*square), zeros(modes, genes)
    factor[:, range(DIMENSIONS), range(DIMENSIONS)] = padded(spread)
    weight[:] = 1 / modes
    fitted = [_by_block(array) for array in (weight, centre, factor, padded(1 / spread))]
    return Proposal(*fitted, *(zeros(*array.shape) for array in fitted[:3]))


def _by_block(array: Array) -> Array:
    split = np.moveaxis(array.reshape(*array.shape[:-1], -1, WIDTH), -2, 1)
    result = zeros(*split.shape)
    result[:] = split
    return result


def reorder_proposal(proposal: Proposal, order: Array) -> None:
    """Put the padded genes in a new order, and forget the points seen since the last refit."""
    for seen in proposal[4:]:
        seen[:] = 0
    for array in proposal[:4]:
        by_gene = np.moveaxis(array, 1, -2)
        flat = by_gene.reshape(*by_gene.shape[:-2], -1)
        by_gene[:] = flat.take(order, axis=-1).reshape(by_gene.shape)


@inlined
def _fix_shapes(proposal: Proposal) -> None:
    """With constant strides, each entry of a mode is a fixed distance from its first."""
    for vector in (proposal.centre, proposal.inverse_diagonal, proposal.seen_offsets):
        assume(vector.shape[2] == DIMENSIONS)
        assume(vector.shape[3] == WIDTH)
    for matrix in (proposal.factor, proposal.seen_products):
        assume(matrix.shape[2] == DIMENSIONS)
        assume(matrix.shape[3] == DIMENSIONS)
        assume(matrix.shape[4] == WIDTH)


@inlined
def _first(i: int) -> int:
    """The first column in row i of a factor that is not always zero."""
    return 0 if i < _CORRELATED else i


@inlined
def _standard_t(streams: Array, g: int, noise: Array) -> None:
    """Box–Muller normals, divided by the root of a χ² that is a sum of exponentials."""
    product = splat(1.0)
    for _ in range(_FREEDOM // 2):
        product *= uniform(streams, g)
    stretch = _FREEDOM / np.log(product)
    for pair in range(DIMENSIONS // 2):
        radius = np.sqrt(stretch * np.log(uniform(streams, g)))
        angle = (uniform(streams, g) - 0.5) * (2 * math.pi)
        store(noise, (2 * pair, 0), radius * np.cos(angle))
        store(noise, (2 * pair + 1, 0), radius * np.sin(angle))


@subroutine
def propose(proposal: Proposal, streams: Array, b: int, point: Point, jump: bool) -> Point:
    """A jump is a fresh draw from the mixture. A walk is a symmetric step from `point`."""
    _fix_shapes(proposal)
    g = b * WIDTH
    noise, old, new = scratch(DIMENSIONS), scratch(DIMENSIONS), scratch(DIMENSIONS)
    _standard_t(streams, g, noise)
    store_rows(old, point)
    store_rows(new, point)
    pick = uniform(streams, g)
    # Short steps now and then free a chain that sits where no mode's shape fits.
    stride = splat(1.0) if jump else np.sqrt(uniform(streams, g))
    for mode in range(len(proposal.weight)):
        for i in range(DIMENSIONS):
            step = splat(0.0)
            for j in range(_first(i), i + 1):
                step += load(proposal.factor, (mode, b, i, j, 0)) * load(noise, (j, 0))
            origin = load(proposal.centre, (mode, b, i, 0)) if jump else load(old, (i, 0))
            store(new, (i, 0), np.where(pick > 0.0, origin + stride * step, load(new, (i, 0))))
        pick -= load(proposal.weight, (mode, b, 0))
    return Point(
        load(new, (0, 0)),
        load(new, (1, 0)),
        load(new, (2, 0)),
        load(new, (3, 0)),
        load(new, (4, 0)),
        load(new, (5, 0)),
    )


@inlined
def _mode_density(proposal: Proposal, mode: int, b: int, rows: Array) -> Values:
    white, distance, weight = scratch(DIMENSIONS), splat(0.0), load(proposal.weight, (mode, b, 0))
    for i in range(DIMENSIONS):
        offset = load(rows, (i, 0)) - load(proposal.centre, (mode, b, i, 0))
        for j in range(_first(i), i):
            offset -= load(proposal.factor, (mode, b, i, j, 0)) * load(white, (j, 0))
        inverse = load(proposal.inverse_diagonal, (mode, b, i, 0))
        offset *= inverse
        store(white, (i, 0), offset)
        distance += offset * offset
        weight *= inverse
    # Capped where the power would underflow, hundreds of standard deviations out.
    base = 1.0 / np.minimum(1.0 + distance * (1 / _FREEDOM), 3e4)
    for _ in range((_FREEDOM + DIMENSIONS) // 4):
        weight *= base * base
    return weight


@subroutine
def proposal_density(proposal: Proposal, b: int, point: Point) -> Values:
    """The density of a jump to `point`, up to a constant factor."""
    _fix_shapes(proposal)
    rows, total = scratch(DIMENSIONS), splat(0.0)
    store_rows(rows, point)
    for mode in range(len(proposal.weight)):
        total += _mode_density(proposal, mode, b, rows)
    return total


@subroutine
def observe(proposal: Proposal, b: int, point: Point, density: Values) -> None:
    """The E step: share a chain's point among the modes."""
    _fix_shapes(proposal)
    rows, offsets = scratch(DIMENSIONS), scratch(DIMENSIONS)
    sums, products = proposal.seen_offsets, proposal.seen_products
    store_rows(rows, point)
    for mode in range(len(proposal.weight)):
        share = _mode_density(proposal, mode, b, rows) / density
        share = np.where(share > 1e-6, share, 0.0)
        add_to(proposal.seen, (mode, b, 0), share)
        for i in range(DIMENSIONS):
            offset = load(rows, (i, 0)) - load(proposal.centre, (mode, b, i, 0))
            store(offsets, (i, 0), offset)
            add_to(sums, (mode, b, i, 0), share * offset)
            for j in range(_first(i), i + 1):
                add_to(products, (mode, b, i, j, 0), share * offset * load(offsets, (j, 0)))


@inlined
def _refit_mode(proposal: Proposal, mode: int, b: int, memory: float) -> None:
    factor, sums, products = proposal.factor, proposal.seen_offsets, proposal.seen_products
    share = 1.0 / (load(proposal.seen, (mode, b, 0)) + memory)
    for i in range(DIMENSIONS):
        shift = load(sums, (mode, b, i, 0)) * share
        add_to(proposal.centre, (mode, b, i, 0), shift)
        for j in range(_first(i), i + 1):
            old = splat(0.0)
            for m in range(_first(i), j + 1):
                old += load(factor, (mode, b, i, m, 0)) * load(factor, (mode, b, j, m, 0))
            new = load(products, (mode, b, i, j, 0)) - shift * load(sums, (mode, b, j, 0))
            new *= _WIDENING if i == j else _SHRINKING
            store(products, (mode, b, i, j, 0), (new + memory * old) * share)
    for i in range(DIMENSIONS):
        for j in range(_first(i), i + 1):
            entry = rest = load(products, (mode, b, i, j, 0))
            for m in range(_first(i), j):
                rest -= load(factor, (mode, b, i, m, 0)) * load(factor, (mode, b, j, m, 0))
            if i == j:
                root = np.sqrt(np.maximum(rest, 1e-4 * entry))
                store(factor, (mode, b, i, i, 0), root)
                store(proposal.inverse_diagonal, (mode, b, i, 0), 1.0 / root)
            else:
                store(factor, (mode, b, i, j, 0), rest / load(factor, (mode, b, j, j, 0)))
            store(products, (mode, b, i, j, 0), splat(0.0))
        store(sums, (mode, b, i, 0), splat(0.0))


@kernel
def refit(counter: Array, proposal: Proposal, memories: Array) -> None:
    """The M step. Each mode's old shape counts as its block's `memories` points."""
    modes, blocks, _ = proposal.weight.shape
    while True:
        b = next_task(counter)
        if b >= blocks:
            return
        memory = memories[b]
        seen = splat(memory)
        for mode in range(modes):
            seen += load(proposal.seen, (mode, b, 0))
        for mode in range(modes):
            _refit_mode(proposal, mode, b, memory)
            at = (mode, b, 0)
            share = (load(proposal.seen, at) + memory * load(proposal.weight, at)) / seen
            store(proposal.weight, at, _LEAST_WEIGHT + (1 - modes * _LEAST_WEIGHT) * share)
            store(proposal.seen, at, splat(0.0))
