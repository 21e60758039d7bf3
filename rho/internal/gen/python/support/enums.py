import enum
from typing import Any, TypeVar

from .integers import _Integer
from .shape import _mismatch, _Shape, _unknown

_E = TypeVar("_E", bound=enum.IntEnum | enum.IntFlag)


class _Members(dict[int, _E]):
    """Finds a member in a fraction of the time that calling its enum takes."""

    def __init__(self, cls: type[_E]) -> None:
        self.cls: Any = cls
        self.update((int(member), member) for member in self.cls.__members__.values())

    def __missing__(self, number: int) -> _E:
        member: _E = self.cls(number)
        # IntFlag would keep every value that the wire has ever had.
        if len(self.cls._value2member_map_) > 4096:
            self.cls._value2member_map_.pop(number, None)
        return member


class _Enum(_Shape[_E]):
    """An enum or flags. A keyword gives the schema's name for a renamed member."""

    def __init__(self, cls: type[_E], number: _Integer, /, **written: str) -> None:
        self.number, self.size = number, number.size
        self.members = _Members(cls)
        self.named = {written.get(k, k): int(v) for k, v in cls.__members__.items()}
        self.is_flags = issubclass(cls, enum.IntFlag)

    def read(self, data: bytes, place: str) -> _E:
        return self.members[self.number.read(data, place)]

    def write(self, value: Any, place: str) -> bytes:
        return self.number.write(value, place)

    def from_json(self, value: object, place: str) -> _E:
        if self.is_flags and isinstance(value, list | tuple):
            bits = 0
            for name in value:
                bits |= self.number_of(name, place)
            return self.members[bits]
        if isinstance(value, str) and (self.size < 8 or value.strip("-0123456789")):
            return self.members[self.number_of(value, place)]
        return self.members[self.number.from_json(value, place)]

    def to_json(self, value: _E) -> object:
        return int(value)

    def number_of(self, name: object, place: str) -> int:
        if not isinstance(name, str):
            raise _mismatch(place, "the name of a flag", name)
        if name not in self.named:
            raise _unknown(place, "name", name, self.named)
        return self.named[name]
