"""The link for programs without asyncio. It runs the other on a thread, so that calls are repeated and events kept."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, Generic, TypeVar

from .async_link import AsyncLink
from .core.control import Peer
from .core.line import Stats
from .errors import ClosedError
from .layout.verdicts import Layout
from .messages import Handler, M, Message, Sink, Source
from .subscriptions import AsyncSamples

_T = TypeVar("_T")


class _Loop:
    """An event loop on a thread of its own."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="rho_link", daemon=True)
        self._lock, self._is_closed = threading.Lock(), False
        self._thread.start()

    def _refuse_own_thread(self) -> None:
        if threading.current_thread() is self._thread:
            raise RuntimeError("a coroutine cannot wait on the blocking link that runs it; use connect_async")

    def run(self, function: Callable[..., Coroutine[Any, Any, _T]], *arguments: object) -> _T:
        self._refuse_own_thread()
        with self._lock:
            if self._is_closed:
                raise ClosedError("the link is closed")
            future = asyncio.run_coroutine_threadsafe(function(*arguments), self._loop)
        try:
            return future.result()
        except concurrent.futures.CancelledError:
            raise ClosedError("the link is closed") from None
        finally:
            # After Ctrl-C, this gives the call up.
            future.cancel()

    def close(self, last: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._refuse_own_thread()
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
        asyncio.run_coroutine_threadsafe(self._finish(last), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _finish(self, last: Callable[[], Coroutine[Any, Any, None]]) -> None:
        await last()
        # Each ends by itself, unless the program's own code holds it.
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            _, stuck = await asyncio.wait(others, timeout=1)
            for task in stuck:
                task.cancel()
            await asyncio.gather(*stuck, return_exceptions=True)


class Samples(Generic[M]):
    """Yields each sample since it was made. It ends when it is closed or dropped, or with the error that ended it."""

    def __init__(self, loop: _Loop, samples: AsyncSamples[M]) -> None:
        self._loop, self._samples = loop, samples

    @property
    def missed(self) -> int:
        """How many samples were lost by falling behind, or because their firmware was not known."""
        return self._samples.missed

    @property
    def skipped(self) -> int:
        """How many could not be read or translated. Each is logged."""
        return self._samples.skipped

    def close(self) -> None:
        try:
            self._loop.run(_on_loop, self._samples.close)
        except ClosedError:
            return

    def __iter__(self) -> "Samples[M]":
        return self

    def __next__(self) -> M:
        try:
            return self._samples._at_hand() or self._loop.run(self._samples.__anext__)
        except StopAsyncIteration:
            raise StopIteration from None


async def _on_loop(function: Callable[..., _T], *arguments: object) -> _T:
    return function(*arguments)


class Link:
    """The host's end of a channel or a plain link, from `connect`. Any number of threads may use it at once."""

    def __init__(self, link: AsyncLink) -> None:
        self._link, self._loop = link, _Loop()
        try:
            self._loop.run(link.__aenter__)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Link":  # noqa: PYI034 - Python 3.10 has no Self.
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends every call and subscription that is under way."""
        self._loop.close(self._link.close)

    @property
    def peer(self) -> Peer | None:
        """What a channel's node last said of itself."""
        return self._link.peer

    @property
    def stats(self) -> Stats:
        return self._link.stats

    def greet(self, timeout: float | None = None) -> Peer | None:
        """Asks for a channel, and so settles the format. Returns None for a plain link, or if nothing answers."""
        return self._loop.run(self._link.greet, timeout)

    def call(
        self, request: Message, response: type[M], error: type[Exception] | None = None, timeout: float | None = None
    ) -> M:
        return self._loop.run(lambda: self._link.call(request, response, error, timeout))

    def publish(self, message: Message, timeout: float | None = None) -> None:
        """Sends a message once, with no answer. Until the format is known it may be lost; `greet` settles that."""
        self._loop.run(self._link.publish, message, timeout)

    def subscribe(self, message: type[M], timeout: float | None = None, layout: Layout | None = None) -> Samples[M]:
        """Returns the node's samples from now on. `timeout` is the longest wait for each, and by default has no end."""
        return Samples(self._loop, self._loop.run(_on_loop, lambda: self._link.subscribe(message, timeout, layout)))

    def upload(
        self,
        request: Message,
        source: Source,
        response: type[M],
        error: type[Exception] | None = None,
        timeout: float | None = None,
    ) -> M:
        return self._loop.run(lambda: self._link.upload(request, source, response, error, timeout))

    def download(
        self,
        request: Message,
        sink: Sink,
        response: type[M],
        error: type[Exception] | None = None,
        timeout: float | None = None,
    ) -> M:
        return self._loop.run(lambda: self._link.download(request, sink, response, error, timeout))


def connect(
    address: str,
    *,
    timeout: float = 5.0,
    adapt: bool = False,
    handlers: Iterable[Handler] = (),
    redial: bool = False,
    frame_format: int | None = None,
) -> Link:
    """Opens `tcp://HOST:PORT`, `unix://PATH` or `DEVICE[@BAUD]`, or raises DownError.

    Args:
        timeout: The seconds that a call may take, unless it has its own. A transfer has no limit but its own.
        adapt: Whether to translate a message whose layout differs from the node's.
        handlers: Those for the node's calls, from generated functions such as `clock_handlers`.
        redial: Whether to open the address again when its stream is lost. Subscriptions then last.
        frame_format: 1 or 2, to speak nothing else. By default the link speaks what it last heard.
    """
    return Link(
        AsyncLink(address, timeout=timeout, adapt=adapt, handlers=handlers, redial=redial, frame_format=frame_format)
    )
