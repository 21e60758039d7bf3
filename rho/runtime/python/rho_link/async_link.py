"""The link for asyncio."""

import asyncio
import contextlib
import dataclasses
import math
import time
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from . import streams
from .core.answers import Job, Served
from .core.calls import Call
from .core.control import Peer
from .core.host import Host, State
from .core.line import Stats
from .core.transfers import MAX_SIZE, Download, Transfer, Upload
from .driver import Driver, wait
from .errors import CallError, Code, LinkError, NoAnswerError, TooLargeError
from .layout.verdicts import Layout
from .messages import Handler, M, Message, Sink, Source
from .subscriptions import AsyncSamples
from .workers import MAX_HANDLERS, Workers


class AsyncLink:
    """The host's end of a channel or a plain link. `await` or `async with` opens it."""

    def __init__(
        self,
        address: str,
        *,
        timeout: float = 5.0,
        adapt: bool = False,
        handlers: Iterable[Handler] = (),
        redial: bool = False,
        frame_format: int | None = None,
    ) -> None:
        """See `connect`."""
        served = [(Served(row[0].LAYOUT, row[0].MESSAGE_ID, row[1].MESSAGE_ID), row) for row in handlers]
        self._handlers, self._timeout = dict(served), timeout
        self._host = Host(
            time.monotonic, frame_format=frame_format, adapt=adapt, served=[s for s, _ in served], on_job=self._on_job
        )
        self._driver = Driver(self._host, address, streams.opener(address), redial, timeout)
        self._workers = Workers()
        self._serving: set[asyncio.Task[None]] = set()

    def __await__(self) -> Generator[Any, None, "AsyncLink"]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> "AsyncLink":  # noqa: PYI034 - Python 3.10 has no Self.
        await self._driver.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends every call, subscription and handler that is under way."""
        await self._driver.close()
        for task in self._serving:
            task.cancel()
        self._workers.close()

    @property
    def peer(self) -> Peer | None:
        """What a channel's node last said of itself."""
        return self._host.peer

    @property
    def stats(self) -> Stats:
        return dataclasses.replace(self._host.line.stats)

    async def greet(self, timeout: float | None = None) -> Peer | None:
        """Asks for a channel, and so settles the format. Returns None for a plain link, or if nothing answers."""
        deadline, changed = time.monotonic() + self._or_default(timeout), asyncio.Event()
        self._host.seek()
        self._driver.advance()
        self._driver.watchers.add(changed)
        try:
            while self._host.state is not State.READY:
                self._host.check_up()
                if self._host.is_known_plain() or time.monotonic() >= deadline:
                    return None
                await wait(changed, deadline - time.monotonic())
            return self.peer
        finally:
            self._driver.watchers.remove(changed)
            if not self._driver.watchers:
                self._host.stop_seeking()

    async def call(
        self, request: Message, response: type[M], error: type[Exception] | None = None, timeout: float | None = None
    ) -> M:
        ended = asyncio.Event()
        with self._under_way(request, response, None, ended, self._or_default(timeout)) as call:
            await ended.wait()
        return _outcome(call, response, error)

    async def publish(self, message: Message, timeout: float | None = None) -> None:
        """Sends a message once, with no answer. Until the format is known it may be lost; `greet` settles that."""
        ended = asyncio.Event()
        with self._under_way(message, None, None, ended, self._or_default(timeout)) as call:
            await ended.wait()
        if isinstance(call.result, LinkError):
            raise call.result

    def subscribe(
        self, message: type[M], timeout: float | None = None, layout: Layout | None = None
    ) -> AsyncSamples[M]:
        """Returns the node's samples from now on. `timeout` is the longest wait for each, and by default has no end."""
        samples = AsyncSamples(message, layout or message.LAYOUT, timeout)
        if self._driver.ended:
            self._host.check_up()
        self._host.subscribe(samples._subscription)
        self._driver.advance()
        return samples

    async def upload(
        self,
        request: Message,
        source: Source,
        response: type[M],
        error: type[Exception] | None = None,
        timeout: float | None = None,
    ) -> M:
        changed = asyncio.Event()
        upload, next_bytes = Upload(changed.set), self._workers.reader(source)
        with self._under_way(request, response, upload, changed, timeout) as call:
            reading: asyncio.Task[bytes] | None = None
            try:
                while call.result is None:
                    if reading and reading.done():
                        if not upload.give(reading.result()):
                            raise TooLargeError(f"{call.layout[1]}: an upload has at most 4 GiB")
                        reading = None
                        self._driver.advance()
                    if not reading and upload.wants():
                        # In a task, so that a source that stalls does not hide the end of the call.
                        reading = asyncio.create_task(next_bytes())
                        reading.add_done_callback(lambda _: changed.set())
                    await wait(changed, math.inf)
            finally:
                if reading:
                    reading.cancel()
        return _outcome(call, response, error)

    async def download(
        self,
        request: Message,
        sink: Sink,
        response: type[M],
        error: type[Exception] | None = None,
        timeout: float | None = None,
    ) -> M:
        changed = asyncio.Event()
        download, size = Download(changed.set), 0
        with self._under_way(request, response, download, changed, timeout) as call:
            while (data := download.take()) or call.result is None:
                if (size := size + len(data)) > MAX_SIZE:
                    raise TooLargeError(f"{call.layout[1]}: a download has at most 4 GiB")
                if data:
                    self._driver.advance()
                    await self._workers.write(sink, data)
                else:
                    await wait(changed, math.inf)
        return _outcome(call, response, error)

    def _or_default(self, timeout: float | None) -> float:
        return self._timeout if timeout is None else timeout

    @contextlib.contextmanager
    def _under_way(
        self,
        request: Message,
        response: type[Message] | None,
        transfer: Transfer | None,
        ended: asyncio.Event,
        timeout: float | None,
    ) -> Iterator[Call]:
        """Starts a call, and gives it up at its deadline, or if the block is left first."""
        request.validate()
        call = Call(request.LAYOUT, request.MESSAGE_ID, request.to_bytes(), ended.set, transfer=transfer)
        if response:
            call.response_id, call.response_size = response.MESSAGE_ID, response.WIRE_SIZE

        def give_up() -> None:
            if call.result is None:
                waited = time.monotonic() - call.began
                self._host.give_up(call, NoAnswerError(f"{call.layout[1]}: no answer came within {waited:.3g} s"))
                self._driver.advance()

        self._host.start(call)
        has_deadline = timeout is not None and timeout < math.inf
        timer = asyncio.get_running_loop().call_later(timeout or 0, give_up) if has_deadline else None
        try:
            self._driver.advance()
            yield call
        finally:
            if timer:
                timer.cancel()
            give_up()

    def _on_job(self, job: Job) -> None:
        if len(self._serving) >= MAX_HANDLERS:
            self._host.answer(job, CallError(Code.BUSY))
            return
        task = asyncio.create_task(self._serve(job))
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)

    async def _serve(self, job: Job) -> None:
        self._host.answer(job, await self._workers.serve(self._handlers[job.served], job.request))
        self._driver.advance()


def _outcome(call: Call, response: type[M], error: Any) -> M:
    """Returns the response, or raises what ended the call. The cause of the rpc's own error has the code."""
    result = call.result
    if isinstance(result, bytes):
        return response.from_bytes(result)
    assert result
    if isinstance(result, CallError) and result.detail and error:
        try:
            own = error.from_bytes(result.detail)
        except ValueError as unreadable:
            raise result from unreadable
        # A handler that is busy has not filled its error in.
        if result.code != Code.BUSY or own != error():
            raise own from result
    raise result
