"""Runs the program's own code for a link: handlers, and a transfer's reads and writes."""

import asyncio
import concurrent.futures
import inspect
import io
import logging
from collections.abc import Callable
from typing import Any

from .errors import CallError, Code
from .messages import Handler, Sink, Source

MAX_HANDLERS = 64
_BLOCK = 1 << 15

_log = logging.getLogger("rho_link")


class Workers:
    def __init__(self) -> None:
        self._threads = concurrent.futures.ThreadPoolExecutor(MAX_HANDLERS + 8, "rho_link worker")

    def close(self) -> None:
        self._threads.shutdown(wait=False)

    async def _invoke(self, function: Callable[[Any], object], argument: object) -> Any:
        """Awaits a coroutine function. Any other might block, so it gets a thread."""
        if inspect.iscoroutinefunction(function):
            return await function(argument)
        result = await asyncio.wrap_future(self._threads.submit(function, argument))
        return await result if inspect.isawaitable(result) else result

    async def serve(self, handler: Handler, payload: bytes) -> bytes | CallError:
        request_type, response_type, error_type, function = handler
        own_errors: tuple[type[Exception], ...] = (error_type,) if error_type else ()
        try:
            request = request_type.from_bytes(payload)
        except ValueError as error:
            _log.warning("a call of the node's cannot be read: %s", error)
            return CallError(Code.PROTOCOL)
        try:
            request.validate()
        except ValueError:
            return CallError(Code.INVALID_ARG)
        try:
            try:
                response = await self._invoke(function, request)
            except CallError as failure:
                # Its detail may be that of another rpc, which the handler called.
                return CallError(failure.code if -(2**31) <= failure.code < 2**31 and failure.code else Code.FAIL)
            except own_errors as error:
                own: Any = error
                return CallError(Code.FAIL, own.to_bytes())
            if not isinstance(response, response_type):
                raise TypeError(f"expected {response_type.__name__}, and the handler returned {response!r}")
            return response.to_bytes()
        except Exception:  # noqa: BLE001 - The node is told, and the link goes on.
            _log.exception("the handler of %s failed", request_type.LAYOUT[1])
            return CallError(Code.FAIL)

    def reader(self, source: Source) -> Callable[[], Any]:
        """Returns a coroutine function that gives the source's next bytes, and none at its end."""
        read = io.BytesIO(source).read if isinstance(source, bytes | bytearray | memoryview) else source.read

        async def next_bytes() -> bytes:
            data = await self._invoke(read, _BLOCK)
            if not isinstance(data, bytes | bytearray):
                raise TypeError(f"an upload's source must give bytes, and gave {type(data).__name__}")
            return bytes(data)

        return next_bytes

    async def write(self, sink: Sink, data: bytes) -> None:
        if isinstance(sink, asyncio.StreamWriter):
            sink.write(data)
            await sink.drain()
            return
        while data:
            # An unbuffered file may take only a part.
            taken = await self._invoke(sink.write, data)
            if taken == 0:
                raise OSError("a download's sink takes no more bytes")
            data = data[taken:] if type(taken) is int else b""
