"""Trials of loss, restarts and layouts, against the C node."""

import collections

import pytest
from grown import protocol as grown
from later import protocol as later
from pump import protocol as pump
from rho_link import CallError, Code, LayoutError, NoAnswerError, RestartedError, TooLargeError
from rho_link.core import control, frames
from rho_link.core.answers import Served
from rho_link.core.calls import Call
from rho_link.core.host import State
from simulation import EFFORT
from swapped import protocol as swapped


def dose(rig, token, timeout=60.0):
    return rig.start(pump.DoseRequest(token, 1, 2), pump.DoseResponse, timeout)


def greeted(rig):
    rig.call(pump.ReportRequest(0), pump.ReportResponse)
    return rig


def traffic(rig, count, width, each_step=lambda: None, timeout=60.0):
    """Makes so many calls, `width` at a time, and returns each result by its token."""
    calls, under_way = {}, []

    def refill():
        each_step()
        under_way[:] = [call for call in under_way if call.result is None]
        while len(under_way) < width and len(calls) < count:
            token = len(calls) + 1
            calls[token] = dose(rig, token, timeout)
            under_way.append(calls[token])

    rig.run(lambda: not under_way, refill)
    return {token: call.result for token, call in calls.items()}


def answered(results):
    tokens = {token for token, result in results.items() if isinstance(result, bytes)}
    assert all(pump.DoseResponse.from_bytes(results[token]).token == token for token in tokens)
    return tokens


@pytest.mark.parametrize(("loss", "delay", "baud"), [(0.1, 0.002, 115200), (0.4, 0.002, 115200), (0.1, 0.7, 9600)])
def test_each_call_runs_once_and_gets_through(new_rig, loss, delay, baud):
    rig = new_rig(loss=loss, delay=delay, baud=baud, poll=max(0.005, delay / 10))
    count = 150 * EFFORT
    assert len(answered(traffic(rig, count, width=12))) == count
    assert sorted(rig.ran()) == list(range(1, count + 1))
    stats = rig.host.line.stats
    assert stats.repeats > count * loss and stats.lost and stats.dropped and not stats.restarts
    assert 2 * delay < stats.round_trip < 2 * delay + 0.2


def test_a_clean_line_needs_no_repeat_and_counts_go_round(new_rig):
    rig = greeted(new_rig(baud=10**7, delay=0.0001, poll=0.001))
    for _ in range(2):
        # A node takes a count that is less than 4,096 ahead.
        rig.host._caller._counts[0] += 4000
        greeted(rig)
    assert len(answered(traffic(rig, 300, width=1))) == 300
    assert rig.ran() == list(range(1, 301)) and rig.to_node.frames[-1].tx_id < 300
    assert (rig.host.line.stats.repeats, rig.host.line.stats.lost) == (0, 0)


def test_long_calls_do_not_overrun_a_node_that_seldom_polls(new_rig):
    rig = greeted(new_rig(poll=0.1))
    rig.call(pump.EchoRequest(b"x" * 300), pump.EchoResponse)
    calls = [rig.start(pump.EchoRequest(bytes([n]) * 300), pump.EchoResponse) for n in range(1, 20)]
    rig.finish(*calls)
    assert [pump.EchoResponse.from_bytes(call.result).data[0] for call in calls] == list(range(1, 20))
    assert rig.overruns == 0


@pytest.mark.parametrize("seed", range(2 * EFFORT))
def test_no_call_runs_twice_across_restarts(new_rig, seed):
    rig = new_rig(seed=seed, loss=0.15)
    results = traffic(rig, 300, 6, lambda: rig.random.random() < 0.01 and rig.boot())
    runs = collections.Counter(rig.ran())
    assert max(runs.values()) == 1 and answered(results) <= set(runs)
    assert {type(result) for result in results.values()} == {bytes, RestartedError}


def test_a_restart_is_noticed_though_its_announcement_is_lost(new_rig):
    rig = greeted(new_rig())
    rig.to_host.is_lost = lambda frame: True
    call = dose(rig, 1)
    rig.run(rig.ran)
    rig.boot()
    rig.wait(0.05)
    rig.to_host.is_lost = lambda frame: False
    rig.finish(call)
    assert isinstance(call.result, RestartedError) and "pump.v1.DoseRequest" in str(call.result)
    assert rig.call(pump.DoseRequest(2), pump.DoseResponse).token == 2
    assert rig.ran() == [1, 2] and rig.host.line.stats.restarts == 1


def test_a_new_host_never_gets_the_answer_of_the_last(new_rig):
    rig = new_rig()
    rig.start(pump.WaitRequest(1, 500), pump.WaitResponse)
    rig.run(rig.ran)
    rig.new_host()
    assert rig.call(pump.WaitRequest(2, 1000), pump.WaitResponse).token == 2
    assert rig.ran() == [1, 2]


def test_slow_calls_keep_no_other_waiting_and_still_get_their_answers(new_rig):
    rig = greeted(new_rig())
    slow = [rig.start(pump.WaitRequest(token, 3000), pump.WaitResponse) for token in range(20)]
    assert rig.call(pump.DoseRequest(99), pump.DoseResponse, timeout=1).token == 99
    rig.finish(*slow)
    assert [pump.WaitResponse.from_bytes(call.result).token for call in slow] == list(range(20))
    assert sorted(rig.ran()) == [*range(20), 99]
    assert sum(bool(control.LATE.read(f.payload)) for f in rig.to_host.frames if not f.msg_id) >= 16


def test_a_call_that_ends_while_it_waits_is_never_sent(new_rig):
    rig = greeted(new_rig())
    rig.to_host.is_lost = lambda frame: True
    calls = [dose(rig, token, timeout=1 if token > 4 else 2) for token in range(1, 9)]
    rig.finish(*calls)
    assert all(isinstance(call.result, NoAnswerError) for call in calls) and rig.ran() == [1, 2, 3, 4]


def test_a_host_seeks_after_silence_and_finds_the_node_still_there(new_rig):
    rig = greeted(new_rig())
    rig.to_node.is_lost = lambda frame: True
    rig.finish(dose(rig, 1, timeout=1))
    assert rig.host.state is State.SEEKING
    call = dose(rig, 2)
    rig.wait(1)
    rig.to_node.is_lost = lambda frame: False
    rig.finish(call)
    assert [frame.format for frame in rig.to_node.frames if frame.payload == call.payload] == [1, 2]
    assert rig.ran() == [2] and rig.host.line.stats.restarts == 0


def test_counts_that_may_be_out_of_step_bring_a_new_greeting(new_rig):
    rig = greeted(new_rig(frame_format=2, baud=10**7, poll=0.001))
    rig.to_node.is_lost = lambda frame: frame.msg_id
    for _ in range(4200):
        rig.finish(dose(rig, 0, timeout=0.001))
    rig.to_node.is_lost = lambda frame: False
    assert rig.call(pump.DoseRequest(5), pump.DoseResponse).token == 5
    assert {frame.format for frame in rig.to_node.frames} == {2}


def test_a_call_that_a_boot_loader_may_have_run_is_not_sent_again(new_rig):
    rig = new_rig()
    rig.host.receive(frames.encode(frames.Frame(1, 0x0300, 0, b"loader")))
    call = dose(rig, 1)
    rig.finish(call)
    assert isinstance(call.result, RestartedError) and rig.ran() == []


def test_an_echo_of_its_own_frames_changes_nothing(new_rig):
    rig = new_rig()
    rig.echoes = True
    assert len(answered(traffic(rig, 100, width=3))) == 100
    assert rig.host.line.stats.lost == 0 and not rig.jobs


def test_a_call_longer_than_the_node_takes_is_not_sent(new_rig):
    rig = greeted(new_rig())
    call = Call(pump.EchoRequest.LAYOUT, pump.EchoRequest.MESSAGE_ID, b"\1" * 600, lambda: None, 1)
    rig.host.start(call)
    rig.finish(call)
    assert isinstance(call.result, TooLargeError)


@pytest.mark.parametrize("node", ["full", "table"])
def test_swapped_fields_are_refused_before_anything_runs(new_rig, node):
    rig = new_rig(node, loss=0.2, frame_format=2)
    samples = rig.subscribe(swapped.Telemetry)
    with pytest.raises(LayoutError, match=r"pump\.v1\.DoseRequest\.rpm: its offset is 7 here, and 5 on the node"):
        rig.call(swapped.DoseRequest(token=1, rpm=3000, amps=2), swapped.DoseResponse)
    assert rig.call(swapped.WaitRequest(2, 0), swapped.WaitResponse).token == 2
    assert rig.ran() == [2] and isinstance(samples.error, LayoutError)


@pytest.mark.parametrize("node", ["full", "table"])
def test_a_rename_and_an_extension_pass_unless_it_is_set(new_rig, node):
    rig = new_rig(node)
    assert rig.call(grown.DoseRequest(1, 30, 2), grown.DoseResponse) == grown.DoseResponse(1, 30, 2, None)
    assert len(rig.to_node.frames[-1].payload) == pump.DoseRequest.WIRE_SIZE
    with pytest.raises(LayoutError, match=r"DoseRequest\.rate: it is set"):
        rig.call(grown.DoseRequest(2, 30, 2, rate=51), grown.DoseResponse)
    assert rig.ran() == [1]


@pytest.mark.parametrize("lost", range(4))
@pytest.mark.parametrize("before", range(62, 66))
def test_a_reflashed_boards_events_are_never_misread(new_rig, before, lost):
    """Whatever the count had reached, and though the announcement and the frames after it are lost."""
    rig = new_rig()
    samples = rig.subscribe(pump.Telemetry)
    rig.call(pump.ReportRequest(10), pump.ReportResponse)
    rig.run(lambda: len(rig.to_host.frames) >= before)
    rig.power_off()
    rig.wait(0.15)
    rig.to_host.is_lost = lambda frame: len(rig.to_host.frames) <= before + lost
    rig.boot("swapped")
    rig.run(lambda: samples.error)
    assert isinstance(samples.error, LayoutError)
    assert {(s.rpm, s.amps) for s in map(pump.Telemetry.from_bytes, samples.samples)} == {(1000, 7)}


def test_events_that_a_gap_held_arrive_in_order(new_rig):
    rig = new_rig()
    samples = rig.subscribe(pump.Telemetry)
    rig.call(pump.ReportRequest(10), pump.ReportResponse)
    rig.to_host.is_lost = lambda frame: frame.msg_id and pump.Telemetry.from_bytes(frame.payload).count % 7 == 0
    rig.run(lambda: len(samples.samples) >= 150)
    counts = [pump.Telemetry.from_bytes(sample).count for sample in samples.samples]
    assert counts == [count for count in range(1, counts[-1] + 1) if count % 7]
    assert samples.missed == 0 and rig.host.line.stats.lost >= counts[-1] // 7


def test_a_consumer_that_falls_behind_loses_the_oldest(new_rig):
    rig = new_rig()
    samples = rig.subscribe(pump.Telemetry)
    rig.call(pump.ReportRequest(5), pump.ReportResponse)
    rig.run(lambda: samples.missed >= 10)
    assert len(samples.samples) == 256
    assert pump.Telemetry.from_bytes(samples.samples[0]).count == samples.missed + 1


def test_the_description_is_fetched_once_for_a_firmware(new_rig):
    rig = greeted(new_rig())
    rig.to_node.frames.clear()
    rig.boot()
    rig.wait(0.1)
    greeted(rig)
    assert not any(control.DESCRIBE.read(frame.payload) for frame in rig.to_node.frames if not frame.msg_id)


def test_adapt_translates_calls_errors_and_events(new_rig):
    rig = new_rig(adapt=True, loss=0.1, frame_format=2)
    assert rig.call(later.DoseRequest(token=1, rpm=3000, amps=9), later.DoseResponse) == later.DoseResponse(1, 3000, 9)
    with pytest.raises(CallError) as failure:
        rig.call(later.DoseRequest(token=2, amps=101), later.DoseResponse)
    assert later.DoseError.from_bytes(failure.value.detail) == later.DoseError(hint=None, most=100)
    for request, problem in (
        (later.DoseRequest(token=3, amps=40000), "amps: 40000 does not fit i16"),
        (later.DoseRequest(token=4, ramp=6), "ramp: it is set"),
    ):
        with pytest.raises(LayoutError, match=problem):
            rig.call(request, later.DoseResponse)
    rig.loss = 0
    rig.finish(rig.start(later.Tick(77)))
    samples = rig.subscribe(later.Telemetry)
    rig.call(later.ReportRequest(5), later.ReportResponse)
    rig.run(lambda: samples.skipped >= 3)
    assert [later.Telemetry.from_bytes(s) for s in samples.samples] == [later.Telemetry(7, n) for n in range(1, 256)]
    assert rig.ran() == [1, 2, 77] and not samples.error


def test_adapt_follows_a_reflash_and_needs_the_nodes_names(new_rig):
    rig = new_rig(adapt=True)
    for node in ("full", "swapped", "full"):
        rig.boot(node)
        rig.wait(0.1)
        assert rig.call(pump.DoseRequest(1, 3000, 2), pump.DoseResponse) == pump.DoseResponse(1, 3000, 2)
    rig.boot("table")
    rig.wait(0.1)
    with pytest.raises(LayoutError, match="translating needs the node's schema"):
        rig.call(swapped.DoseRequest(), swapped.DoseResponse)


def serving(protocol):
    return [Served(protocol.GetTimeRequest.LAYOUT, pump.GetTimeRequest.MESSAGE_ID, pump.GetTimeResponse.MESSAGE_ID)]


def test_each_call_of_the_nodes_runs_once(new_rig):
    rig = new_rig(loss=0.3, served=serving(pump), frame_format=2)
    for token in range(40 * EFFORT):
        call = rig.start(pump.AskRequest(token), pump.AskResponse)
        rig.run(lambda token=token: len(rig.jobs) > token)
        rig.wait(rig.random.choice([0, 0.6]))
        rig.host.answer(rig.jobs[-1], pump.GetTimeResponse(2**64 - 1 - token).to_bytes())
        rig.finish(call)
        assert pump.AskResponse.from_bytes(call.result) == pump.AskResponse(0, 2**64 - 1 - token)
    assert [pump.GetTimeRequest.from_bytes(job.request).token for job in rig.jobs] == list(range(40 * EFFORT))


def test_an_answer_for_an_earlier_life_is_discarded(new_rig):
    rig = new_rig(served=serving(pump))
    rig.start(pump.AskRequest(1), pump.AskResponse)
    rig.run(lambda: rig.jobs)
    rig.boot()
    rig.wait(0.1)
    call = rig.start(pump.AskRequest(2), pump.AskResponse)
    rig.run(lambda: len(rig.jobs) == 2)
    assert rig.jobs[0].tx_id == rig.jobs[1].tx_id
    for job in rig.jobs:
        rig.host.answer(job, pump.GetTimeResponse(pump.GetTimeRequest.from_bytes(job.request).token).to_bytes())
        rig.wait(0.1)
    assert pump.AskResponse.from_bytes(call.result).unix_ms == 2


def test_the_nodes_calls_are_checked_or_translated(new_rig):
    assert new_rig().call(pump.AskRequest(1), pump.AskResponse).code == Code.NOT_FOUND
    rig = new_rig(served=serving(later))
    assert rig.call(pump.AskRequest(1), pump.AskResponse).code == Code.PROTOCOL and not rig.jobs
    rig = new_rig(served=serving(later), adapt=True)
    call = rig.start(pump.AskRequest(1), pump.AskResponse)
    rig.run(lambda: rig.jobs)
    rig.host.answer(rig.jobs[0], later.GetTimeResponse(unix_ms=123).to_bytes())
    rig.finish(call)
    assert pump.AskResponse.from_bytes(call.result).unix_ms == 123


def test_a_call_with_no_payload_only_asks_what_is_served(new_rig):
    rig = greeted(new_rig(served=serving(pump)))
    for tx_id, (msg_id, code) in enumerate([(pump.GetTimeRequest.MESSAGE_ID, Code.PROTOCOL), (9, Code.NOT_FOUND)], 1):
        rig.to_host.put(frames.encode(frames.Frame(2, msg_id, tx_id, b"")))
        rig.wait(0.1)
        answers = [frame for frame in rig.to_node.frames if (frame.msg_id, frame.tx_id) == (control.FAILURE_ID, tx_id)]
        assert [control.read_failure(frame.payload).code for frame in answers] == [code] and not rig.jobs
