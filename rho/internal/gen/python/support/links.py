import typing
from collections.abc import AsyncIterator, Awaitable, Iterator
from typing import Any, TypeAlias, TypeVar

# These say what the clients need of the package rho_link, which is not imported.

_R = TypeVar("_R", bound=Any)
_Sample_co = TypeVar("_Sample_co", covariant=True)
_Seconds: TypeAlias = float | None


class _Readable(typing.Protocol):
    def read(self, size: int, /) -> bytes | Awaitable[bytes]: ...


class _Sink(typing.Protocol):
    def write(self, data: bytes, /) -> object: ...


_Source: TypeAlias = bytes | bytearray | memoryview | _Readable


class _Subscription(typing.Protocol):
    @property
    def missed(self) -> int:
        """How many samples were lost by falling behind."""

    @property
    def skipped(self) -> int:
        """How many could not be read or translated."""

    def close(self) -> None: ...


class _Samples(_Subscription, typing.Protocol[_Sample_co]):
    def __iter__(self) -> Iterator[_Sample_co]: ...

    def __next__(self) -> _Sample_co: ...


class _AsyncSamples(_Subscription, typing.Protocol[_Sample_co]):
    def __aiter__(self) -> AsyncIterator[_Sample_co]: ...

    async def __anext__(self) -> _Sample_co: ...


class _Link(typing.Protocol):
    """What `rho_link.connect` gives."""

    def call(
        self,
        request: Any,
        response: type[_R],
        error: Any,
        timeout: _Seconds,
    ) -> _R: ...

    def upload(
        self,
        request: Any,
        source: _Source,
        response: type[_R],
        error: Any,
        timeout: _Seconds,
    ) -> _R: ...

    def download(
        self,
        request: Any,
        sink: _Sink,
        response: type[_R],
        error: Any,
        timeout: _Seconds,
    ) -> _R: ...

    def subscribe(
        self,
        message: type[_R],
        timeout: _Seconds,
        layout: Any = None,
    ) -> _Samples[_R]: ...


class _AsyncLink(typing.Protocol):
    """What `rho_link.connect_async` gives."""

    async def call(
        self,
        request: Any,
        response: type[_R],
        error: Any,
        timeout: _Seconds,
    ) -> _R: ...

    async def upload(
        self,
        request: Any,
        source: _Source,
        response: type[_R],
        error: Any,
        timeout: _Seconds,
    ) -> _R: ...

    async def download(
        self,
        request: Any,
        sink: _Sink,
        response: type[_R],
        error: Any,
        timeout: _Seconds,
    ) -> _R: ...

    def subscribe(
        self,
        message: type[_R],
        timeout: _Seconds,
        layout: Any = None,
    ) -> _AsyncSamples[_R]: ...
