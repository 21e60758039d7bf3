import collections.abc
from typing import Any

from .shape import _T, _mismatch, _Range, _Shape


class _Array(_Shape[list[_T]]):
    def __init__(self, item: _Shape[_T], length: int) -> None:
        self.item, self.length, self.size = item, length, length * item.size

    def read(self, data: bytes, place: str) -> list[_T]:
        return self.item.read_all(data, self.length, place)

    def write(self, value: Any, place: str) -> bytes:
        if type(value) is not list or len(value) != self.length:
            self.check_count(_count(value, place), place)
        return self.item.write_all(value, place)

    def check_count(self, count: int, place: str) -> None:
        if count != self.length:
            raise ValueError(f"{place}: expected {self.length} items, found {count}")

    def from_json(self, value: object, place: str) -> list[_T]:
        if not isinstance(value, list | tuple):
            raise _mismatch(place, "an array", value)
        self.check_count(len(value), place)
        return [self.item.from_json(v, f"{place}[{i}]") for i, v in enumerate(value)]

    def to_json(self, value: list[_T]) -> object:
        return [self.item.to_json(item) for item in value]

    def validate(self, value: list[_T], place: str, within: _Range) -> None:
        for i, item in enumerate(value):
            self.item.validate(item, f"{place}[{i}]", within)


def _count(items: Any, place: str) -> int:
    """Returns the length of a list, or of whatever else has its items in order."""
    if not isinstance(items, str | collections.abc.Mapping | collections.abc.Set):
        try:
            return len(items)
        except TypeError:
            pass
    raise _mismatch(place, "a list", items)
