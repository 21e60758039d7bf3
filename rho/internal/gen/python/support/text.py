import re
from typing import Any

from .shape import _mismatch, _Shape

_SURROGATES = re.compile(r"[\ud800-\udfff]")


class _Text(_Shape[str]):
    """A byte that is not UTF-8 is a lone surrogate, so it is written back as it was."""

    def __init__(self, size: int) -> None:
        self.size = size

    def read(self, data: bytes, place: str) -> str:
        return data.partition(b"\0")[0].decode("utf-8", "surrogateescape")

    def write(self, value: Any, place: str) -> bytes:
        if not isinstance(value, str):
            raise _mismatch(place, "a string", value)
        try:
            data = value.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            raise ValueError(f"{place}: the text holds a lone surrogate") from None
        if len(data) > self.size:
            room = f"there is room for {self.size}"
            raise ValueError(f"{place}: the text has {len(data)} bytes, and {room}")
        if "\0" in value:
            raise ValueError(f"{place}: the text holds a zero byte")
        return data.ljust(self.size, b"\0")

    def from_json(self, value: object, place: str) -> str:
        if isinstance(value, str):
            value = self.to_json(value)
        return self.read(self.write(value, place), place)

    def to_json(self, value: str) -> object:
        return _SURROGATES.sub("\ufffd", value)
