from typing import Any

from .shape import _MISFITS, _mismatch, _Shape

# struct would take any object for a bool, and "no" for True.
_BITS = {False: False, True: True}


class _Bool(_Shape[bool]):
    size = 1

    def read(self, data: bytes, place: str) -> bool:
        return data[0] != 0

    def write(self, value: Any, place: str) -> bytes:
        try:
            return b"\1" if _BITS[value] else b"\0"
        except _MISFITS:
            raise _mismatch(place, "a bool", value) from None

    def from_json(self, value: object, place: str) -> bool:
        if not isinstance(value, bool):
            raise _mismatch(place, "true or false", value)
        return value
