"""Elementary functions on LLVM vectors of float32, accurate to five or six digits.

Each takes the IR builder `b` first, and emits instructions for a vector of any length.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from scipy import special

MANTISSA_BITS = 23
_BIAS = 127
_ROUNDER = 1.5 * 2**MANTISSA_BITS + _BIAS
"""Adding this to x rounds it, and leaves the exponent of 2^x in the low bits."""
_FUSE = ("contract",)


def floats(like: Any, value: Any) -> Any:
    """A constant with as many lanes as `like`."""
    width = like.type.count
    return ir.Constant(ir.VectorType(ir.FloatType(), width), [float(np.float32(value))] * width)


def integers(like: Any, value: int) -> Any:
    width = like.type.count
    return ir.Constant(ir.VectorType(ir.IntType(32), width), [value] * width)


def _bits(b: Any, x: Any) -> Any:
    return b.bitcast(x, integers(x, 0).type)


def builtin(name: str) -> Callable[..., Any]:
    def emit(b: Any, *args: Any) -> Any:
        vector = args[0].type
        kind, full_name = (
            ir.FunctionType(vector, [vector] * len(args)),
            f"llvm.{name}.v{vector.count}f32",
        )
        return b.call(cgutils.get_or_insert_function(b.module, kind, full_name), args)

    return emit


def add(b: Any, x: Any, y: Any) -> Any:
    return b.fadd(x, y, flags=_FUSE)


def subtract(b: Any, x: Any, y: Any) -> Any:
    return b.fsub(x, y, flags=_FUSE)


def multiply(b: Any, x: Any, y: Any) -> Any:
    return b.fmul(x, y, flags=_FUSE)


def maximum(b: Any, x: Any, y: Any) -> Any:
    """One instruction, which gives x where either is NaN."""
    return b.select(b.fcmp_ordered(">", y, x), y, x)


def minimum(b: Any, x: Any, y: Any) -> Any:
    return b.select(b.fcmp_ordered("<", y, x), y, x)


def signbit(b: Any, x: Any) -> Any:
    return b.icmp_signed("<", _bits(b, x), integers(x, 0))


def _polynomial(
    b: Any, x: Any, function: Callable[..., Any], low: float, high: float, degree: int
) -> Any:
    """`function` at x in [low, high], by its Chebyshev interpolant."""
    fitted = np.polynomial.Chebyshev.interpolate(function, degree, domain=[low, high])
    *rest, leading = fitted.convert(kind=np.polynomial.Polynomial).coef
    total = floats(x, leading)
    for coefficient in reversed(rest):
        total = add(b, multiply(b, total, x), floats(x, coefficient))
    return total


def _power(b: Any, rounded: Any, fraction: Any, degree: int) -> Any:
    """2^x from x + `_ROUNDER` and from what that rounded away."""
    whole = b.bitcast(b.shl(_bits(b, rounded), integers(rounded, MANTISSA_BITS)), rounded.type)
    return multiply(b, _polynomial(b, fraction, np.exp2, -0.5, 0.5, degree), whole)


def exp2(b: Any, x: Any) -> Any:
    """For |x| < 126."""
    rounded = b.fadd(x, floats(x, _ROUNDER))
    return _power(b, rounded, b.fsub(x, b.fsub(rounded, floats(x, _ROUNDER))), 5)


def gauss(b: Any, z: Any) -> Any:
    """2^(−z²), which is zero where it would underflow."""
    less_square = partial(builtin("fmuladd"), b, b.fneg(z), z)
    rounded = less_square(floats(z, _ROUNDER))
    fraction = less_square(b.fsub(floats(z, _ROUNDER), rounded))
    return _power(b, maximum(b, floats(z, _ROUNDER - _BIAS), rounded), fraction, 4)


def exp(b: Any, x: Any) -> Any:
    x = minimum(b, maximum(b, x, floats(x, -80)), floats(x, 80))
    return exp2(b, multiply(b, x, floats(x, math.log2(math.e))))


def frexp(b: Any, x: Any) -> tuple[Any, Any]:
    """Positive x as mantissa × 2^exponent, with the mantissa in [√½, √2)."""
    bits = _bits(b, x)
    offset = b.sub(bits, _bits(b, floats(x, math.sqrt(0.5))))
    mantissa = b.sub(bits, b.and_(offset, integers(x, -1 << MANTISSA_BITS)))
    exponent = b.sitofp(b.ashr(offset, integers(x, MANTISSA_BITS)), x.type)
    return b.bitcast(mantissa, x.type), exponent


def log(b: Any, x: Any) -> Any:
    mantissa, exponent = frexp(b, x)
    u = b.fsub(mantissa, floats(x, 1))
    ratio = _polynomial(b, u, lambda u: np.log1p(u) / u, math.sqrt(0.5) - 1, math.sqrt(2) - 1, 7)
    return add(b, multiply(b, u, ratio), multiply(b, exponent, floats(x, math.log(2))))


def erfcx(b: Any, x: Any) -> Any:
    """For x ≥ 0, where erfcx is nearly proportional to t = 2 / (2 + x)."""
    t = b.fdiv(floats(x, 2), add(b, x, floats(x, 2)))
    return multiply(b, t, _polynomial(b, t, lambda t: special.erfcx(2 / t - 2) / t, 0, 1, 7))


def sin(b: Any, x: Any) -> Any:
    """For angles within ±π, as for `cos`."""
    ratio = _polynomial(b, b.fmul(x, x), lambda s: np.sinc(np.sqrt(s) / np.pi), 0, np.pi**2, 5)
    return multiply(b, x, ratio)


def cos(b: Any, x: Any) -> Any:
    return _polynomial(b, b.fmul(x, x), lambda s: np.cos(np.sqrt(s)), 0, np.pi**2, 6)
