"""The host's side of an upload or a download, once the node has agreed to begin."""

import abc
import collections
import math
import zlib
from collections.abc import Callable
from typing import NamedTuple

from . import control, frames
from .line import Line, Repeater

MAX_SIZE = 1 << 32
SILENCE = 10.0

# So many bytes may lie between the line and the program.
_BUFFER = 1 << 16
_IDLE = 1.0
_SERIALS = 256
# An END may stand in for a probe, and is the longer.
_PROBE_SIZE = frames.most_bytes(10)


class _Sent(NamedTuple):
    serial: int
    size: int
    at: float
    # `reach` is the mark that shows that all up to here had its effect. `lap` is how often the host had gone back.
    reach: int
    lap: int


class Transfer(abc.ABC):
    _MAX_IN_FLIGHT: int

    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called when there may be bytes to give or take."""
        self._on_change = on_change
        self._buffer = bytearray()
        self._flight: collections.deque[_Sent] = collections.deque()
        self._done = self._next = self._check = self._serial = self._lap = 0
        self._has_all = self._held = self._overdue = self._finishing = False
        self._cleared_until = -math.inf
        self.begun = self.end_sent = False

    def begin(self, line: Line, tx_id: int, piece: int) -> None:
        self._line, self._tx_id, self._piece = line, tx_id, max(piece, 1)
        self._repeater = Repeater(line, frames.most_bytes(6 + piece))
        self._repeater.restart()
        self._last_sent = line.clock()
        self.begun = True
        self._on_change()

    def in_flight(self) -> int:
        """Returns how many bytes may still lie in the node's queue."""
        return sum(sent.size for sent in self._flight)

    def may_share_queue(self, sent_at: float) -> bool:
        """Tells whether a frame of that time may still lie in the node's queue, with some of the transfer's."""
        return bool(self._flight) and sent_at >= self._cleared_until

    def advance(self, room: int, room_for_probes: int) -> None:
        """Sends what is due, with at most `room` bytes in flight, or with probes `room_for_probes`."""
        while not (self._held or self._overdue or self._finishing) and len(self._flight) < self._MAX_IN_FLIGHT:
            if self._is_complete():
                if not self._flight:
                    self._send_end()
                break
            if not self._send_next(room - self.in_flight()):
                break
        is_full = self._flight and self.in_flight() + _PROBE_SIZE > room_for_probes
        # Only a long silence makes a loss likelier than a full queue.
        if is_full and not self._line.has_come(self._last_sent + _IDLE):
            return
        if self._flight or self._held or self._finishing:
            if not self._repeater.is_due():
                return
            self._overdue = bool(self._flight)
        elif not self._line.has_come(self._last_sent + _IDLE):
            return
        if self._is_complete() and not self._held:
            self._send_end()
        else:
            self._send_probe()

    def on_working(self) -> None:
        """The handler has all the bytes, and is finishing."""
        self._flight.clear()
        self._finishing = self.end_sent

    def on_progress(self, serial: int, offset: int, held: bool) -> None:
        self._held = held
        self._on_reply(serial)

    @abc.abstractmethod
    def on_piece(self, serial: int, offset: int, data: bytes) -> None: ...

    @abc.abstractmethod
    def _is_complete(self) -> bool: ...

    @abc.abstractmethod
    def _send_next(self, room: int) -> bool: ...

    @abc.abstractmethod
    def _send_probe(self) -> None: ...

    def _send_end(self) -> None:
        self.end_sent = True
        self._send(control.END, self._done, self._check)

    def _send(self, kind: control.Kind, offset: int, *fields: int, data: bytes = b"") -> None:
        if not (self._flight or self._held or self._finishing):
            self._repeater.restart()
        self._serial = (self._serial + 1) % _SERIALS
        payload = kind.write(self._serial, offset % MAX_SIZE, *fields) + data
        self._line.control((Transfer, self._serial), payload, self._tx_id)
        self._last_sent, size = self._line.clock(), frames.most_bytes(len(payload))
        self._flight.append(_Sent(self._serial, size, self._last_sent, self._next, self._lap))
        # A node that talks and never replies must not bring the serials round.
        if len(self._flight) > _SERIALS // 2:
            self._flight.popleft()

    def _passed(self, data: bytes | bytearray) -> None:
        self._done += len(data)
        self._next = max(self._next, self._done)
        self._check = zlib.crc32(data, self._check)
        self._repeater.restart()
        self._on_change()

    def _on_reply(self, serial: int) -> None:
        if all(sent.serial != serial for sent in self._flight):
            return
        while (sent := self._flight.popleft()).serial != serial:
            pass
        self._overdue, self._cleared_until = False, sent.at
        self._repeater.postpone()
        if sent.lap == self._lap and self._done < sent.reach:
            self._next, self._lap = self._done, self._lap + 1


class Upload(Transfer):
    """Its buffer has the bytes from the node's mark on."""

    _MAX_IN_FLIGHT = 64

    def wants(self) -> bool:
        return self.begun and not self._has_all and len(self._buffer) < _BUFFER

    def give(self, data: bytes) -> bool:
        """Adds bytes, or with none marks the end. Returns whether the transfer has room for them."""
        if self._done + len(self._buffer) + len(data) > MAX_SIZE:
            return False
        self._buffer += data
        self._has_all = not data
        return True

    def on_progress(self, serial: int, offset: int, held: bool) -> None:
        if 0 < (taken := (offset - self._done) % MAX_SIZE) <= len(self._buffer):
            self._passed(self._buffer[:taken])
            del self._buffer[:taken]
        super().on_progress(serial, offset, held)

    def on_piece(self, serial: int, offset: int, data: bytes) -> None:
        return

    def _is_complete(self) -> bool:
        return self._has_all and not self._buffer

    def _send_next(self, room: int) -> bool:
        start = self._next - self._done
        data = bytes(self._buffer[start : start + self._piece])
        if not data or frames.most_bytes(6 + len(data)) > room:
            return False
        self._next += len(data)
        self._send(control.PIECE, self._next - len(data), data=data)
        return True

    def _send_probe(self) -> None:
        self._send(control.PIECE, self._done)


class Download(Transfer):
    """Its buffer has the bytes that the program has not yet taken."""

    # The replies to more would only keep the answers to calls waiting.
    _MAX_IN_FLIGHT = 8

    def take(self) -> bytes:
        data = bytes(self._buffer)
        self._buffer.clear()
        return data

    def on_progress(self, serial: int, offset: int, held: bool) -> None:
        # Only the reply to the PULL that found no bytes says so. The hold lasts until a piece comes.
        super().on_progress(serial, offset, (held or self._held) and not self._has_all)

    def on_piece(self, serial: int, offset: int, data: bytes) -> None:
        if offset == self._done % MAX_SIZE and not self._has_all:
            self._buffer += data
            self._has_all = len(data) < self._piece
            self._passed(data)
        self._held = False
        self._on_reply(serial)

    def _is_complete(self) -> bool:
        return self._has_all

    def _send_next(self, room: int) -> bool:
        if len(self._buffer) >= _BUFFER or frames.most_bytes(8) > room:
            return False
        self._next += self._piece
        self._send(control.PULL, self._next - self._piece, self._piece)
        return True

    def _send_probe(self) -> None:
        if not (self._held and not self._flight and self._send_next(frames.most_bytes(8))):
            self._send(control.PULL, self._done, 0)
