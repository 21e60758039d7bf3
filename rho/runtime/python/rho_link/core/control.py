"""The channel's own messages, and the bytes of a failure."""

import dataclasses
import struct
from typing import NamedTuple

from ..errors import CallError, Code
from .frames import MAX_PAYLOAD

FAILURE_ID = 0x0FFF
FROM_NODE = 0x80
REVISION = 1

# A tx_id is a slot, and a count of the calls in it.
COUNTS = 8192
MAX_SLOTS = 8


class Kind(NamedTuple):
    """A message's first byte, and the format of the fields after it."""

    byte: int
    fields: str

    def write(self, *values: int) -> bytes:
        return struct.pack("<B" + self.fields, self.byte, *values)

    def read(self, payload: bytes) -> tuple[tuple[int, ...], bytes] | None:
        """Returns the fields and the bytes after them, or None for another kind or too few bytes."""
        end = struct.calcsize("<B" + self.fields)
        if len(payload) < end or payload[0] != self.byte:
            return None
        return struct.unpack_from("<x" + self.fields, payload), payload[end:]


HELLO = Kind(0x01, "IB")
CONFIRM = Kind(0x02, "")
DESCRIBE = Kind(0x03, "IB")
WORKING = Kind(0x04, "H")
PIECE = Kind(0x06, "BI")
PULL = Kind(0x07, "BIH")
END = Kind(0x08, "BII")
CANCEL = Kind(0x09, "")

ANNOUNCE = Kind(0x81, "IBBHHHIIB")
DESCRIPTION = Kind(0x83, "I")
NODE_WORKING = Kind(0x84, "H")
LATE = Kind(0x85, "HH")
NODE_PIECE = Kind(0x86, "BI")
PROGRESS = Kind(0x87, "BIB")

_FAILURE = Kind(1, "i")


@dataclasses.dataclass(frozen=True)
class Peer:
    """What a channel's node says of itself. `build` is its own text, which may hold anything."""

    build: str
    revision: int
    slots: int
    max_payload: int
    queue: int
    piece: int
    description_size: int
    description_check: int

    def firmware(self) -> tuple[int, int]:
        """Returns what tells one description from another."""
        return self.description_size, self.description_check

    def takes(self, payload: bytes) -> bool:
        return len(payload) <= min(self.max_payload + 255, MAX_PAYLOAD)


def read_announcement(payload: bytes) -> tuple[int, Peer] | None:
    """Returns the number that it carries, and the node."""
    if not (found := ANNOUNCE.read(payload)):
        return None
    (number, revision, slots, *limits, build_size), rest = found
    if len(rest) < build_size:
        return None
    build = rest[:build_size].decode(errors="replace")
    return number, Peer(build, revision, min(max(slots, 1), MAX_SLOTS), *limits)


def write_failure(failure: CallError) -> bytes:
    return _FAILURE.write(failure.code) + failure.detail


def read_failure(payload: bytes) -> CallError:
    found = _FAILURE.read(payload)
    return CallError(found[0][0], found[1]) if found else CallError(Code.PROTOCOL)
