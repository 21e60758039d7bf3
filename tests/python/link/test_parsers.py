"""Known answers, and seeded fuzzing of all that reads a node's bytes."""

import contextlib
import os
import random
import tracemalloc
import zlib

import pytest
from later import protocol as later
from pump import protocol as pump
from rho_link import LayoutError
from rho_link.core import control, frames
from rho_link.core.answers import Served
from rho_link.core.frames import Frame
from rho_link.core.transfers import Download, Upload
from rho_link.layout.parse import DescriptionError, parse
from rho_link.layout.verdicts import NodeLayouts, Use
from simulation import EFFORT

SEED = int(os.environ.get("FUZZ_SEED", "0")) * 1000


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        other = rng.choice([b"\0", b"\xff", bytes([rng.randrange(24)]), rng.randbytes(1), rng.randbytes(1)])
        data[at : at + rng.choice([1, 1, 1, 0, 3])] = other * rng.choice([1, 1, 1, 0, 4])
    return bytes(data)


def part(records, kind=1):
    size = len(records)
    return bytes([kind, size & 0x7F | 0x80, size >> 7 & 0x7F | 0x80, size >> 14 & 0x7F | 0x80, size >> 21]) + records


def test_the_manuals_frame_and_description():
    frame, line = Frame(2, 0x5B2E, 0x1234, bytes.fromhex("01e803"), 63), bytes.fromhex("0060bf2e5b341201e803ac62e23300")
    assert frames.encode(frame) == line and frames.decode(line[1:-1]) == frame
    message = parse(bytes.fromhex("01 15  00 04612e7632 02  03 014d 0a 0700 00 01  0178 03 01 0105")).by_name["a.v2.M"]
    assert (message.id, message.version, message.size, message.members[0].default) == (7, 2, 2, b"\5")


def test_the_largest_frame_and_a_newer_one():
    line = frames.encode(Frame(2, 0x0101, 0x0101, b"\1" * 65535))
    assert len(line) == frames.most_bytes(65535) == 67661
    assert [part and len(part) for part in frames.Splitter().feed(line + b"\1" * 70000 + line)] == [67659, None, 67659]
    body = b"\xc1\1\1"
    with pytest.raises(frames.NewerFrameError):
        frames.decode(bytes([7 << 3]) + body + zlib.crc32(body).to_bytes(4, "little"))


def test_frames_come_back_and_damage_does_not():
    rng, splitter = random.Random(SEED + 1), frames.Splitter()
    for _ in range(1000 * EFFORT):
        runs = (
            rng.choice([bytes, rng.randbytes])(rng.choice([1, 7, 8, 31, 254, 520])) for _ in range(rng.randrange(4))
        )
        version = rng.choice([1, 2])
        frame = Frame(version, rng.randrange(1, 2**16), rng.choice([0, 256]), b"".join(runs), (version - 1) * 63)
        line = frames.encode(frame)
        cut = rng.randrange(len(line))
        assert [frames.decode(p) for p in (*splitter.feed(line[:cut]), *splitter.feed(line[cut:]))] == [frame]
        assert version == 1 or len(line) <= frames.most_bytes(len(frame.payload))
        for damaged in frames.Splitter().feed(mutated(rng, line) + b"\0"):
            with contextlib.suppress(ValueError):
                # Format 1's check is weak, and cannot tell 0x00 from 0xFF.
                assert frames.decode(damaged) == frame or version == 1


def test_a_description_is_refused_or_used_safely():
    rng, parsed = random.Random(SEED + 2), 0
    description = pump.DoseRequest.LAYOUT[0]
    records = description[3:]
    assert parse(part(records)).by_name.keys() == parse(description).by_name.keys()
    messages = [later.DoseRequest, later.EchoRequest, later.Telemetry, later.GetTimeRequest]
    for _ in range(600 * EFFORT):
        layouts = NodeLayouts.parsed(part(mutated(rng, records), rng.choice([1] * 9 + [2, 3])), adapt=True)
        parsed += not layouts.refusal
        for message in messages:
            with contextlib.suppress(LayoutError):
                verdict = layouts.verdict(message.LAYOUT, rng.choice([Use.CALL, Use.PUBLISH]))
                verdict.message(message().to_bytes())
                verdict.response(mutated(rng, pump.DoseResponse().to_bytes()))
            with contextlib.suppress(LayoutError):
                layouts.verdict(message.LAYOUT, Use.STREAM).message(b"\1" + rng.randbytes(rng.choice([0, 8, 400])))
    assert parsed > 30


def deflated(data):
    packer = zlib.compressobj(wbits=-15)
    return part(packer.compress(data) + packer.flush(), 2)


NAMESPACE = b"\0\0\1"


@pytest.mark.parametrize(
    ("description", "problem"),
    [
        (deflated(bytes(9 << 20)), "too many bytes"),
        (b"".join(part(b"\0\5n%04d\1" % n) for n in range(4097)), "too many bytes or parts"),
        (part(NAMESPACE + b"\3\1M\0\0\1\1x\x18\1" + b"\x0c\1" * 300 + b"\1"), "too deep"),
        (part(NAMESPACE + b"\3\1M\0\0\1\1x\x18\xff\xff\3\3"), "too large"),
        (part(NAMESPACE + b"\3\1M\0\0\1\1x\x1e"), "before it is declared"),
        (part(NAMESPACE + b"\4\0\0\0"), "no rpc"),
        (part(NAMESPACE + b"\5\1U\0\2\1a\1\2\1b\1\2"), "tags"),
        (part(NAMESPACE + b"\3\2\x1b[\0\0\0"), "no identifier"),
        (b"\1" + b"\xff" * 11, "64 bits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_descriptions_limits(description, problem):
    with pytest.raises(DescriptionError, match=problem):
        parse(description)


def test_a_frame_that_never_ends_takes_no_more_memory():
    splitter = frames.Splitter()
    tracemalloc.start()
    for _ in range(100):
        assert not list(splitter.feed(b"\7" * 100000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


@pytest.mark.parametrize(
    ("changes", "problem"),
    [({7: 2**20 + 1}, "the limit is"), ({8: 1}, "fails its check"), ({7: 50}, "fails its check")],
)
def test_a_description_that_is_not_as_announced_is_refused(new_rig, changes, problem):
    rig = new_rig()
    put = rig.to_host.put

    def alter(line):
        frame = frames.decode(line[1:-1])
        if not frame.msg_id and (found := control.ANNOUNCE.read(frame.payload)):
            fields = [changes.get(rank, value) for rank, value in enumerate(found[0], 1)]
            frame = frame._replace(payload=control.ANNOUNCE.write(*fields) + found[1])
        put(frames.encode(frame))

    rig.to_host.put = alter
    with pytest.raises(LayoutError, match=problem):
        rig.call(pump.DoseRequest(1), pump.DoseResponse)
    assert rig.ran() == []


@pytest.mark.parametrize("seed", range(SEED, SEED + 2 * EFFORT))
def test_no_frame_with_a_good_check_breaks_the_host(new_rig, seed):
    """A real node's frames are altered on their way, in every kind of exchange. Each call must still end."""
    served = Served(later.GetTimeRequest.LAYOUT, pump.GetTimeRequest.MESSAGE_ID, pump.GetTimeResponse.MESSAGE_ID)
    rig = new_rig(seed=seed, adapt=True, served=[served], poll=0.02)
    rng, put = rig.random, rig.to_host.put

    def alter(line):
        frame = frames.decode(line[1:-1])
        if rng.random() < 0.15:
            others = {
                "payload": mutated(rng, frame.payload[:12]) + frame.payload[12 : rng.choice([12, None])],
                "tx_id": rng.choice([0, rng.randrange(2**16), frame.tx_id ^ 1]),
                "msg_id": rng.choice([0, 0x0FFF, served.request_id, pump.Telemetry.MESSAGE_ID]),
                "seq": rng.randrange(64),
            }
            key = rng.choice([*others, "payload", "payload"])
            frame = frame._replace(**{key: others[key]})
        put(frames.encode(frame))

    rig.to_host.put = alter
    for _ in range(15):
        upload, download = Upload(lambda: None), Download(lambda: None)
        upload.give(rng.randbytes(2000))
        upload.give(b"")
        rig.subscribe(later.Telemetry)
        calls = [
            rig.start(later.ReportRequest(50), later.ReportResponse, 2),
            rig.start(later.UpdateRequest(), later.UpdateResponse, 2, upload),
            rig.start(later.ReadLogRequest(2000), later.ReadLogResponse, 2, download),
            rig.start(later.AskRequest(1), later.AskResponse, 0.5),
            *(rig.start(later.WaitRequest(1, 100), later.WaitResponse, 1) for _ in range(5)),
        ]
        rig.finish(*calls)
        while rig.jobs:
            rig.host.answer(rig.jobs.pop(), later.GetTimeResponse().to_bytes())
    rig.to_host.put = put
    rig.boot()
    rig.wait(1.5)
    assert rig.call(later.DoseRequest(token=9), later.DoseResponse).token == 9
