"""Opens sockets and serial ports."""

import asyncio
import concurrent.futures
import contextlib
import importlib
import urllib.parse
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeAlias

_DEFAULT_BAUD = 115200


class Stream(Protocol):
    """`read` returns nothing at the end. Each method may raise OSError."""

    async def read(self) -> bytes: ...

    async def write(self, data: bytes) -> None: ...

    async def close(self) -> None: ...


Opener: TypeAlias = Callable[[], Awaitable[Stream]]


def opener(address: str) -> Opener:
    """Returns what opens an address, or raises ValueError."""
    scheme, separator, rest = address.partition("://")
    if not separator:
        device, at, baud = address.rpartition("@")
        if not at:
            device, baud = address, str(_DEFAULT_BAUD)
        if device and baud.isascii() and baud.isdigit() and int(baud):
            return lambda: _Port.open(device, int(baud))
    elif scheme == "unix" and rest:
        return lambda: _Socket.open(asyncio.open_unix_connection(rest))
    elif scheme == "tcp":
        with contextlib.suppress(ValueError):
            url = urllib.parse.urlsplit(address)
            if url.hostname and url.port and url.netloc == rest:
                return lambda: _Socket.open(asyncio.open_connection(url.hostname, url.port))
    raise ValueError(f"{address!r} is not tcp://HOST:PORT, unix://PATH or DEVICE[@BAUD]")


class _Socket:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        # Frames wait in the core, from which one can still be withdrawn.
        writer.transport.set_write_buffer_limits(0)

    @classmethod
    async def open(cls, opening: Awaitable[tuple[asyncio.StreamReader, asyncio.StreamWriter]]) -> Stream:
        return cls(*await opening)

    async def read(self) -> bytes:
        data = await self._reader.read(4096)
        # A read of what is already buffered would let no consumer run.
        await asyncio.sleep(0)
        return data

    async def write(self, data: bytes) -> None:
        self._writer.write(data)
        await self._writer.drain()

    async def close(self) -> None:
        self._writer.transport.abort()
        await self._writer.wait_closed()


class _Port:
    """pyserial blocks, so a thread reads and another writes. Neither waits so long that a program could not exit."""

    def __init__(self, port: Any) -> None:
        self._port = port
        self._threads = concurrent.futures.ThreadPoolExecutor(2, "rho_link serial")

    @classmethod
    async def open(cls, device: str, baud: int) -> Stream:
        try:
            serial = importlib.import_module("serial")
        except ImportError as error:
            raise ImportError(f"a serial port, such as {device}, needs the package pyserial") from error
        return cls(serial.Serial(device, baud, timeout=0.2, write_timeout=10, exclusive=True))

    async def _in_thread(self, function: Callable[..., Any], *arguments: object) -> Any:
        return await asyncio.wrap_future(self._threads.submit(function, *arguments))

    async def read(self) -> bytes:
        data = b""
        while not data:
            data = await self._in_thread(self._read)
        return data

    def _read(self) -> bytes:
        first: bytes = self._port.read(1)
        return first and first + self._port.read(self._port.in_waiting)

    async def write(self, data: bytes) -> None:
        # In parts, since the time limit is for each write, and a long frame on a slow line is no fault.
        for at in range(0, len(data), 256):
            await self._in_thread(self._port.write, data[at : at + 256])

    async def close(self) -> None:
        self._port.cancel_read()
        self._port.cancel_write()
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        self._threads.shutdown()
        self._port.close()
