"""What the parts of a host share: the frames that wait to go, the time, and the counts."""

import collections
import dataclasses
import math
from collections.abc import Callable, Hashable

from . import frames
from .frames import Frame


@dataclasses.dataclass
class Stats:
    """Counts since the link was opened."""

    sent: int = 0
    received: int = 0
    dropped: int = 0
    """Frames that arrived damaged."""
    newer: int = 0
    """Frames of a later revision."""
    lost: int = 0
    """Frames that are missing from a channel's count."""
    repeats: int = 0
    restarts: int = 0
    round_trip: float | None = None
    """Smoothed, in seconds."""


class Line:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.stats = Stats()
        self.wake_at = math.inf
        self._waiting: collections.OrderedDict[Hashable, tuple[Frame, Callable[[], None] | None]]
        self._waiting = collections.OrderedDict()
        self._recent: collections.deque[bytes] = collections.deque(maxlen=frames.SEQUENCE)
        self._seq = 0
        self._deviation = self._usual_size = 0.0

    def send(self, key: Hashable, frame: Frame, on_taken: Callable[[], None] | None = None) -> None:
        """Queues a frame in place of any with its key, so that repeats never pile up behind a stream that is stuck."""
        self._waiting[key] = frame, on_taken

    def control(self, key: Hashable, payload: bytes, tx_id: int = 0) -> None:
        self.send(key, Frame(2, 0, tx_id, payload))

    def withdraw(self, key: Hashable) -> None:
        self._waiting.pop(key, None)

    def withdraw_format_2(self) -> None:
        for key in [key for key, (frame, _) in self._waiting.items() if frame.format == 2]:
            del self._waiting[key]

    def has_output(self) -> bool:
        return bool(self._waiting)

    def take(self) -> bytes:
        """Returns the next frame, or nothing."""
        if not self._waiting:
            return b""
        frame, on_taken = self._waiting.popitem(last=False)[1]
        if frame.format == 2:
            frame, self._seq = frame._replace(seq=self._seq), (self._seq + 1) % frames.SEQUENCE
        data = frames.encode(frame)
        self._recent.append(data[1:-1])
        self.stats.sent += 1
        if on_taken:
            on_taken()
        return data

    def is_echo(self, data: bytes) -> bool:
        return data in self._recent

    def has_come(self, time: float) -> bool:
        """Tells whether a time has come, and otherwise asks to be woken then."""
        if self.clock() >= time:
            return True
        self.wake_at = min(self.wake_at, time)
        return False

    def measured(self, seconds: float, size: int) -> None:
        """Smooths the round trip as RFC 6298 does. `size` is the bytes that went both ways."""
        smoothed = self.stats.round_trip
        if smoothed is None:
            self.stats.round_trip, self._deviation, self._usual_size = seconds, seconds / 2, size
        else:
            self._deviation += (abs(seconds - smoothed) - self._deviation) / 4
            self._usual_size += (size - self._usual_size) / 8
            self.stats.round_trip = smoothed + (seconds - smoothed) / 8

    def patience(self, size: int = 0) -> float:
        """Returns how long an exchange of so many bytes may take."""
        smoothed = self.stats.round_trip
        if smoothed is None:
            return 0.25
        # The round trip may be all delay and no bytes, so no line is taken for slower than 9,600 baud.
        byte_time = min(smoothed / self._usual_size, 0.001)
        return max(0.02, smoothed + 4 * self._deviation + byte_time * max(0, size - self._usual_size))


class Repeater:
    """Says when to send something, at intervals that grow. The first time is at once."""

    def __init__(self, line: Line, size: int = 0) -> None:
        self._line, self._size = line, size
        self._due, self._growth = -math.inf, 1.0

    def has_come(self) -> bool:
        """Tells whether it is time, and unlike `is_due` does not begin the next interval."""
        return self._line.has_come(self._due)

    def is_due(self) -> bool:
        if not self.has_come():
            return False
        self.postpone()
        self._growth = min(self._growth * 1.5, 100)
        return True

    def postpone(self) -> None:
        """Begins the present interval anew."""
        first = self._line.patience(self._size)
        self._due = self._line.clock() + min(first * self._growth, max(0.5, 2 * first))
        self._line.has_come(self._due)

    def restart(self) -> None:
        """Begins the shortest interval."""
        self._growth = 1.0
        self.postpone()
