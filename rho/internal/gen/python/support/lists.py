from typing import Any

from .arrays import _Array, _count
from .shape import _T, _Shape


class _List(_Array[_T]):
    """A u16 count, then `length` slots."""

    def __init__(self, item: _Shape[_T], length: int) -> None:
        super().__init__(item, length)
        self.size += 2

    def read(self, data: bytes, place: str) -> list[_T]:
        count = data[0] | data[1] << 8
        self.check_count(count, place)
        return self.item.read_all(data[2:], count, place)

    def write(self, value: Any, place: str) -> bytes:
        count = len(value) if type(value) is list else _count(value, place)
        self.check_count(count, place)
        data = count.to_bytes(2, "little") + self.item.write_all(value, place)
        return data.ljust(self.size, b"\0")

    def check_count(self, count: int, place: str) -> None:
        if count > self.length:
            room = f"there is room for {self.length}"
            raise ValueError(f"{place}: too many items: {count}, and {room}")
