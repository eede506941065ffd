"""The genes' log-likelihoods, with the classes e summed out. Most of a fit's time is spent here."""

from collections.abc import Callable

import numpy as np

from poe_nb.model.mixture import (
    Curve,
    Gene,
    Values,
    curve_of,
    density,
    inner_density,
    normal_only,
    pi_normal,
    tail_probability,
)
from poe_nb.sampler.compiling import inlined, subroutine
from poe_nb.sampler.lanes import (
    SPAN,
    WIDTH,
    assume,
    chosen,
    first_cells,
    keep_apart,
    lane_min,
    lane_product,
    lane_sum,
    load,
    load_cells,
    scratch,
    splat,
    splat_cells,
    store,
)
from poe_nb.sampler.layout import curve_for_cells, store_rows
from poe_nb.sampler.products import Product, logarithm, one, rescaled, times
from poe_nb.sampler.runs import CEILING, FLOOR, KNOWN_NORMALS, MEASURED, UNLABELLED, Counts, Runs
from poe_nb.study.arrays import Array


def _product_over(formula: Callable[..., Product], at_once: int) -> Callable[..., Product]:
    """A function that multiplies `formula` over one run of each gene.

    The formula takes (a − α, side, curve). `at_once` of its values can be multiplied safely.
    """

    @subroutine
    def product(runs: Runs, group: int, kind: int, curves: Array, wanted: Values) -> Product:
        keep_apart()
        totals, side = scratch(4), splat_cells(-1.0 if kind == FLOOR else 1.0)
        store(totals, (0, 0), splat(1.0))
        store(totals, (1, 0), splat(0.0))
        store(totals, (2, 0), wanted)
        assume(curves.shape[1] == WIDTH)
        # Listing the lanes first needs no branch, where skipping them would need a random one.
        count = 0
        for gene in range(WIDTH):
            empty = runs.starts[group, kind, gene] == runs.starts[group, kind + 1, gene]
            totals[3, count] = gene
            count += (totals[2, gene] > 0) & (not empty)
        for number in range(count):
            lane = np.uint64(totals[3, number])  # Unsigned, it needs no check for being negative.
            t, end = runs.starts[group, kind, lane], runs.starts[group, kind + 1, lane]
            curve, total = curve_for_cells(curves, lane), one()
            while t + at_once * SPAN <= end:
                part = formula(load_cells(runs.levels, (lane, t)), side, curve)
                for more in range(1, at_once):
                    level = load_cells(runs.levels, (lane, t + more * SPAN))
                    part = times(part, formula(level, side, curve))
                total, t = rescaled(times(total, part)), t + at_once * SPAN
            if t < end:
                while t < end:
                    term = formula(load_cells(runs.levels, (lane, t)), side, curve)
                    total, t = times(total, chosen(first_cells(end - t), term, one())), t + SPAN
                total = rescaled(total)
            totals[0, lane], totals[1, lane] = lane_product(total[0]), lane_sum(total[1])
        return load(totals, (0, 0)), load(totals, (1, 0))

    return product


@inlined
def _inner(level: Values, side: Values, c: Curve) -> Product:
    """In units of the bell's width, which saves a multiplication. Adding −0 is free too."""
    scaled = Curve(0.0, 0.0, 1.0, c.height_under, c.height_over, 0.0, 0.0)
    return inner_density(level * c.narrowness - c.mu * c.narrowness, scaled), splat_cells(-0.0)


@inlined
def _measured(level: Values, side: Values, curve: Curve) -> Product:
    return density(level - curve.mu, curve)


@inlined
def _censored(level: Values, side: Values, curve: Curve) -> Product:
    return tail_probability(level - curve.mu, side, curve)


_inner_product = _product_over(_inner, 4)
_measured_product = _product_over(_measured, 4)
_censored_product = _product_over(_censored, 2)


@subroutine
def _log_density(runs: Runs, group: int, curve: Curve, inner: Values) -> Values:
    """The sum over one group's cells. `inner` is 1 for a gene with no cell beyond κ, or else 0."""
    curves = scratch(7)
    store_rows(curves, curve)
    total = _inner_product(runs, group, MEASURED, curves, inner)
    if not lane_min(inner):
        total = times(total, _measured_product(runs, group, MEASURED, curves, 1.0 - inner))
    for kind in range(FLOOR, CEILING + 1):
        if runs.present[group, kind]:
            total = times(total, _censored_product(runs, group, kind, curves, splat(1.0)))
    return logarithm(total)


@inlined
def log_likelihood(
    runs: Runs, extremes: tuple[Values, Values], counts: Counts, gene: Gene, log_sigma: Values
) -> Values:
    """Σ_t log(π⁻f₋ + π⁰f₀ + π⁺f₊), with f₀ alone for known normals, less a constant."""
    curve, (lowest, highest) = curve_of(gene), extremes
    within_reach = (gene.mu - lowest < gene.kappa_under) & (highest - gene.mu < gene.kappa_over)
    total = _log_density(runs, UNLABELLED, curve, np.where(within_reach, 1.0, 0.0))
    if runs.starts[UNLABELLED, MEASURED, 0]:
        total += _log_density(runs, KNOWN_NORMALS, normal_only(curve), splat(0.0))
    # Densities were measured in units of the peak, π⁰ / (σ √2π).
    return total + counts.unlabelled * np.log(pi_normal(gene)) - counts.observed * log_sigma
