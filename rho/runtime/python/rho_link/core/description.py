"""Fetches the node's description, and keeps it for as long as the firmware is the same."""

import zlib

from ..layout.verdicts import NodeLayouts
from . import control, frames
from .control import Peer
from .line import Line, Repeater

_MAX_SIZE = 1 << 20
_FRAMES_AT_ONCE = 8
_FRAME_SIZE = frames.most_bytes(5 + 256)


class Description:
    def __init__(self, line: Line, adapt: bool) -> None:
        self._line, self._adapt = line, adapt
        self._size = self._check = 0
        self._layouts: NodeLayouts | None = None
        self._begin()

    def _begin(self) -> None:
        self._data = bytearray()
        self._repeater = Repeater(self._line, _FRAME_SIZE)
        self._awaited = 0

    def _is_of(self, peer: Peer) -> bool:
        return peer.firmware() == (self._size, self._check)

    def of(self, peer: Peer | None) -> NodeLayouts | None:
        """Returns a node's layouts, if they are at hand."""
        return self._layouts if peer and self._is_of(peer) else None

    def forget_refusal(self) -> None:
        """A description that failed its check gets another chance with each greeting."""
        if self._layouts and self._layouts.refusal:
            self._layouts = None
            self._begin()

    def fetch(self, peer: Peer) -> None:
        if not self._is_of(peer):
            (self._size, self._check), self._layouts = peer.firmware(), None
            self._begin()
        if self._layouts:
            return
        if self._size > _MAX_SIZE:
            self._layouts = NodeLayouts.refused(f"it has {self._size} bytes, and the limit is {_MAX_SIZE}")
        elif len(self._data) == self._size:
            if self._size and zlib.crc32(self._data) != self._check:
                self._layouts = NodeLayouts.refused("it fails its check")
            else:
                self._layouts = NodeLayouts.parsed(bytes(self._data), self._adapt)
        elif self._repeater.is_due():
            self._awaited = _FRAMES_AT_ONCE
            self._line.control(control.DESCRIBE, control.DESCRIBE.write(len(self._data), _FRAMES_AT_ONCE))

    def on_part(self, offset: int, data: bytes) -> None:
        if self._layouts:
            return
        if offset <= len(self._data) < offset + len(data):
            self._data += data[len(self._data) - offset : self._size - offset]
        self._awaited -= 1
        if self._awaited:
            self._repeater.restart()
        else:
            self._repeater = Repeater(self._line, _FRAME_SIZE)
