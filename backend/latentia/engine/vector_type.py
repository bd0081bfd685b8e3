"""Teaches numba the operations of `lanes`, as LLVM vector instructions.

Plain loops over lanes leave it to the optimiser to prove that arrays do not overlap, and cannot
keep a running product in a register.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba.core.cgutils
import numba.extending
from llvmlite import ir

from latentia.engine import lanes
from latentia.engine.lanes import LANES

# numba's extension interface has no annotations.
cgutils: Any = numba.core.cgutils
extending: Any = numba.extending
types: Any = numba.types

DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
BITS = ir.VectorType(ir.IntType(64), LANES)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, llvm_type: Any) -> None:
        self.llvm_type = llvm_type
        super().__init__(name)


class View(types.Type):  # type: ignore[misc]
    """An array of vectors: a pointer and strides, with no reference count."""

    def __init__(self, ndim: int) -> None:
        self.ndim = ndim
        strides = [ir.IntType(64)] * (ndim - 1)
        self.llvm_type = ir.LiteralStructType([DOUBLES.as_pointer(), *strides])
        super().__init__(f"LaneView({ndim})")


@extending.register_model(Vector)
@extending.register_model(View)
class Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector | View) -> None:
        super().__init__(manager, kind, kind.llvm_type)


NUMBERS = Vector("Lanes", DOUBLES)
MASK = Vector("Mask", ir.VectorType(ir.IntType(1), LANES))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A vector as it is, or a number copied into every lane."""
    if isinstance(kind, Vector):
        return value
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(DOUBLES(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _define(function: Any, typer: Any, emit: Callable[..., Any], *forms: tuple[Any, ...]) -> None:
    """Compile `function` to `emit(builder, *vectors)` for each form of its arguments."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(args, signature.args, strict=True)
        return emit(builder, *(_widen(context, builder, *pair) for pair in pairs))

    extending.type_callable(function)(lambda context: typer)
    for form in forms:
        extending.lower_builtin(function, *form)(lower)


def _binary(function: Any, operand: Vector, result: Vector, emit: Callable[..., Any]) -> None:
    forms = (Vector, Vector), (Vector, types.Number), (types.Number, Vector)
    _define(function, lambda x, y: result if operand in (x, y) else None, emit, *forms)


def _unary(function: Any, emit: Callable[..., Any]) -> None:
    _define(function, lambda x: NUMBERS if x == NUMBERS else None, emit, (Vector,))


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, x, y: getattr(builder, instruction)(x, y, flags=["contract"])


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, x, y: builder.fcmp_ordered(symbol, x, y)


def _sqrt(builder: Any, x: Any) -> Any:
    signature = ir.FunctionType(DOUBLES, [DOUBLES])
    name = f"llvm.sqrt.v{LANES}f64"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [x])


def _mantissa(builder: Any, x: Any) -> Any:
    fraction = builder.and_(builder.bitcast(x, BITS), BITS((1 << 52) - 1))
    return builder.bitcast(builder.or_(fraction, BITS(1023 << 52)), DOUBLES)


# The low bits of 2**52 + n hold n, which converts between floats and integers on any processor.
def _exponent(builder: Any, x: Any) -> Any:
    biased = builder.lshr(builder.bitcast(x, BITS), BITS(52))
    shifted = builder.bitcast(builder.or_(biased, BITS((1023 + 52) << 52)), DOUBLES)
    return builder.fsub(shifted, DOUBLES(2.0**52 + 1023))


def _two_to(builder: Any, whole: Any) -> Any:
    biased = builder.bitcast(builder.fadd(whole, DOUBLES(2.0**52 + 1023)), BITS)
    return builder.bitcast(builder.shl(biased, BITS(52)), DOUBLES)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in getattr(operator, _name), getattr(operator, f"i{_name}"):
        _binary(_function, NUMBERS, NUMBERS, _arithmetic(_instruction))
for _name, _symbol in {"lt": "<", "gt": ">", "ge": ">="}.items():
    _binary(getattr(operator, _name), NUMBERS, MASK, _comparison(_symbol))
_binary(operator.and_, MASK, MASK, ir.IRBuilder.and_)
_unary(operator.neg, ir.IRBuilder.fneg)
_unary(lanes.sqrt, _sqrt)
_unary(lanes.mantissa, _mantissa)
_unary(lanes.exponent, _exponent)
_unary(lanes.two_to, _two_to)
_define(lanes.spread, lambda number: NUMBERS, lambda builder, x: x, (types.Number,))
_define(
    lanes.where, lambda mask, yes, no: NUMBERS, ir.IRBuilder.select, (Vector, types.Any, types.Any)
)


def _type_view(array: Any) -> Any:
    return View(array.ndim - 1) if array.layout == "C" and array.dtype == types.float64 else None


def _type_flat(array: Any) -> Any:
    return View(1) if _type_view(array) else None


def _type_get(view: Any, index: Any) -> Any:
    if not isinstance(view, View):
        return None
    ndim = view.ndim - (len(index) if isinstance(index, types.BaseTuple) else 1)
    return View(ndim) if ndim else NUMBERS


def _type_set(view: Any, index: Any, value: Any) -> Any:
    return types.none if _type_get(view, index) == NUMBERS else None


extending.type_callable(lanes.lanes)(lambda context: _type_view)
extending.type_callable(lanes.flat)(lambda context: _type_flat)
extending.type_callable(operator.getitem)(lambda context: _type_get)
extending.type_callable(operator.setitem)(lambda context: _type_set)


def _locate(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The pointer and the remaining strides after indexing a view."""
    view, index = signature.args[:2]
    pointer, *strides = (builder.extract_value(args[0], i) for i in range(view.ndim))
    indices = [(args[1], index)]
    if isinstance(index, types.BaseTuple):
        indices = list(zip(cgutils.unpack_tuple(builder, args[1]), index, strict=True))
    for value, kind in indices:
        step = context.cast(builder, value, kind, types.int64)
        pointer = builder.gep(pointer, [builder.mul(step, strides.pop(0)) if strides else step])
    return [pointer, *strides]


def _view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    strides: list[Any] = []
    for size in reversed(
        cgutils.unpack_tuple(builder, array.shape)[1 : signature.return_type.ndim]
    ):
        strides.insert(0, builder.mul(size, strides[0]) if strides else size)
    pointer = builder.bitcast(array.data, DOUBLES.as_pointer())
    return cgutils.make_anonymous_struct(builder, [pointer, *strides])


def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    members = _locate(context, builder, signature, args)
    if isinstance(signature.return_type, View):
        return cgutils.make_anonymous_struct(builder, members)
    return builder.load(members[0], align=8)


def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (pointer,) = _locate(context, builder, signature, args)
    builder.store(_widen(context, builder, args[2], signature.args[2]), pointer, align=8)
    return context.get_dummy_value()


extending.lower_builtin(lanes.lanes, types.Array)(_view)
extending.lower_builtin(lanes.flat, types.Array)(_view)
extending.lower_builtin(operator.getitem, View, types.Any)(_get)
extending.lower_builtin(operator.setitem, View, types.Any, types.Any)(_set)
