"""Trials of uploads and downloads, against the C node."""

import io
import zlib

import pytest
from pump import protocol as pump
from rho_link import CallError, Code, NoAnswerError, NoChannelError, RestartedError
from rho_link.core import control, frames
from rho_link.core.transfers import Download, Upload
from simulation import EFFORT

LINES = [{}, {"loss": 0.05}, {"loss": 0.3}, {"loss": 0.05, "delay": 0.1, "poll": 0.02}, {"poll": 0.2}]


def log(size):
    return bytes(offset % 251 for offset in range(size))


def start_upload(rig, data, timeout=3000, **request):
    """Returns the call, and what to do at each step."""
    upload, source = Upload(lambda: None), io.BytesIO(data)

    def feed():
        if upload.wants():
            assert upload.give(source.read(5000))

    return rig.start(pump.UpdateRequest(**request), pump.UpdateResponse, timeout, upload), feed


def upload(rig, data, **request):
    call, feed = start_upload(rig, data, **request)
    rig.run(lambda: call.result is not None, feed)
    return call.result


def download(rig, **request):
    transfer, data = Download(lambda: None), bytearray()
    call = rig.start(pump.ReadLogRequest(**request), pump.ReadLogResponse, 3000, transfer)
    rig.run(lambda: call.result is not None, lambda: data.extend(transfer.take()))
    return call.result, data


def receipt(data):
    return pump.UpdateResponse(len(data), zlib.crc32(data)).to_bytes()


@pytest.mark.parametrize("seed", range(EFFORT))
@pytest.mark.parametrize("line", LINES, ids=str)
def test_transfers_survive_loss_and_never_overrun_the_node(new_rig, line, seed):
    rig = new_rig(seed=seed, frame_format=2, **line)
    data = rig.random.randbytes(15000) + bytes(5000)
    assert upload(rig, data, hold_every=6000) == receipt(data)
    assert download(rig, size=20000, stall_at=19000 * (seed % 2)) == (
        pump.ReadLogResponse(20000).to_bytes(),
        log(20000),
    )
    assert rig.overruns == 0


def test_sizes_about_a_piece(new_rig):
    rig = new_rig()
    assert upload(rig, b"") == receipt(b"")
    piece = rig.host.peer.piece
    for size in (0, 1, piece - 1, piece, piece + 1, 3 * piece, 300 * piece):
        assert upload(rig, log(size)) == receipt(log(size))
        assert download(rig, size=size)[1] == log(size)


def test_transfers_fill_the_line(new_rig):
    rig = new_rig()
    data = rig.random.randbytes(50000)
    for transfer in (lambda: upload(rig, data), lambda: download(rig, size=len(data))):
        began = rig.now
        transfer()
        assert len(data) * 10 / rig.baud / (rig.now - began) > 0.8


def test_calls_go_on_during_a_transfer_and_a_second_waits_its_turn(new_rig):
    rig = new_rig(loss=0.02, frame_format=2)
    data = rig.random.randbytes(30000)
    (first, feed_first), (second, feed_second) = start_upload(rig, data), start_upload(rig, data[:999])
    rig.run(lambda: first.transfer.begun)
    feed_first()
    for _ in range(5):
        assert rig.call(pump.EchoRequest(data[:300]), pump.EchoResponse, timeout=2).data == data[:300]
    assert first.result is None and not second.transfer.begun
    rig.run(lambda: second.result is not None, lambda: feed_first() or feed_second())
    assert (first.result, second.result, rig.overruns) == (receipt(data), receipt(data[:999]), 0)


@pytest.mark.parametrize("seed", range(EFFORT))
def test_repeats_and_probes_do_not_overrun_a_node_that_stalls(new_rig, seed):
    rig = new_rig(seed=seed, frame_format=2)
    data = rig.random.randbytes(60000)
    call, feed = start_upload(rig, data)
    for token in range(20):
        if token % 3 == 0:
            rig.start(pump.WaitRequest(token, 2000), pump.WaitResponse)
        stall_at = rig.now + rig.random.uniform(0.1, 0.2)
        rig.run(lambda at=stall_at: rig.now >= at, feed)
        rig.next_poll = rig.now + rig.random.uniform(0, 0.9)
        rig.wait(rig.random.uniform(0, 0.1))
        assert rig.call(pump.EchoRequest(data[:20]), pump.EchoResponse, timeout=2).data == data[:20]
    assert call.result is None, "the upload ended too soon to show anything"
    rig.run(lambda: call.result is not None, feed)
    assert (call.result, rig.overruns) == (receipt(data), 0)


def test_waiting_longer_than_the_silence_is_no_failure(new_rig):
    rig = new_rig(poll=0.02)
    assert upload(rig, b"abc", finish_ms=12000) == receipt(b"abc")
    assert download(rig, size=3000, stall_at=1000)[1] == log(3000)
    assert len(rig.to_node.frames) < 150, "waiting fills the line"
    call, feed = start_upload(rig, b"late")
    rig.wait(15)
    rig.run(lambda: call.result is not None, feed)
    assert call.result == receipt(b"late")


def test_a_reader_that_falls_behind_holds_a_download_back(new_rig):
    rig = new_rig(baud=10**6, poll=0.02)
    transfer = Download(lambda: None)
    call = rig.start(pump.ReadLogRequest(size=10**6), pump.ReadLogResponse, 3000, transfer)
    rig.wait(15)
    assert call.result is None and 60000 < len(transfer.take()) < 70000


def test_a_handler_fails_a_transfer_part_way(new_rig):
    rig = new_rig(loss=0.1, frame_format=2)
    failure = upload(rig, log(9000), fail_at=4000)
    assert (failure.code, pump.UpdateError.from_bytes(failure.detail).at) == (Code.IO, 4000)
    failure, data = download(rig, size=9000, fail_at=4000)
    assert isinstance(failure, CallError) and data == log(len(data)) and len(data) <= 4000


def test_giving_up_ends_a_transfer_at_the_node(new_rig):
    rig = new_rig()
    aborts = rig.subscribe(pump.Aborted)
    call, feed = start_upload(rig, log(100000), timeout=1)
    rig.run(lambda: call.result, feed)
    rig.to_node.is_lost = lambda frame: rig.now < 1.3
    rig.run(lambda: aborts.samples)
    assert pump.Aborted.from_bytes(aborts.samples[0]).code == Code.STATE and rig.now < 2
    assert upload(rig, b"next") == receipt(b"next")


@pytest.mark.parametrize(("fault", "error"), [("power_off", NoAnswerError), ("boot", RestartedError)])
def test_a_node_that_stops_or_restarts_ends_a_transfer(new_rig, fault, error):
    rig = new_rig(poll=0.02)
    call, feed = start_upload(rig, log(100000))
    rig.run(lambda: rig.now > 1, feed)
    getattr(rig, fault)()
    rig.run(lambda: call.result, feed)
    assert isinstance(call.result, error) and rig.now < 11.5


def test_a_transfer_that_finds_no_channel_ends(new_rig):
    rig = new_rig(poll=0.1)
    rig.power_off()
    assert isinstance(upload(rig, b"x"), NoChannelError) and rig.now < 11


def test_a_transfer_ends_if_the_node_talks_and_hears_nothing(new_rig):
    rig = new_rig("swapped", poll=0.1)
    rig.to_node.is_lost = lambda frame: True
    assert isinstance(upload(rig, b"x"), NoAnswerError) and rig.now < 11


def test_offsets_go_round_and_an_upload_has_a_limit(new_rig):
    """The node is no part of this, as 4 GiB would take too long."""
    line, transfer = new_rig().host.line, Upload(lambda: None)
    transfer.begin(line, 1, 128)
    transfer._done = transfer._next = 2**32 - 3
    assert not transfer.give(b"abcd") and transfer.give(b"abc") and transfer.give(b"")
    for expected in (control.PIECE.write(1, 2**32 - 3) + b"abc", control.END.write(2, 0, zlib.crc32(b"abc"))):
        transfer.advance(room=1000, room_for_probes=1000)
        assert frames.decode(line.take()[1:-1]).payload == expected
        transfer.on_progress(1, 0, False)
