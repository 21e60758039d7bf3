import struct
from typing import Any

from .arrays import _Array
from .numbers import _N, _Number
from .shape import _MISFITS


class _Numbers(_Array[_N]):
    """An array that one call of struct moves."""

    def __init__(self, item: _Number[_N], length: int) -> None:
        super().__init__(item, length)
        self.all = struct.Struct(f"<{length}{item.code}")

    def read(self, data: bytes, place: str) -> list[_N]:
        return [*self.all.unpack(data)]

    def write(self, value: Any, place: str) -> bytes:
        try:
            if type(value) is list:
                return self.all.pack(*value)
        except _MISFITS:
            pass
        return super().write(value, place)
