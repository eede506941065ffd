"""The vector tricks: a Numba type that holds one float32 for each of `WIDTH` genes.

Arithmetic, comparisons and a few NumPy functions work on it, so a kernel reads like the
formula for one gene and always compiles to vector instructions.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from scipy.special import erfcx

WIDTH = 32

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)
_MANTISSA_BITS = 23
_FUSE = ("contract",)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__(name)


_lanes, _mask = _Vector("Lanes"), _Vector("Mask")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        bits = ir.VectorType(ir.IntType(1), WIDTH)
        super().__init__(manager, kind, _FLOATS if kind == _lanes else bits)


def _floats(value: Any) -> Any:
    return ir.Constant(_FLOATS, [float(np.float32(value))] * WIDTH)


def _integers(value: int) -> Any:
    return ir.Constant(_INTEGERS, [value] * WIDTH)


def _broadcast(context: Any, b: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, _Vector):
        return value
    empty = ir.Constant(_FLOATS, ir.Undefined)
    first = b.insert_element(empty, context.cast(b, value, kind, types.float32), ir.IntType(32)(0))
    return b.shuffle_vector(first, empty, _integers(0))


def _define(function: Any, arity: int, emit: Callable[..., Any], result: Any = _lanes) -> None:
    """Teach Numba `function` on lanes, with plain numbers broadcast."""
    operands = (_Vector, types.Number, types.Boolean)

    def typed(*kinds: Any) -> Any:
        usable = all(isinstance(kind, operands) for kind in kinds)
        return result if usable and any(isinstance(kind, _Vector) for kind in kinds) else None

    def lowered(context: Any, b: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args, signature.args, strict=True)
        return emit(b, *(_broadcast(context, b, value, kind) for value, kind in pairs))

    typers = [lambda x: typed(x), lambda x, y: typed(x, y), lambda x, y, z: typed(x, y, z)]
    type_callable(function)(lambda context: typers[arity - 1])
    lower_builtin(function, _Vector, *[types.Any] * (arity - 1))(lowered)
    if arity == 2:
        for number in operands[1:]:
            lower_builtin(function, number, _Vector)(lowered)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(b: Any, x: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        declared = cgutils.get_or_insert_function(b.module, kind, f"llvm.{name}.v{WIDTH}f32")
        return b.call(declared, [x])

    return emit


def _add(b: Any, x: Any, y: Any) -> Any:
    return b.fadd(x, y, flags=_FUSE)


def _subtract(b: Any, x: Any, y: Any) -> Any:
    return b.fsub(x, y, flags=_FUSE)


def _multiply(b: Any, x: Any, y: Any) -> Any:
    return b.fmul(x, y, flags=_FUSE)


def _compare(symbol: str) -> Callable[..., Any]:
    return lambda b, x, y: b.fcmp_ordered(symbol, x, y)


def _maximum(b: Any, x: Any, y: Any) -> Any:
    """One instruction, which gives x where either is NaN."""
    return b.select(b.fcmp_ordered(">", y, x), y, x)


def _minimum(b: Any, x: Any, y: Any) -> Any:
    return b.select(b.fcmp_ordered("<", y, x), y, x)


def _polynomial(
    b: Any, x: Any, function: Callable[..., Any], low: float, high: float, degree: int
) -> Any:
    """`function` at x in [low, high], by its Chebyshev interpolant."""
    fitted = np.polynomial.Chebyshev.interpolate(function, degree, domain=[low, high])
    *rest, leading = fitted.convert(kind=np.polynomial.Polynomial).coef
    total = _floats(leading)
    for coefficient in reversed(rest):
        total = _add(b, _multiply(b, total, x), _floats(coefficient))
    return total


def _exp2(b: Any, x: Any) -> Any:
    """2^x for |x| < 126. Adding 1.5 × 2²³ rounds x and leaves the integer in the low bits."""
    rounder = _floats(1.5 * 2**_MANTISSA_BITS)
    shifted = b.fadd(x, rounder)
    power = _polynomial(b, b.fsub(x, b.fsub(shifted, rounder)), np.exp2, -0.5, 0.5, 5)
    exponent = b.shl(b.bitcast(shifted, _INTEGERS), _integers(_MANTISSA_BITS))
    return b.bitcast(b.add(b.bitcast(power, _INTEGERS), exponent), _FLOATS)


def _exp(b: Any, x: Any) -> Any:
    x = _minimum(b, _maximum(b, x, _floats(-80)), _floats(80))
    return _exp2(b, _multiply(b, x, _floats(math.log2(math.e))))


def _frexp(b: Any, x: Any) -> tuple[Any, Any]:
    """Positive x as mantissa × 2^exponent, with the mantissa in [√½, √2)."""
    bits = b.bitcast(x, _INTEGERS)
    offset = b.sub(bits, b.bitcast(_floats(math.sqrt(0.5)), _INTEGERS))
    mantissa = b.sub(bits, b.and_(offset, _integers(-1 << _MANTISSA_BITS)))
    exponent = b.sitofp(b.ashr(offset, _integers(_MANTISSA_BITS)), _FLOATS)
    return b.bitcast(mantissa, _FLOATS), exponent


def _log(b: Any, x: Any) -> Any:
    mantissa, exponent = _frexp(b, x)
    u = b.fsub(mantissa, _floats(1))
    ratio = _polynomial(b, u, lambda u: np.log1p(u) / u, math.sqrt(0.5) - 1, math.sqrt(2) - 1, 7)
    return _add(b, _multiply(b, u, ratio), _multiply(b, exponent, _floats(math.log(2))))


def _erfcx(b: Any, x: Any) -> Any:
    """For x ≥ 0, where erfcx is nearly proportional to t = 2 / (2 + x)."""
    t = b.fdiv(_floats(2), _add(b, x, _floats(2)))
    return _multiply(b, t, _polynomial(b, t, lambda t: erfcx(2 / t - 2) / t, 0, 1, 7))


for _function in (operator.add, operator.iadd):
    _define(_function, 2, _add)
for _function in (operator.sub, operator.isub):
    _define(_function, 2, _subtract)
for _function in (operator.mul, operator.imul):
    _define(_function, 2, _multiply)
_define(operator.truediv, 2, lambda b, x, y: b.fdiv(x, y))
_define(operator.neg, 1, lambda b, x: b.fneg(x))
_define(operator.lt, 2, _compare("<"), _mask)
_define(operator.le, 2, _compare("<="), _mask)
_define(operator.gt, 2, _compare(">"), _mask)
_define(operator.ge, 2, _compare(">="), _mask)
_define(operator.eq, 2, _compare("=="), _mask)
_define(operator.and_, 2, lambda b, x, y: b.and_(x, y), _mask)
_define(operator.or_, 2, lambda b, x, y: b.or_(x, y), _mask)
_define(np.where, 3, lambda b, mask, x, y: b.select(mask, x, y))
_define(np.maximum, 2, _maximum)
_define(np.minimum, 2, _minimum)
_define(np.abs, 1, _llvm("fabs"))
_define(np.sqrt, 1, _llvm("sqrt"))
_define(np.exp2, 1, _exp2)
_define(np.exp, 1, _exp)
_define(np.log, 1, _log)
_define(erfcx, 1, _erfcx)
# Angles must lie within ±π.
_define(np.sin, 1, lambda b, x: _polynomial(b, x, np.sin, -math.pi, math.pi, 11))
_define(np.cos, 1, lambda b, x: _polynomial(b, x, np.cos, -math.pi, math.pi, 12))


def _primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = intrinsic(definition)
    return compiled


def _address(context: Any, b: Any, kinds: Any, args: Any) -> Any:
    """A pointer to the lanes that start at array[index], the first two arguments."""
    kind, index_kind = kinds[:2]
    if isinstance(index_kind, types.BaseTuple):
        pairs = list(zip(cgutils.unpack_tuple(b, args[1]), index_kind, strict=True))
    else:
        pairs = [(args[1], index_kind)]
    index = [context.cast(b, value, value_kind, types.intp) for value, value_kind in pairs]
    array = context.make_array(kind)(context, b, args[0])
    first = cgutils.get_item_pointer(context, b, kind, array, index)
    return b.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), WIDTH).as_pointer())


@_primitive
def load(typing: Any, array: Any, index: Any) -> Any:
    """The lanes that start at array[index], from a contiguous float32 or int8 array."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        values = b.load(_address(context, b, signature.args, args), align=1)
        return values if array.dtype == types.float32 else b.sitofp(values, _FLOATS)

    usable = array.layout == "C" and array.dtype in (types.float32, types.int8)
    return (_lanes(array, index), emit) if usable else None


@_primitive
def store(typing: Any, array: Any, index: Any, values: Any) -> Any:
    """Write lanes, or one number in every lane, from array[index] onwards."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> None:
        vector = _broadcast(context, b, args[2], values)
        b.store(vector, _address(context, b, signature.args, args), align=1)

    usable = array.layout == "C" and array.dtype == types.float32
    return (types.void(array, index, values), emit) if usable else None


@_primitive
def splat(typing: Any, number: Any) -> Any:
    """One number in every lane."""
    return _lanes(number), lambda context, b, _, args: _broadcast(context, b, args[0], number)


@_primitive
def frexp(typing: Any, values: Any) -> Any:
    """(mantissa, exponent): keeps a long product in range without taking a logarithm."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        return context.make_tuple(b, signature.return_type, _frexp(b, args[0]))

    return types.UniTuple(_lanes, 2)(values), emit


@_primitive
def lane_sum(typing: Any, values: Any) -> Any:
    """The sum over the lanes, in float64 and in a fixed order."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        total = ir.DoubleType()(0)
        for lane in range(WIDTH):
            value = b.extract_element(args[0], ir.IntType(32)(lane))
            total = b.fadd(total, b.fpext(value, ir.DoubleType()))
        return total

    return types.float64(values), emit


@_primitive
def scratch(typing: Any, rows: Any) -> Any:
    """Room on the stack for a constant number of lanes, as an array of rows × `WIDTH`."""
    kind = types.Array(types.float32, 2, "C")

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        memory = cgutils.alloca_once(b, ir.ArrayType(_FLOATS, rows.literal_value))
        array, size = context.make_array(kind)(context, b), ir.IntType(64)
        context.populate_array(
            array,
            data=b.bitcast(memory, ir.FloatType().as_pointer()),
            shape=[size(rows.literal_value), size(WIDTH)],
            strides=[size(4 * WIDTH), size(4)],
            itemsize=size(4),
            meminfo=None,
        )
        return array._getvalue()

    return (kind(rows), emit) if isinstance(rows, types.IntegerLiteral) else None


@_primitive
def chosen(typing: Any, mask: Any, new: Any, old: Any) -> Any:
    """`np.where` on every field of two tuples of lanes."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        fields = zip(*(cgutils.unpack_tuple(b, record) for record in args[1:]), strict=True)
        return context.make_tuple(b, old, [b.select(args[0], *pair) for pair in fields])

    return old(mask, new, old), emit


@_primitive
def uniform(typing: Any, streams: Any, gene: Any) -> Any:
    """A draw on (0, 1) from each gene's own xoshiro128+ stream, kept in streams[:, gene]."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        pair = types.UniTuple(types.intp, 2)
        indices = [context.make_tuple(b, pair, [args[1].type(row), args[1]]) for row in range(4)]
        slots = [_address(context, b, (streams, pair), (args[0], index)) for index in indices]
        s0, s1, s2, s3 = (b.load(slot, align=1) for slot in slots)
        bits = b.lshr(b.add(s0, s3), _integers(32 - _MANTISSA_BITS))
        s2, s3 = b.xor(s2, s0), b.xor(s3, s1)
        rotated = b.or_(b.shl(s3, _integers(11)), b.lshr(s3, _integers(21)))
        state = b.xor(s0, s3), b.xor(s1, s2), b.xor(s2, b.shl(s1, _integers(9))), rotated
        for word, slot in zip(state, slots, strict=True):
            b.store(word, slot, align=1)
        centred = b.fadd(b.sitofp(bits, _FLOATS), _floats(0.5))
        return b.fmul(centred, _floats(2.0**-_MANTISSA_BITS))

    return _lanes(streams, types.intp), emit


@_primitive
def next_task(typing: Any, counter: Any) -> Any:
    """Take a number from counter[0], which all threads share, and add one to it."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(counter)(context, b, args[0])
        return b.atomic_rmw("add", array.data, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), emit
