"""Each gene's proposal: a mixture of multivariate t distributions, one for each likely mode.

It is learnt from the chains during warm-up by online EM, and is frozen afterwards.
"""

import math
from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import Values
from poe_nb.sampler.compiling import inlined, kernel, subroutine
from poe_nb.sampler.coordinates import DIMENSIONS, Point
from poe_nb.sampler.lanes import WIDTH, load, next_task, replaced, splat, store, uniform
from poe_nb.sampler.layout import Array, padded, zeros

_FREEDOM = 10
_LEAST_WEIGHT = 0.015


class Proposal(NamedTuple):
    """Arrays of modes × … × genes."""

    weight: Array
    centre: Array
    factor: Array
    """The lower Cholesky factor of the scale matrix."""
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
    return Proposal(
        weight, centre, factor, zeros(modes, genes), zeros(*centre.shape), zeros(*square)
    )


@inlined
def _standard_t(streams: Array, g: int) -> Point:
    """Box–Muller normals, divided by the root of a χ² that is a sum of exponentials."""
    product = splat(1.0)
    for _ in range(_FREEDOM // 2):
        product *= uniform(streams, g)
    stretch = _FREEDOM / np.log(product)
    noise = Point(stretch, stretch, stretch, stretch, stretch, stretch)
    for i in range(0, DIMENSIONS, 2):
        radius = np.sqrt(stretch * np.log(uniform(streams, g)))
        angle = (uniform(streams, g) - 0.5) * (2 * math.pi)
        noise = replaced(replaced(noise, i, radius * np.cos(angle)), i + 1, radius * np.sin(angle))
    return noise


@subroutine
def propose(proposal: Proposal, streams: Array, g: int, point: Point, jump: bool) -> Point:
    """A jump is a fresh draw from the mixture. A walk is a symmetric step from `point`."""
    noise = _standard_t(streams, g)
    pick = uniform(streams, g)
    # Short steps now and then free a chain that sits where no mode's shape fits.
    stride = splat(1.0) if jump else np.sqrt(uniform(streams, g))
    proposed = point
    for mode in range(len(proposal.weight)):
        for i in range(DIMENSIONS):
            step = splat(0.0)
            for j in range(i + 1):
                step += load(proposal.factor, (mode, i, j, g)) * noise[j]
            origin = load(proposal.centre, (mode, i, g)) if jump else point[i]
            chosen = np.where(pick > 0.0, origin + stride * step, proposed[i])
            proposed = replaced(proposed, i, chosen)
        pick -= load(proposal.weight, (mode, g))
    return proposed


@inlined
def _mode_density(proposal: Proposal, mode: int, g: int, point: Point) -> Values:
    white, distance, weight = point, splat(0.0), load(proposal.weight, (mode, g))
    for i in range(DIMENSIONS):
        offset = point[i] - load(proposal.centre, (mode, i, g))
        for j in range(i):
            offset -= load(proposal.factor, (mode, i, j, g)) * white[j]
        inverse = 1.0 / load(proposal.factor, (mode, i, i, g))
        white = replaced(white, i, offset * inverse)
        distance += white[i] * white[i]
        weight *= inverse
    # Capped where the power would underflow, a thousand times further out than any draw.
    base = 1.0 / np.minimum(1.0 + distance * (1 / _FREEDOM), 3e4)
    for _ in range((_FREEDOM + DIMENSIONS) // 4):
        weight *= base * base
    return weight


@subroutine
def proposal_density(proposal: Proposal, g: int, point: Point) -> Values:
    """The density of a jump to `point`, up to a constant factor."""
    total = splat(0.0)
    for mode in range(len(proposal.weight)):
        total += _mode_density(proposal, mode, g, point)
    return total


@subroutine
def observe(proposal: Proposal, g: int, point: Point, density: Values) -> None:
    """The E step: share a chain's point among the modes."""
    for mode in range(len(proposal.weight)):
        share = _mode_density(proposal, mode, g, point) / density
        share = np.where(share > 1e-6, share, 0.0)
        store(proposal.seen, (mode, g), load(proposal.seen, (mode, g)) + share)
        offset = point
        for i in range(DIMENSIONS):
            offset = replaced(offset, i, point[i] - load(proposal.centre, (mode, i, g)))
            shared = share * offset[i]
            sums, products = proposal.seen_offsets, proposal.seen_products
            store(sums, (mode, i, g), load(sums, (mode, i, g)) + shared)
            for j in range(i + 1):
                at = (mode, i, j, g)
                store(products, at, load(products, at) + shared * offset[j])


@inlined
def _refit_mode(proposal: Proposal, mode: int, g: int, memory: float) -> None:
    factor, sums, products = proposal.factor, proposal.seen_offsets, proposal.seen_products
    share = 1.0 / (load(proposal.seen, (mode, g)) + memory)
    for i in range(DIMENSIONS):
        shift = load(sums, (mode, i, g)) * share
        store(proposal.centre, (mode, i, g), load(proposal.centre, (mode, i, g)) + shift)
        for j in range(i + 1):
            old = splat(0.0)
            for m in range(j + 1):
                old += load(factor, (mode, i, m, g)) * load(factor, (mode, j, m, g))
            second = load(products, (mode, i, j, g)) + memory * old
            store(products, (mode, i, j, g), (second - shift * load(sums, (mode, j, g))) * share)
    for i in range(DIMENSIONS):
        for j in range(i + 1):
            entry = rest = load(products, (mode, i, j, g))
            for m in range(j):
                rest -= load(factor, (mode, i, m, g)) * load(factor, (mode, j, m, g))
            if i == j:
                store(factor, (mode, i, i, g), np.sqrt(np.maximum(rest, 1e-4 * entry)))
            else:
                store(factor, (mode, i, j, g), rest / load(factor, (mode, j, j, g)))
            store(products, (mode, i, j, g), 0.0)
        store(sums, (mode, i, g), 0.0)


@kernel
def refit(counter: Array, proposal: Proposal, memories: Array) -> None:
    """The M step. Each mode's old shape counts as its block's `memories` points."""
    modes, genes = proposal.weight.shape
    while True:
        g = WIDTH * next_task(counter)
        if g >= genes:
            return
        memory = memories[g // WIDTH]
        seen = splat(memory)
        for mode in range(modes):
            seen += load(proposal.seen, (mode, g))
        for mode in range(modes):
            _refit_mode(proposal, mode, g, memory)
            at = (mode, g)
            share = (load(proposal.seen, at) + memory * load(proposal.weight, at)) / seen
            store(proposal.weight, at, _LEAST_WEIGHT + (1 - modes * _LEAST_WEIGHT) * share)
            store(proposal.seen, at, 0.0)
