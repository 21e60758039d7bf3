import binascii
import re
from typing import Any

from .arrays import _Array
from .shape import _Buffer, _mismatch, _Range, _Shape

_BASE64 = re.compile("[A-Za-z0-9+/]*={0,2}")


class _Bytes(_Shape[bytes]):
    """An array or a list of u8."""

    def __init__(self, items: _Array[int]) -> None:
        self.items, self.size = items, items.size
        self.count_size = items.size - items.length

    def read(self, data: bytes, place: str) -> bytes:
        if not self.count_size:
            return data
        count = int.from_bytes(data[: self.count_size], "little")
        self.items.check_count(count, place)
        return data[self.count_size : self.count_size + count]

    def checked(self, value: object, place: str) -> bytes:
        if not isinstance(value, _Buffer):
            raise _mismatch(place, "bytes", value)
        data = bytes(value)
        self.items.check_count(len(data), place)
        return data

    def write(self, value: Any, place: str) -> bytes:
        data = self.checked(value, place)
        if self.count_size:
            data = len(data).to_bytes(self.count_size, "little") + data
        return data.ljust(self.size, b"\0")

    def from_json(self, value: object, place: str) -> bytes:
        if not isinstance(value, str):
            return bytes(self.items.from_json(value, place))
        text = value.replace("\r", "").replace("\n", "")
        if len(text) % 4 or not _BASE64.fullmatch(text):
            raise _mismatch(place, "an array or base64", value)
        return self.checked(binascii.a2b_base64(text), place)

    def to_json(self, value: bytes) -> object:
        return list(value)

    def validate(self, value: bytes, place: str, within: _Range) -> None:
        if within:
            self.items.validate(list(value), place, within)
