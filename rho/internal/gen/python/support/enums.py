import enum
from typing import Any, TypeVar

from .integers import _Integer
from .shape import _mismatch, _Shape, _unknown

_E = TypeVar("_E", bound=enum.IntEnum | enum.IntFlag)


class _Enum(_Shape[_E]):
    """An enum or flags. A keyword gives the schema's name for a renamed member."""

    def __init__(self, cls: type[_E], number: _Integer, /, **written: str) -> None:
        self.number, self.size = number, number.size
        names: Any = cls.__members__
        self.cls: Any = cls
        self.members: dict[int, _E] = {int(member): member for member in names.values()}
        self.named = {written.get(k, k): int(v) for k, v in names.items()}
        self.is_flags = issubclass(cls, enum.IntFlag)

    def member(self, number: int) -> _E:
        """Is quicker than a call of the enum, and keeps only so many unnamed values."""
        if number in self.members:
            return self.members[number]
        member: _E = self.cls(number)
        if len(self.members) < 1024:
            self.members[number] = member
        else:
            self.cls._value2member_map_.pop(number, None)
        return member

    def read(self, data: bytes, place: str) -> _E:
        return self.member(self.number.read(data, place))

    def write(self, value: Any, place: str) -> bytes:
        return self.number.write(value, place)

    def from_json(self, value: object, place: str) -> _E:
        if self.is_flags and isinstance(value, list | tuple):
            bits = 0
            for name in value:
                bits |= self.number_of(name, place)
            return self.member(bits)
        if isinstance(value, str) and (self.size < 8 or value.strip("-0123456789")):
            return self.member(self.number_of(value, place))
        return self.member(self.number.from_json(value, place))

    def to_json(self, value: _E) -> object:
        return int(value)

    def number_of(self, name: object, place: str) -> int:
        if not isinstance(name, str):
            raise _mismatch(place, "the name of a flag", name)
        if name not in self.named:
            raise _unknown(place, "name", name, self.named)
        return self.named[name]
