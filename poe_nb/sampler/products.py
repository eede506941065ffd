"""Long products of densities, held as (factor, exponent) so that one logarithm serves for all."""

import math
from typing import TypeAlias

import numpy as np

from poe_nb.model.mixture import Values
from poe_nb.sampler.compiling import inlined
from poe_nb.sampler.lanes import frexp, splat_cells

Product: TypeAlias = tuple[Values, Values]
"""factor × 2^exponent."""

_LOG_2 = math.log(2)


@inlined
def one() -> Product:
    return splat_cells(1.0), splat_cells(0.0)


@inlined
def times(total: Product, term: Product) -> Product:
    return total[0] * term[0], total[1] + term[1]


@inlined
def rescaled(total: Product) -> Product:
    """The same number with its factor near 1. Needed after four densities, or two tails."""
    factor, exponent = frexp(total[0])
    return factor, total[1] + exponent


@inlined
def logarithm(total: Product) -> Values:
    return np.log(total[0]) + _LOG_2 * total[1]
