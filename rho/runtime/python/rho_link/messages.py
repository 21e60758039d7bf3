"""What a link needs of generated code, which imports nothing from here, and of a transfer's two ends."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar

M = TypeVar("M", bound="Message")


class Message(Protocol):
    """A generated message with an id."""

    WIRE_SIZE: ClassVar[int]
    MESSAGE_ID: ClassVar[int]
    LAYOUT: ClassVar[tuple[bytes, str]]

    @classmethod
    def from_bytes(cls: type[M], data: bytes) -> M: ...  # noqa: PYI019 - Python 3.10 has no Self.

    def to_bytes(self) -> bytes: ...

    def validate(self) -> None: ...


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | Awaitable[bytes]: ...


class Sink(Protocol):
    def write(self, data: bytes, /) -> object: ...


Source: TypeAlias = bytes | bytearray | memoryview | Readable

# An rpc's request, response and error, and the function that serves it.
Handler: TypeAlias = tuple[type[Message], type[Message], type[Exception] | None, Callable[[Any], object]]
