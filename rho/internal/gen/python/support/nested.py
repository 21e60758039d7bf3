from typing import Any

from .shape import _T, _mismatch, _Range, _Shape


class _Nested(_Shape[_T]):
    """A message within another. It may be of any module, so its errors are reworded."""

    def __init__(self, message: type[_T]) -> None:
        cls: Any = message
        self.cls, self.size = cls, cls.WIRE_SIZE

    def moved(self, error: ValueError, place: str) -> ValueError:
        return ValueError(place + str(error).removeprefix(self.cls.__name__))

    def read(self, data: bytes, place: str) -> _T:
        try:
            message: _T = self.cls.from_bytes(data)
        except ValueError as error:
            raise self.moved(error, place) from None
        return message

    def read_all(self, data: bytes, count: int, place: str) -> list[_T]:
        items: list[_T] = []
        from_bytes, size = self.cls.from_bytes, self.size
        try:
            for at in range(0, count * size, size):
                items.append(from_bytes(data[at : at + size]))
        except ValueError as error:
            raise self.moved(error, f"{place}[{len(items)}]") from None
        return items

    def write(self, value: Any, place: str) -> bytes:
        if not isinstance(value, self.cls):
            raise _mismatch(place, self.cls.__name__, value)
        try:
            data: bytes = self.cls.to_bytes(value)
        except ValueError as error:
            raise self.moved(error, place) from None
        return data

    def from_json(self, value: object, place: str) -> _T:
        try:
            message: _T = self.cls.from_json(value)
        except ValueError as error:
            raise self.moved(error, place) from None
        return message

    def to_json(self, value: _T) -> object:
        return self.cls.to_json(value)

    def validate(self, value: _T, place: str, within: _Range) -> None:
        try:
            self.cls.validate(value)
        except ValueError as error:
            raise self.moved(error, place) from None
