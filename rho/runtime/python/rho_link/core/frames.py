"""Both frame formats."""

import itertools
import re
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

MAX_PAYLOAD = 65535
MAX_FRAME = 67661
SEQUENCE = 64

_EVENT_HEAD, _CALL_HEAD, _NEWER_HEAD = 0x40, 0x80, 0xC0
_GROUP = re.compile(rb"([^\0]{1,31})(\0*)")
_COBS_RUN = 254


class Frame(NamedTuple):
    format: int
    msg_id: int
    tx_id: int
    payload: bytes
    seq: int = 0


class NewerFrameError(ValueError):
    """A frame has a good check, and a head that is kept for later."""


def encode(frame: Frame) -> bytes:
    """Returns a frame's bytes, with the zero at each end."""
    if frame.format == 1:
        body = struct.pack("<HHH", frame.msg_id, frame.tx_id, len(frame.payload)) + frame.payload
        return b"\0" + _stuff(body + _fletcher(body)) + b"\0"
    if frame.tx_id:
        body = struct.pack("<BHH", _CALL_HEAD + frame.seq, frame.msg_id, frame.tx_id) + frame.payload
    else:
        body = struct.pack("<BH", _EVENT_HEAD + frame.seq, frame.msg_id) + frame.payload
    return b"\0" + _pack(body + _crc(body)) + b"\0"


def most_bytes(payload_size: int) -> int:
    """Returns the most that a payload takes on the line, in format 2."""
    size = payload_size + 9
    return size + (size + 30) // 31 + 2


def decode(data: bytes) -> Frame:
    """Reads what lay between two zeros, or raises ValueError. Format 2 is tried first, as its check is the stronger."""
    body = _unpack(data)
    if len(body) < 7 or body[0] < _EVENT_HEAD or _crc(body[:-4]) != body[-4:]:
        return _decode_plain(data)
    if body[0] >= _NEWER_HEAD:
        raise NewerFrameError("the frame is of a later revision")
    start = 5 if body[0] >= _CALL_HEAD else 3
    tx_id = int.from_bytes(body[3:start], "little")
    if not 0 <= len(body) - 4 - start <= MAX_PAYLOAD or (start == 5 and not tx_id):
        raise ValueError("the frame has a good check, and a bad header")
    return Frame(2, int.from_bytes(body[1:3], "little"), tx_id, body[start:-4], body[0] % SEQUENCE)


def _decode_plain(data: bytes) -> Frame:
    body = _unstuff(data)
    if len(body) >= 8 and _fletcher(body[:-2]) == body[-2:]:
        msg_id, tx_id, length = struct.unpack_from("<HHH", body)
        if msg_id and length == len(body) - 8:
            return Frame(1, msg_id, tx_id, body[6:-2])
    raise ValueError("the frame is damaged")


class Splitter:
    """Cuts a stream at its zeros, in bounded memory. A part that is too long for a frame comes out as None."""

    def __init__(self) -> None:
        self._begun = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        *ended, rest = data.split(b"\0")
        for part in ended:
            whole = bytes(self._begun) + part
            self._begun.clear()
            if whole:
                yield whole if len(whole) <= MAX_FRAME else None
        self._begun += rest[: MAX_FRAME + 1 - len(self._begun)]


def _crc(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def _fletcher(data: bytes) -> bytes:
    return bytes((sum(data) % 255, sum(itertools.accumulate(data)) % 255))


def _pack(body: bytes) -> bytes:
    out = bytearray()
    for group, zeros in _GROUP.findall(body):
        out.append(len(group) << 3 | len(zeros) % 8)
        out += group
        if len(zeros) >= 8:
            out += b"\7" * (len(zeros) // 512)
            out += bytes(code for code in range(6, 0, -1) if len(zeros) & 4 << code)
    return bytes(out)


def _unpack(data: bytes) -> bytes:
    """Returns nothing if the groups are broken, or stand for more than a frame."""
    out, at = bytearray(), 0
    while at < len(data) and len(out) <= MAX_PAYLOAD + 9:
        count, zeros = divmod(data[at], 8)
        out += data[at + 1 : at + 1 + count]
        out += bytes(zeros if count else 4 << zeros)
        at += 1 + count
    return bytes(out) if at == len(data) else b""


def _stuff(body: bytes) -> bytes:
    out = bytearray()
    for run in body.split(b"\0"):
        for at in range(0, len(run) + 1, _COBS_RUN):
            part = run[at : at + _COBS_RUN]
            out.append(len(part) + 1)
            out += part
    return bytes(out)


def _unstuff(data: bytes) -> bytes:
    """Returns nothing if the COBS is broken."""
    out, at = bytearray(), 0
    while at < len(data) and (code := data[at]):
        out += data[at + 1 : at + code]
        at += code
        if code <= _COBS_RUN and at < len(data):
            out.append(0)
    return bytes(out) if at == len(data) else b""
