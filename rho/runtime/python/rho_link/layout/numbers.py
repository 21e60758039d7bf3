"""Translates numbers, enums and flags."""

import contextlib
import math
import struct
from collections.abc import Callable, Iterator
from typing import TypeAlias

from .model import FLOATS, INTEGERS, Kind, Type, Value
from .work import Difference

# Reads the writer's value at an offset, and writes the reader's at another, into zeros.
Move: TypeAlias = Callable[[bytes, int, bytearray, int], None]


def copy(size: int) -> Move:
    def move(source: bytes, at: int, out: bytearray, to: int) -> None:
        out[to : to + size] = source[at : at + size]

    return move


def plain(writer: Type, reader: Type) -> Move | None:
    """Returns the move for two types that are not both enums or flags, if they are numbers that have one."""
    if writer.number is reader.number and writer.number.kind < Kind.TEXT:
        return copy(writer.size)
    if writer.kind in INTEGERS and reader.kind in INTEGERS:
        return _integer(writer, reader, lambda number: number)
    if writer.kind in FLOATS and reader.kind in FLOATS:
        return _widen if writer.kind is Kind.F32 else _narrow
    return None


def named(writer: Type, reader: Type, partners: dict[Value, Value]) -> Move | None:
    """Returns the move for two enums or flags, if they have one. `partners` leads from the writer's values."""
    if writer.kind is not reader.kind:
        is_same = writer.number is reader.number and all(a.number == b.number for a, b in partners.items())
        return copy(writer.size) if is_same else None
    return _integer(writer, reader, (_enum if writer.kind is Kind.ENUM else _flags)(writer, reader, partners))


def _integer(writer: Type, reader: Type, renumber: Callable[[int], int]) -> Move:
    reads_sign, writes_sign = writer.is_signed, reader.is_signed

    def move(source: bytes, at: int, out: bytearray, to: int) -> None:
        number = renumber(int.from_bytes(source[at : at + writer.size], "little", signed=reads_sign))
        try:
            out[to : to + reader.size] = number.to_bytes(reader.size, "little", signed=writes_sign)
        except OverflowError:
            raise Difference(f"{number} does not fit {reader.number}") from None

    return move


def _widen(source: bytes, at: int, out: bytearray, to: int) -> None:
    struct.pack_into("<d", out, to, *struct.unpack_from("<f", source, at))


def _narrow(source: bytes, at: int, out: bytearray, to: int) -> None:
    (number,) = struct.unpack_from("<d", source, at)
    with contextlib.suppress(OverflowError):
        struct.pack_into("<f", out, to, number)
    if not math.isnan(number) and struct.unpack_from("<f", out, to) != (number,):
        raise Difference(f"{number!r} is not exact as an f32")


def _enum(_: Type, reader: Type, partners: dict[Value, Value]) -> Callable[[int], int]:
    places: dict[int, set[int]] = {}
    for value, partner in partners.items():
        places.setdefault(value.number, set()).add(partner.number)
    taken = {value.number for value in reader.values}
    return lambda number: _place(number, places, number in taken, f"the value {number}")


def _flags(writer: Type, reader: Type, partners: dict[Value, Value]) -> Callable[[int], int]:
    places: dict[int, set[int]] = {}
    own_of_writer, own_of_reader = _own_bits(writer), _own_bits(reader)
    for flag, partner in partners.items():
        before = list(_bits(own_of_writer(flag.number)))
        after = before if flag.number == partner.number else list(_bits(own_of_reader(partner.number)))
        if len(before) == len(after):
            for bit, place in zip(before, after, strict=True):
                places.setdefault(bit, set()).add(place)
    taken = {bit for flag in reader.values for bit in _bits(flag.number)}
    return lambda mask: sum({_place(bit, places, bit in taken, f"the bit {bit:#x}") for bit in _bits(mask)})


def _place(number: int, places: dict[int, set[int]], is_taken: bool, what: str) -> int:
    found = places.get(number, set() if is_taken else {number})
    if len(found) != 1:
        raise Difference(f"{what} has {'several meanings' if found else 'another meaning'} to the reader")
    return next(iter(found))


def _own_bits(flags: Type) -> Callable[[int], int]:
    singles = sum({flag.number for flag in flags.values if flag.number.bit_count() == 1})
    return lambda mask: mask if mask.bit_count() == 1 else mask & ~singles


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1
