import dataclasses
from typing import Any

from .shape import _mismatch, _Range, _Shape, _unknown


@dataclasses.dataclass(slots=True)
class _Arm:
    key: str
    cls: Any
    shape: _Shape[Any]
    within: _Range = None


class _Union(_Shape[Any]):
    """A u32 tag, then an arm and zeros. The tag 0 is None."""

    def __init__(self, name: str, size: int, *arms: _Arm) -> None:
        self.name, self.size = name, size
        self.by_tag = {arm.cls.TAG: arm for arm in arms}
        self.by_class = {arm.cls: arm for arm in arms}
        self.by_key = {arm.key: arm for arm in arms}

    def read(self, data: bytes, place: str) -> Any:
        tag = int.from_bytes(data[:4], "little")
        if arm := self.by_tag.get(tag):
            part = data[4 : 4 + arm.shape.size]
            return arm.cls(arm.shape.read(part, f"{place}.{arm.key}"))
        return self.read_unknown(tag, data[4:], place) if tag else None

    def read_unknown(self, tag: int, data: bytes, place: str) -> Any:
        raise ValueError(f"{place}: unknown union tag {tag}")

    def write(self, value: Any, place: str) -> bytes:
        if value is None:
            return bytes(self.size)
        if not (arm := self.by_class.get(type(value))):
            raise _mismatch(place, f"an arm of {self.name} or None", value)
        tag: bytes = arm.cls.TAG.to_bytes(4, "little")
        data = tag + arm.shape.write(value.value, f"{place}.{arm.key}")
        return data.ljust(self.size, b"\0")

    def from_json(self, value: object, place: str) -> Any:
        if value is None:
            return None
        if not isinstance(value, dict) or len(value) != 1:
            raise _mismatch(place, "an object with one key, or null", value)
        [(key, item)] = value.items()
        if arm := self.by_key.get(key):
            return arm.cls(arm.shape.from_json(item, f"{place}.{key}"))
        return self.unknown_from_json(key, item, place)

    def unknown_from_json(self, key: object, value: object, place: str) -> Any:
        raise _unknown(place, "key", key, self.by_key)

    def to_json(self, value: Any) -> object:
        if arm := self.by_class.get(type(value)):
            return {arm.key: arm.shape.to_json(value.value)}
        return None if value is None else {str(value.tag): list(value.data)}

    def validate(self, value: Any, place: str, within: _Range) -> None:
        if arm := self.by_class.get(type(value)):
            arm.shape.validate(value.value, f"{place}.{arm.key}", arm.within)
