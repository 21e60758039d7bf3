import re
from typing import Any

from .integers import _Integer
from .lists import _List
from .octets import _Bytes
from .unions import _Arm, _Union


class _OpenUnion(_Union):
    """A union that keeps a tag with no arm, and its bytes."""

    def __init__(self, name: str, size: int, unknown: Any, *arms: _Arm) -> None:
        super().__init__(name, size, *arms)
        self.unknown = unknown
        self.tag = _Integer("u32", "I")
        self.room = _Bytes(_List(_Integer("u8", "B"), size - 4))

    def read_unknown(self, tag: int, data: bytes, place: str) -> Any:
        return self.unknown(tag, data)

    def write(self, value: Any, place: str) -> bytes:
        if type(value) is not self.unknown:
            return super().write(value, place)
        tag = self.tag.write(value.tag, f"{place}.tag")
        if value.tag == 0:
            raise ValueError(f"{place}: the tag 0 means no arm")
        if arm := self.by_tag.get(value.tag):
            raise ValueError(f"{place}: the tag {value.tag} is that of {arm.key!r}")
        data = self.room.checked(value.data, f"{place}.data")
        return (tag + data).ljust(self.size, b"\0")

    def unknown_from_json(self, key: object, value: object, place: str) -> Any:
        if not isinstance(key, str) or not re.fullmatch("0|[1-9][0-9]{0,9}", key):
            return super().unknown_from_json(key, value, place)
        arm = self.unknown(int(key), self.room.from_json(value, f"{place}.{key}"))
        return self.read(self.write(arm, place), place)
