"""Joins the core to a stream and to the event loop's clock."""

import asyncio
import contextlib
import math
import time

from .core.host import Host, State
from .errors import ClosedError, DownError, LinkError
from .streams import Opener, Stream

_FIRST_REDIAL, _LAST_REDIAL = 0.05, 2.0
_FLUSH = 1.0


async def wait(event: asyncio.Event, seconds: float) -> None:
    """Waits for an event, or for a time, and clears it."""
    timer = asyncio.get_running_loop().call_later(seconds, event.set) if seconds < math.inf else None
    try:
        await event.wait()
    finally:
        event.clear()
        if timer:
            timer.cancel()


class Driver:
    def __init__(self, host: Host, address: str, opener: Opener, redial: bool, open_timeout: float) -> None:
        self.host = host
        # Each of these is set whenever the host may have changed its state.
        self.watchers: set[asyncio.Event] = set()
        self.ended: LinkError | None = None
        self._address, self._opener, self._redial, self._open_timeout = address, opener, redial, open_timeout
        self._has_output, self._is_flushed = asyncio.Event(), asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._wake_at = math.inf
        self._task: asyncio.Task[None] | None = None
        # A stream is closed by a task of its own, which cancelling the other does not stop.
        self._releasing: asyncio.Task[None] | None = None

    async def open(self) -> None:
        if self.ended:
            self.host.check_up()
        if not self._task:
            stream = await self._dial()
            self._task = asyncio.create_task(self._run(stream))
            # From its first step on, the task closes the stream when it is cancelled.
            await asyncio.sleep(0)

    async def close(self) -> None:
        """Lets what has been published leave, unless the stream is stuck."""
        try:
            if self.host.state is not State.DOWN and not self._is_flushed.is_set():
                await wait(self._is_flushed, _FLUSH)
        finally:
            self._lose(ClosedError("the link is closed"), for_good=True)
            if self._task:
                self._task.cancel()
                await asyncio.wait([self._task])
            if self._releasing:
                await asyncio.wait([self._releasing])

    def advance(self) -> None:
        """To be called after anything is done to the host."""
        wake_at = self.host.advance()
        if wake_at < self._wake_at:
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(wake_at - time.monotonic(), self._on_timer)
            self._wake_at = wake_at
        if self.host.line.has_output():
            self._is_flushed.clear()
            self._has_output.set()
        for watcher in self.watchers:
            watcher.set()

    def _on_timer(self) -> None:
        self._wake_at = math.inf
        self.advance()

    def _lose(self, error: LinkError, for_good: bool) -> None:
        if self.ended:
            return
        self.ended = error if for_good else None
        self.host.on_stream_lost(error, for_good)
        self.advance()

    async def _dial(self) -> Stream:
        try:
            return await asyncio.wait_for(self._opener(), min(self._open_timeout, 3600))
        except (OSError, asyncio.TimeoutError) as error:
            raise DownError(f"{self._address}: {str(error) or 'it does not answer'}") from error

    async def _run(self, stream: Stream) -> None:
        delay = _FIRST_REDIAL
        while True:
            received = self.host.line.stats.received
            await self._use(stream)
            if self.ended:
                return
            if self.host.line.stats.received > received:
                delay = _FIRST_REDIAL
            former = stream
            while stream is former:
                await asyncio.sleep(delay)
                delay = min(2 * delay, _LAST_REDIAL)
                with contextlib.suppress(DownError):
                    stream = await self._dial()

    async def _use(self, stream: Stream) -> None:
        """Reads and writes until either fails."""
        tasks = [asyncio.create_task(self._read(stream)), asyncio.create_task(self._write(stream))]
        try:
            self.host.on_stream()
            self.advance()
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            cause = done.pop().exception() or "the peer hung up"
            self._lose(DownError(f"{self._address}: {cause}"), for_good=not self._redial)
        finally:
            for task in tasks:
                task.cancel()
            self._releasing = asyncio.create_task(self._release(stream, tasks))
        await asyncio.wait([self._releasing])

    async def _release(self, stream: Stream, tasks: list[asyncio.Task[None]]) -> None:
        await asyncio.gather(*tasks, return_exceptions=True)
        with contextlib.suppress(OSError):
            await stream.close()

    async def _read(self, stream: Stream) -> None:
        while (data := await stream.read()) and not self.ended:
            self.host.receive(data)
            self.advance()

    async def _write(self, stream: Stream) -> None:
        while True:
            while frame := self.host.line.take():
                await stream.write(frame)
            self._is_flushed.set()
            await wait(self._has_output, math.inf)
