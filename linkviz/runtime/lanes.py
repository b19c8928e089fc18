"""Rows of bytes that a kernel keeps in the processor's vector registers.

numba vectorises only long loops over arrays. These compile to the widest vectors that the
processor has. Like any kernel, they check no bounds.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 32  # the lanes that `load` reads


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width, self.vector = width, ir.VectorType(ir.IntType(8), width)
        super().__init__(f"{width} lanes")


register_model(_Lanes)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, lanes.vector))


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Any) -> Any:
    """Where a vector lies, given an array and a tuple of indices as the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    indices = cgutils.unpack_tuple(builder, values[1])
    item = cgutils.get_item_pointer(context, builder, signature.args[0], array, indices)
    return builder.bitcast(item, vector.as_pointer())


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def zeros(_typing: Any, width: Any = None) -> Any:
    lanes = _Lanes(width.literal_value)
    return lanes(width), lambda *_: lanes.vector(0)


@intrinsic  # type: ignore[untyped-decorator]
def load(_typing: Any, array: Any = None, indices: Any = None) -> Any:
    """The bytes of an array from some indices on."""
    lanes = _Lanes(WIDTH)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, lanes.vector), align=1)

    return lanes(array, indices), build


@intrinsic  # type: ignore[untyped-decorator]
def add(_typing: Any, lanes: Any = None, others: Any = None) -> Any:
    return lanes(lanes, others), lambda _context, builder, _signature, values: builder.add(*values)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def widen(_typing: Any, lanes: Any = None, bits: Any = None) -> Any:
    """Give counters of 1, 2 or 4 bits twice the room: first the even ones, and then the odd."""
    shift, wider = bits.literal_value, _Lanes(2 * lanes.width)
    mask = lanes.vector({1: 0x55, 2: 0x33, 4: 0x0F}[shift])
    places = ir.VectorType(ir.IntType(32), wider.width)(list(range(wider.width)))

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        even, odd = values[0], builder.lshr(values[0], lanes.vector(shift))
        return builder.shuffle_vector(builder.and_(even, mask), builder.and_(odd, mask), places)

    return wider(lanes, bits), build


@intrinsic  # type: ignore[untyped-decorator]
def add_into(_typing: Any, array: Any = None, indices: Any = None, lanes: Any = None) -> Any:
    """Add the lanes to the integers of an array from some indices on."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(context.get_value_type(array.dtype), lanes.width)
        address = _address(context, builder, signature, values, vector)
        total = builder.add(builder.load(address, align=1), builder.zext(values[2], vector))
        builder.store(total, address, align=1)

    return types.none(array, indices, lanes), build


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_typing: Any, array: Any = None, indices: Any = None) -> Any:
    """Start to bring an item into the processor's cache. Indices past the end do no harm."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, ir.IntType(8))
        read, keep, data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, read, keep, data])

    return types.none(array, indices), build
