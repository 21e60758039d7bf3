"""The samples of an event, as an asynchronous iterator."""

import asyncio
import math
import time
import weakref
from typing import Generic

from .core.events import Subscription
from .driver import wait
from .errors import NoAnswerError
from .layout.verdicts import Layout, plain_verdict
from .messages import M


class AsyncSamples(Generic[M]):
    """Yields each sample since it was made. It ends when it is closed or dropped, or with the error that ended it."""

    def __init__(self, message: type[M], layout: Layout, timeout: float | None) -> None:
        # A description that cannot be read fails here, and not on the link's task.
        plain_verdict(layout)
        self._message, self._timeout = message, math.inf if timeout is None else timeout
        self._changed = asyncio.Event()
        self._subscription = Subscription(layout, message.MESSAGE_ID, self._changed.set)
        weakref.finalize(self, setattr, self._subscription, "closed", True)

    @property
    def missed(self) -> int:
        """How many samples were lost by falling behind, or because their firmware was not known."""
        return self._subscription.missed

    @property
    def skipped(self) -> int:
        """How many could not be read or translated. Each is logged."""
        return self._subscription.skipped

    def close(self) -> None:
        self._subscription.closed = True
        self._subscription.samples.clear()
        self._changed.set()

    def __aiter__(self) -> "AsyncSamples[M]":
        return self

    async def __anext__(self) -> M:
        subscription, deadline = self._subscription, time.monotonic() + self._timeout
        while (sample := self._at_hand()) is None:
            if subscription.error:
                raise subscription.error
            if subscription.closed:
                raise StopAsyncIteration
            if time.monotonic() >= deadline:
                raise NoAnswerError(f"{subscription.layout[1]}: no sample came within {self._timeout:g} s")
            await wait(self._changed, deadline - time.monotonic())
        return sample

    def _at_hand(self) -> M | None:
        """Returns the next sample, if one has come. Any thread may call it."""
        while True:
            try:
                return self._message.from_bytes(self._subscription.samples.popleft())
            except IndexError:
                return None
            except ValueError as error:
                self._subscription.skip(error)
