"""The node's events, which reach a subscriber only once it is known whose layout they have."""

import collections
import dataclasses
import logging
from collections.abc import Callable

from ..errors import LayoutError, LinkError
from ..layout.verdicts import Layout, NodeLayouts, Use, Verdict, plain_verdict
from .frames import Frame

BACKLOG = 256
_MAX_HELD = 1024

_log = logging.getLogger("rho_link")


@dataclasses.dataclass(eq=False)
class Subscription:
    """`on_change` is called for each sample, and for the error that ends it."""

    layout: Layout
    msg_id: int
    on_change: Callable[[], None]
    samples: collections.deque[bytes] = dataclasses.field(default_factory=collections.deque)
    missed: int = 0
    skipped: int = 0
    error: LinkError | None = None
    closed: bool = False

    def end(self, error: LinkError) -> None:
        self.error, self.closed = error, True
        self.on_change()

    def skip(self, error: Exception) -> None:
        self.skipped += 1
        _log.warning("a sample is skipped: %s", error)

    def offer(self, payload: bytes, verdict: Verdict) -> None:
        if self.closed or not verdict.accepts(payload):
            return
        try:
            self.samples.append(verdict.message(payload))
        except LayoutError as error:
            self.skip(error)
            return
        if len(self.samples) > BACKLOG:
            self.samples.popleft()
            self.missed += 1
        self.on_change()


class Events:
    def __init__(self) -> None:
        self.subscriptions: list[Subscription] = []
        # Those of the firmware that last announced itself, which wait for its description.
        self._confirmed: collections.deque[Frame] = collections.deque()
        # Those since a gap in the count, of which the last `_since_gap` came after the latest.
        self._held: collections.deque[Frame] = collections.deque()
        self._since_gap = 0
        self.in_doubt = True

    def on_gap(self) -> None:
        self.in_doubt, self._since_gap = True, 0

    def on_plain(self, frame: Frame) -> None:
        for subscription in self._takers(frame):
            subscription.offer(frame.payload, plain_verdict(subscription.layout))

    def on_event(self, frame: Frame) -> None:
        if not self._takers(frame):
            return
        queue = self._held if self.in_doubt else self._confirmed
        queue.append(frame)
        self._since_gap += 1
        self._discard(queue, keep=_MAX_HELD)

    def on_announcement(self, seq: int, same_life: bool, same_layouts: bool) -> None:
        if not same_layouts:
            self._discard(self._confirmed)
        if not same_life:
            self._discard(self._held, keep=self._since_gap if seq > 3 else 0)
        self._confirmed += self._held
        self._held.clear()
        self._discard(self._confirmed, keep=_MAX_HELD)
        self.in_doubt = False

    def forget_node(self) -> None:
        self._discard(self._confirmed)
        self._discard(self._held)
        self.on_gap()

    def deliver(self, layouts: NodeLayouts | None) -> None:
        """Passes on what is confirmed, and ends the subscriptions that the node's layouts refuse."""
        self.subscriptions = [subscription for subscription in self.subscriptions if not subscription.closed]
        if not layouts:
            return
        for subscription in self.subscriptions:
            try:
                verdict = layouts.verdict(subscription.layout, Use.STREAM)
            except LayoutError as error:
                subscription.end(error)
                continue
            for frame in self._confirmed:
                if frame.msg_id == subscription.msg_id:
                    subscription.offer(frame.payload, verdict)
        self._confirmed.clear()

    def _takers(self, frame: Frame) -> list[Subscription]:
        return [subscription for subscription in self.subscriptions if subscription.msg_id == frame.msg_id]

    def _discard(self, queue: collections.deque[Frame], keep: int = 0) -> None:
        while len(queue) > keep:
            for subscription in self._takers(queue.popleft()):
                subscription.missed += 1
