import struct
from typing import Any, TypeVar

from .shape import _MISFITS, _Range, _Shape, _show

_N = TypeVar("_N", bound=float)


class _Number(_Shape[_N]):
    def __init__(self, name: str, code: str) -> None:
        self.name, self.code = name, code
        self.one = struct.Struct("<" + code)
        self.size = self.one.size

    def read(self, data: bytes, place: str) -> _N:
        number: _N = self.one.unpack_from(data)[0]
        return number

    def write(self, value: Any, place: str) -> bytes:
        try:
            return self.one.pack(value)
        except _MISFITS:
            raise self.misfit(value, place) from None

    def misfit(self, value: object, place: str) -> ValueError:
        return ValueError(f"{place}: {_show(value)} does not fit {self.name}")

    def validate(self, value: _N, place: str, within: _Range) -> None:
        if within and not within[0] <= value <= within[1]:
            low, high = within
            raise ValueError(f"{place}: {value} is outside the range {low} to {high}")

    def read_all(self, data: bytes, count: int, place: str) -> list[_N]:
        return list(struct.unpack_from(f"<{count}{self.code}", data))

    def write_all(self, items: Any, place: str) -> bytes:
        try:
            return struct.pack(f"<{len(items)}{self.code}", *items)
        except _MISFITS:
            return super().write_all(items, place)  # Finds the item at fault.
