import abc
import difflib
import struct
from collections.abc import Iterable
from typing import Any, Generic, TypeAlias, TypeVar

_T = TypeVar("_T")
_Buffer: TypeAlias = bytes | bytearray | memoryview
_Range: TypeAlias = tuple[float, float] | None

# What packing raises for a number or a bool that does not fit.
_MISFITS = (struct.error, OverflowError, TypeError, KeyError)


class _Shape(abc.ABC, Generic[_T]):
    """A type of the schema. Each `place` names the value in hand, for errors."""

    size: int

    @abc.abstractmethod
    def read(self, data: bytes, place: str) -> _T: ...

    @abc.abstractmethod
    def write(self, value: Any, place: str) -> bytes: ...

    @abc.abstractmethod
    def from_json(self, value: object, place: str) -> _T: ...

    def to_json(self, value: _T) -> object:
        return value

    def validate(self, value: _T, place: str, within: _Range) -> None:
        return

    def read_all(self, data: bytes, count: int, place: str) -> list[_T]:
        items: list[_T] = []
        try:
            for at in range(0, count * self.size, self.size):
                items.append(self.read(data[at : at + self.size], ""))
        except ValueError as error:
            raise ValueError(f"{place}[{len(items)}]{error}") from None
        return items

    def write_all(self, items: Any, place: str) -> bytes:
        parts: list[bytes] = []
        try:
            for item in items:
                parts.append(self.write(item, ""))
        except ValueError as error:
            raise ValueError(f"{place}[{len(parts)}]{error}") from None
        return b"".join(parts)


def _show(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 256:
        return f"a number of {value.bit_length()} bits"
    if value is None or isinstance(value, int | float | str):
        return f"{value!r:.80}"
    return f"a value of type {type(value).__qualname__}"


def _mismatch(place: str, wanted: str, value: object) -> ValueError:
    return ValueError(f"{place}: expected {wanted}, found {_show(value)}")


def _unknown(place: str, kind: str, name: object, known: Iterable[str]) -> ValueError:
    by_folded = {other.lower(): other for other in known}
    close = difflib.get_close_matches(str(name)[:255].lower(), by_folded, 1)
    advice = f"; did you mean {by_folded[close[0]]!r}?" if close else ""
    return ValueError(f"{place}: unknown {kind} {_show(name)}{advice}")
