"""Averaging p⁻ and p⁺ over draws."""

from typing import NamedTuple

import numpy as np

from poe_nb.model.mixture import (
    Gene,
    as_known_normal,
    censored_probabilities,
    curve_of,
    probabilities,
)
from poe_nb.sampler.compiling import kernel
from poe_nb.sampler.lanes import WIDTH, load, next_task, splat, store
from poe_nb.sampler.layout import Array, Cells, load_gene, zeros


class Means(NamedTuple):
    """Running means, which can be read at any moment. The first axis is the chain."""

    under: Array
    over: Array
    surprise: Array
    """For each gene, the sum over its cells of (a draw's POE − the mean before it)²."""


def means_for(cells: Cells, chains: int) -> Means:
    shape = cells.values.shape
    return Means(zeros(chains, *shape), zeros(chains, *shape), zeros(chains, shape[0] * WIDTH))


def variance_of(means: Means) -> Array:
    """For each gene, the variance of a cell's POE within and between the chains."""
    gap = np.subtract(means.over[0], means.under[0])
    gap -= means.over[-1]
    gap += means.under[-1]
    squares = means.surprise.mean(axis=0) + np.einsum("btl,btl->bl", gap, gap).ravel()
    variance: Array = squares / gap.shape[1]
    return variance


@kernel
def average_in(
    counter: Array, cells: Cells, genes: Gene, alpha: Array, means: Means, weight: float
) -> None:
    """Move each chain's means towards its current draw, by the share `weight`."""
    chains, samples = alpha.shape
    while True:
        block = next_task(counter)
        if block >= len(cells.values):
            return
        for chain in range(chains):
            first = (chain, block * WIDTH)
            gene = load_gene(genes, first)
            curve, surprise = curve_of(as_known_normal(gene)), splat(0.0)
            for t in range(samples):
                if t == cells.normals:
                    curve = curve_of(gene)
                r = load(cells.values, (block, t, 0)) - alpha[chain, t] - curve.mu
                if cells.censored[block]:
                    under, over = censored_probabilities(r, load(cells.sides, (block, t, 0)), curve)
                else:
                    under, over = probabilities(r, curve)
                at = (chain, block, t, 0)
                old_under, old_over = load(means.under, at), load(means.over, at)
                # A missing cell keeps a mean of zero here.
                under = np.where(r == r, under - old_under, 0.0)
                over = np.where(r == r, over - old_over, 0.0)
                store(means.under, at, old_under + weight * under)
                store(means.over, at, old_over + weight * over)
                surprise += (over - under) * (over - under)
            old = load(means.surprise, first)
            store(means.surprise, first, old + weight * (surprise - old))
