"""The vector tricks: Numba types that hold one float32 in each of several lanes.

Arithmetic, comparisons and a few NumPy functions work on them, so a kernel reads like the
formula for one number and always compiles to vector instructions. A vector holds either a
parameter of `WIDTH` genes or `SPAN` cells of one gene.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from scipy.special import erfcx

from poe_nb.model.gauss import gauss
from poe_nb.sampler import lane_math
from poe_nb.sampler.lane_math import MANTISSA_BITS, floats, integers

WIDTH = 16
SPAN = 8

_INDEX = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int, mask: bool = False) -> None:
        self.width, self.mask = width, mask
        super().__init__(f"{'Mask' if mask else 'Lanes'}{width}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        lane = ir.IntType(1) if kind.mask else ir.FloatType()
        super().__init__(manager, kind, ir.VectorType(lane, kind.width))


def _broadcast(context: Any, b: Any, value: Any, kind: Any, width: int) -> Any:
    if isinstance(kind, _Vector):
        return value
    empty = ir.Constant(ir.VectorType(ir.FloatType(), width), ir.Undefined)
    first = b.insert_element(empty, context.cast(b, value, kind, types.float32), _INDEX(0))
    return b.shuffle_vector(first, empty, integers(empty, 0))


def _define(function: Any, arity: int, emit: Callable[..., Any], mask: bool = False) -> None:
    """Teach Numba `function` on lanes, with plain numbers broadcast."""
    operands = (_Vector, types.Number, types.Boolean)

    def typed(*kinds: Any) -> Any:
        widths = {kind.width for kind in kinds if isinstance(kind, _Vector)}
        usable = len(widths) == 1 and all(isinstance(kind, operands) for kind in kinds)
        return _Vector(widths.pop(), mask) if usable else None

    def lowered(context: Any, b: Any, signature: Any, args: Any) -> Any:
        pairs, width = zip(args, signature.args, strict=True), signature.return_type.width
        return emit(b, *(_broadcast(context, b, value, kind, width) for value, kind in pairs))

    typers = [lambda x: typed(x), lambda x, y: typed(x, y), lambda x, y, z: typed(x, y, z)]
    type_callable(function)(lambda context: typers[arity - 1])
    lower_builtin(function, _Vector, *[types.Any] * (arity - 1))(lowered)
    if arity == 2:
        for number in operands[1:]:
            lower_builtin(function, number, _Vector)(lowered)


def _compare(symbol: str) -> Callable[..., Any]:
    return lambda b, x, y: b.fcmp_ordered(symbol, x, y)


for _function in (operator.add, operator.iadd):
    _define(_function, 2, lane_math.add)
for _function in (operator.sub, operator.isub):
    _define(_function, 2, lane_math.subtract)
for _function in (operator.mul, operator.imul):
    _define(_function, 2, lane_math.multiply)
_define(operator.truediv, 2, lambda b, x, y: b.fdiv(x, y))
_define(operator.neg, 1, lambda b, x: b.fneg(x))
_define(operator.lt, 2, _compare("<"), mask=True)
_define(operator.le, 2, _compare("<="), mask=True)
_define(operator.gt, 2, _compare(">"), mask=True)
_define(operator.ge, 2, _compare(">="), mask=True)
_define(operator.eq, 2, _compare("=="), mask=True)
_define(operator.and_, 2, lambda b, x, y: b.and_(x, y), mask=True)
_define(np.signbit, 1, lane_math.signbit, mask=True)
_define(np.where, 3, lambda b, mask, x, y: b.select(mask, x, y))
_define(np.maximum, 2, lane_math.maximum)
_define(np.minimum, 2, lane_math.minimum)
_define(np.abs, 1, lane_math.builtin("fabs"))
_define(np.sqrt, 1, lane_math.builtin("sqrt"))
_define(np.exp2, 1, lane_math.exp2)
_define(gauss, 1, lane_math.gauss)
_define(np.exp, 1, lane_math.exp)
_define(np.log, 1, lane_math.log)
_define(erfcx, 1, lane_math.erfcx)
_define(np.sin, 1, lane_math.sin)
_define(np.cos, 1, lane_math.cos)


def _primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = intrinsic(definition)
    return compiled


def _address(context: Any, b: Any, kinds: Any, args: Any, width: int) -> Any:
    """A pointer to the lanes that start at array[index], the first two arguments."""
    kind, index_kind = kinds[:2]
    if isinstance(index_kind, types.BaseTuple):
        pairs = list(zip(cgutils.unpack_tuple(b, args[1]), index_kind, strict=True))
    else:
        pairs = [(args[1], index_kind)]
    index = [context.cast(b, value, value_kind, types.intp) for value, value_kind in pairs]
    array = context.make_array(kind)(context, b, args[0])
    first = cgutils.get_item_pointer(context, b, kind, array, index)
    return b.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), width).as_pointer())


def _sources(width: int) -> tuple[Callable[..., Any], Callable[..., Any]]:
    def load(typing: Any, array: Any, index: Any) -> Any:
        """The lanes that start at array[index], from a contiguous float32 or int8 array."""

        def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
            values = b.load(_address(context, b, signature.args, args, width), align=1)
            whole = array.dtype == types.int8
            return b.sitofp(values, floats(values, 0).type) if whole else values

        usable = array.layout == "C" and array.dtype in (types.float32, types.int8)
        return (_Vector(width)(array, index), emit) if usable else None

    def splat(typing: Any, number: Any) -> Any:
        """One number in every lane."""

        def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
            return _broadcast(context, b, args[0], number, width)

        return _Vector(width)(number), emit

    return _primitive(load), _primitive(splat)


load, splat = _sources(WIDTH)
load_cells, splat_cells = _sources(SPAN)


@_primitive
def store(typing: Any, array: Any, index: Any, values: Any) -> Any:
    """Write lanes from array[index] onwards."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> None:
        b.store(args[2], _address(context, b, signature.args, args, values.width), align=1)

    usable = array.layout == "C" and array.dtype == types.float32
    return (types.void(array, index, values), emit) if usable else None


@_primitive
def first_cells(typing: Any, count: Any) -> Any:
    """A mask of the first `count` cells."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        limit = _broadcast(context, b, args[0], count, SPAN)
        return b.fcmp_ordered("<", ir.Constant(limit.type, list(map(float, range(SPAN)))), limit)

    return _Vector(SPAN, mask=True)(count), emit


@_primitive
def frexp(typing: Any, values: Any) -> Any:
    """(mantissa, exponent): keeps a long product in range without taking a logarithm."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        return context.make_tuple(b, signature.return_type, lane_math.frexp(b, args[0]))

    return types.UniTuple(values, 2)(values), emit


def _across(join: Callable[..., Any]) -> Callable[..., Any]:
    """A reduction of all lanes to one number, half against half, so always in the same order."""

    def reduce(typing: Any, values: Any) -> Any:
        def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
            x = args[0]
            while half := x.type.count // 2:
                kind = ir.VectorType(_INDEX, half)
                halves = (kind(list(range(first, first + half))) for first in (0, half))
                x = join(b, *(b.shuffle_vector(x, x, lanes) for lanes in halves))
            return b.extract_element(x, _INDEX(0))

        return types.float32(values), emit

    return _primitive(reduce)


lane_sum, lane_product = _across(lane_math.add), _across(lane_math.multiply)
lane_min, lane_max = _across(lane_math.minimum), _across(lane_math.maximum)


@_primitive
def scratch(typing: Any, rows: Any) -> Any:
    """Room on the stack for a constant number of lanes, as an array of rows × `WIDTH`."""
    kind = types.Array(types.float32, 2, "C")

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        room = ir.ArrayType(ir.VectorType(ir.FloatType(), WIDTH), rows.literal_value)
        with b.goto_entry_block():
            memory = b.alloca(room)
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
        kinds = streams, types.UniTuple(types.intp, 2)
        rows = [context.make_tuple(b, kinds[1], [args[1].type(row), args[1]]) for row in range(4)]
        slots = [_address(context, b, kinds, (args[0], index), WIDTH) for index in rows]
        s0, s1, s2, s3 = (b.load(slot, align=1) for slot in slots)
        bits = b.lshr(b.add(s0, s3), integers(s0, 32 - MANTISSA_BITS))
        s2, s3 = b.xor(s2, s0), b.xor(s3, s1)
        rotated = b.or_(b.shl(s3, integers(s0, 11)), b.lshr(s3, integers(s0, 21)))
        state = b.xor(s0, s3), b.xor(s1, s2), b.xor(s2, b.shl(s1, integers(s0, 9))), rotated
        for word, slot in zip(state, slots, strict=True):
            b.store(word, slot, align=1)
        step, half_step = (floats(s0, 2.0 ** -(MANTISSA_BITS + more)) for more in (0, 1))
        return lane_math.add(b, lane_math.multiply(b, b.sitofp(bits, step.type), step), half_step)

    return _Vector(WIDTH)(streams, types.intp), emit


@_primitive
def assume(typing: Any, fact: Any) -> Any:
    """Let the compiler rely on a fact that it cannot see."""
    return types.void(fact), lambda context, b, _, args: b.assume(args[0]) and None


@_primitive
def keep_apart(typing: Any) -> Any:
    """Stop the caller from being inlined or unrolled, so that its loop has all the registers."""

    def emit(context: Any, b: Any, signature: Any, args: Any) -> None:
        for attribute in ("noinline", "optsize"):
            b.function.attributes.add(attribute)

    return types.void(), emit


@_primitive
def next_task(typing: Any, counter: Any) -> Any:
    """Take a number from counter[0], which all threads share, and add one to it.

    While counter[1] is 1 it takes none, and gives a number past the last task.
    """

    def emit(context: Any, b: Any, signature: Any, args: Any) -> Any:
        first, whole = context.make_array(counter)(context, b, args[0]).data, ir.IntType(64)
        held = b.load_atomic(b.gep(first, [whole(1)]), "monotonic", 8)
        number = b.atomic_rmw("add", first, b.sub(whole(1), held), "monotonic")
        return b.add(number, b.shl(held, whole(40)))

    return types.int64(counter), emit
