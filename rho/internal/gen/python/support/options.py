from typing import Any

from .shape import _T, _Range, _Shape


class _Option(_Shape[_T | None]):
    """A byte that is 0 or 1, then the value or zeros."""

    def __init__(self, item: _Shape[_T]) -> None:
        self.item, self.size = item, 1 + item.size

    def read(self, data: bytes, place: str) -> _T | None:
        if data[0] > 1:
            raise ValueError(f"{place}: an option begins with 0 or 1, not {data[0]}")
        return self.item.read(data[1:], place) if data[0] else None

    def write(self, value: Any, place: str) -> bytes:
        if value is None:
            return bytes(self.size)
        return b"\1" + self.item.write(value, place)

    def from_json(self, value: object, place: str) -> _T | None:
        return None if value is None else self.item.from_json(value, place)

    def to_json(self, value: _T | None) -> object:
        return None if value is None else self.item.to_json(value)

    def validate(self, value: _T | None, place: str, within: _Range) -> None:
        if value is not None:
            self.item.validate(value, place, within)
