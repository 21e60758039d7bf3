"""The host's calls, and the messages that it publishes."""

import collections
import dataclasses
import functools
import random
from collections.abc import Callable
from typing import TypeAlias

from ..errors import CallError, Code, LayoutError, LinkError, NoAnswerError, RestartedError, TooLargeError
from ..layout.verdicts import UNCHECKED, Layout, NodeLayouts, Use, Verdict
from . import control, frames
from .control import COUNTS, FAILURE_ID, Peer
from .frames import Frame
from .line import Line, Repeater
from .transfers import SILENCE, Transfer

_MAX_UNANSWERED = 1024


@dataclasses.dataclass(eq=False)
class Call:
    """A call, or with no `response_id` a message to publish. `on_end` is called once it has its `result`."""

    layout: Layout
    request_id: int
    payload: bytes
    on_end: Callable[[], None]
    response_id: int = 0
    response_size: int = 0
    transfer: Transfer | None = None
    result: bytes | LinkError | None = None

    began: float = 0.0
    tx_id: int = 0
    ticket: int = 0
    verdict: Verdict = UNCHECKED


@dataclasses.dataclass(eq=False)
class _Tenant:
    """A call in a slot. One that has ended is a transfer that is being cancelled."""

    call: Call
    frame: Frame
    size: int
    repeater: Repeater
    last_heard: float
    times_sent: int = 0
    last_sent: float = 0.0
    acknowledged: bool = False


_Queue: TypeAlias = collections.OrderedDict[Call, None]


class Caller:
    def __init__(self, line: Line) -> None:
        self._line = line
        # Those not yet sent. A transfer that waits its turn keeps no call waiting.
        self.waiting: _Queue = collections.OrderedDict()
        self.waiting_transfers: _Queue = collections.OrderedDict()
        # Those sent in format 1, by tx_id. A late answer finds no caller, since the tx_ids go round.
        self._plain: dict[int, Call] = {}
        self._last_plain_id = random.SystemRandom().randrange(0xFFFF)
        # Messages that are published and have not yet left, with their format.
        self._leaving: dict[Call, int] = {}
        # Those sent in format 2: all of them, and by what their answers carry.
        self._sent: _Queue = collections.OrderedDict()
        self._by_tx_id: dict[int, Call] = {}
        self._by_ticket: dict[int, Call] = {}
        # By slot, with the oldest first.
        self._tenants: dict[int, _Tenant] = {}
        self._counts = [0] * control.MAX_SLOTS
        self._unanswered = [0] * control.MAX_SLOTS
        self._short_of_room = self._repeat_needs_room = False
        # A frame with one of these ids and a tx_id is no call of the node's.
        self.own_ids = {FAILURE_ID}

    def start(self, call: Call) -> None:
        call.began = self._line.clock()
        if call.response_id:
            self.own_ids.update((call.request_id, call.response_id))
        (self.waiting_transfers if call.transfer else self.waiting)[call] = None

    def end(self, call: Call, result: bytes | LinkError) -> None:
        """Ends a call that has not ended, and frees what it held."""
        if call.result is not None:
            return
        for queue in (self.waiting, self.waiting_transfers, self._sent):
            queue.pop(call, None)
        self._leaving.pop(call, None)
        for calls, key in ((self._plain, call.tx_id), (self._by_tx_id, call.tx_id), (self._by_ticket, call.ticket)):
            if calls.get(key) is call:
                del calls[key]
        if (tenant := self._tenants.get(call.tx_id // COUNTS)) and tenant.call is call:
            del self._tenants[call.tx_id // COUNTS]
        self._line.withdraw(call)
        call.result = result
        call.on_end()

    def give_up(self, call: Call, error: LinkError) -> None:
        slot = call.tx_id // COUNTS
        tenant = self._tenants.get(slot)
        self.end(call, error)
        if tenant and tenant.call is call:
            self._unanswered[slot] += not tenant.acknowledged
            if call.transfer:
                tenant.repeater, tenant.last_heard = Repeater(self._line), self._line.clock()
                self._tenants[slot] = tenant

    def is_out_of_step(self) -> bool:
        return max(self._unanswered) >= _MAX_UNANSWERED

    def end_all(self, error: Callable[[], LinkError]) -> None:
        for call in [*self.waiting, *self.waiting_transfers, *self._plain.values(), *self._leaving, *self._sent]:
            self.end(call, error())

    def forget_greeting(self) -> None:
        for call in [*self._sent, *(call for call, format in self._leaving.items() if format == 2)]:
            self.end(call, _restarted(call))
        self._tenants.clear()
        self._counts, self._unanswered = [0] * control.MAX_SLOTS, [0] * control.MAX_SLOTS

    def send_plain(self) -> None:
        """Sends those that wait, once, in format 1."""
        while self.waiting and len(self._plain) < 0xFFFF:
            call = self.waiting.popitem(last=False)[0]
            if not call.response_id:
                self._publish(call, Frame(1, call.request_id, 0, call.payload))
                continue
            while not call.tx_id or call.tx_id in self._plain:
                call.tx_id = self._last_plain_id = self._last_plain_id % 0xFFFF + 1
            self._plain[call.tx_id] = call
            self._line.send(call, Frame(1, call.request_id, call.tx_id, call.payload))

    def recall_plain(self, may_have_run: bool) -> None:
        """A channel has answered, so calls that went in format 1 go again, ahead of those that wait."""
        for call in reversed(list(self._plain.values())):
            if may_have_run:
                self.end(call, _restarted(call))
                continue
            self._line.withdraw(call)
            call.tx_id, self.waiting[call] = 0, None
            self.waiting.move_to_end(call, last=False)
        self._plain.clear()

    def send_waiting(self, peer: Peer, layouts: NodeLayouts) -> None:
        """Sends in format 2 those for which the node has a slot and room."""
        self._short_of_room = False
        while self.waiting_transfers and not self._transfer():
            if not self._send(next(iter(self.waiting_transfers)), peer, layouts):
                return
        while self.waiting and self._send(next(iter(self.waiting)), peer, layouts):
            pass

    def _send(self, call: Call, peer: Peer, layouts: NodeLayouts) -> bool:
        """Returns whether the call has stopped waiting."""
        slot = self._find_slot(peer) if call.response_id else 0
        if slot is None:
            return False
        try:
            verdict = layouts.verdict(call.layout, Use.CALL if call.response_id else Use.PUBLISH)
            frame = Frame(2, call.request_id, 0, verdict.message(call.payload))
        except LayoutError as error:
            self.end(call, error)
            return True
        if not peer.takes(frame.payload):
            sizes = f"{len(frame.payload)} bytes, and the node's longest message {peer.max_payload}"
            self.end(call, TooLargeError(f"{call.layout[1]} has {sizes}"))
            return True
        if not call.response_id:
            del self.waiting[call]
            self._publish(call, frame)
            return True
        count = self._counts[slot] % (COUNTS - 1) + 1
        frame = frame._replace(tx_id=slot * COUNTS + count)
        size = len(frames.encode(frame))
        transfer = self._transfer()
        queued = self._unacknowledged() + (transfer.in_flight() if transfer else 0)
        if queued and queued + size > peer.queue:
            self._short_of_room = True
            return False
        if former := self._tenants.pop(slot, None):
            self._line.withdraw(former.call)
        del (self.waiting_transfers if call.transfer else self.waiting)[call]
        self._counts[slot], call.tx_id, call.verdict = count, frame.tx_id, verdict
        self._sent[call], self._by_tx_id[call.tx_id] = None, call
        repeater = Repeater(self._line, size + call.response_size)
        self._tenants[slot] = _Tenant(call, frame, size, repeater, self._line.clock())
        return True

    def _publish(self, call: Call, frame: Frame) -> None:
        self._leaving[call] = frame.format
        self._line.send(call, frame, functools.partial(self.end, call, b""))

    def _find_slot(self, peer: Peer) -> int | None:
        tenants = self._tenants.items()
        free = [slot for slot in range(peer.slots) if slot not in self._tenants]
        cancelled = [slot for slot, tenant in tenants if tenant.call.result is not None]
        slow = [slot for slot, tenant in tenants if tenant.acknowledged and not tenant.call.transfer]
        return next(iter(free + cancelled + slow), None)

    def _transfer(self) -> Transfer | None:
        calls = (tenant.call for tenant in self._tenants.values())
        return next((call.transfer for call in calls if call.transfer and call.result is None), None)

    def _unacknowledged(self) -> int:
        """Returns the bytes of calls that may lie in the node's queue."""
        transfer = self._transfer()
        return sum(
            t.size
            for t in self._tenants.values()
            if t.call.result is None
            and (not t.acknowledged or (transfer and t.times_sent > 1 and transfer.may_share_queue(t.last_sent)))
        )

    def advance(self, peer: Peer) -> None:
        """Sends or repeats the calls in the slots, and drives a transfer."""
        self._repeat_needs_room = False
        for slot, tenant in list(self._tenants.items()):
            call = tenant.call
            if call.transfer and self._line.has_come(tenant.last_heard + SILENCE):
                if call.result is not None:
                    del self._tenants[slot]
                    continue
                self.give_up(call, NoAnswerError(f"{call.layout[1]}: the node has not replied for {SILENCE:g} s"))
            if call.result is not None:
                if tenant.repeater.is_due():
                    self._line.control(call, control.CANCEL.write(), call.tx_id)
            elif call.transfer and call.transfer.begun:
                continue
            elif not self._waits_for_transfer(tenant, peer) and tenant.repeater.is_due():
                self._line.stats.repeats += tenant.times_sent > 0
                tenant.times_sent, tenant.last_sent = tenant.times_sent + 1, self._line.clock()
                self._line.send(call, tenant.frame)
        if (transfer := self._transfer()) and transfer.begun:
            queued = self._unacknowledged()
            transfer.advance(self._room_for_transfer(peer, transfer, queued), peer.queue - queued)

    def _waits_for_transfer(self, tenant: _Tenant, peer: Peer) -> bool:
        """Keeps copies of a call from piling up behind a transfer, at a node that has stalled."""
        transfer = self._transfer()
        if not (tenant.times_sent and transfer and transfer.in_flight()):
            return False
        if transfer.may_share_queue(tenant.last_sent) or not tenant.repeater.has_come():
            return True
        # A call keeps its room until it is acknowledged.
        needs_room = tenant.acknowledged and self._unacknowledged() + transfer.in_flight() + tenant.size > peer.queue
        self._repeat_needs_room |= needs_room
        return needs_room

    def _room_for_transfer(self, peer: Peer, transfer: Transfer, queued: int) -> int:
        if self._repeat_needs_room or (self._short_of_room and self.waiting):
            return 0
        room = peer.queue - max(queued, min(64, peer.queue // 4))
        # One piece must be able to go, whatever the node says of its queue.
        return room if queued or transfer.in_flight() else max(room, frames.most_bytes(8 + peer.piece))

    def on_plain_answer(self, frame: Frame) -> None:
        if call := self._plain.get(frame.tx_id):
            self._answer(call, frame.msg_id, frame.payload)

    def on_answer(self, frame: Frame) -> None:
        tenant = self._tenants.get(frame.tx_id // COUNTS)
        if tenant and frame.msg_id in (tenant.call.response_id, FAILURE_ID) and self._heard(frame):
            del self._tenants[frame.tx_id // COUNTS]
        if call := self._by_tx_id.get(frame.tx_id):
            self._answer(call, frame.msg_id, frame.payload)

    def on_control(self, frame: Frame, peer: Peer) -> None:
        if found := control.LATE.read(frame.payload):
            (ticket, msg_id), data = found
            if call := self._by_ticket.get(ticket):
                self._answer(call, msg_id, data)
        elif found := control.NODE_WORKING.read(frame.payload):
            if (tenant := self._heard(frame)) and tenant.call.result is None:
                self._on_working(tenant.call, found[0][0])
        elif found := control.PROGRESS.read(frame.payload):
            (serial, offset, held), _ = found
            if transfer := self._heard_transfer(frame):
                if not transfer.begun:
                    transfer.begin(self._line, frame.tx_id, peer.piece)
                transfer.on_progress(serial, offset, bool(held))
        elif found := control.NODE_PIECE.read(frame.payload):
            (serial, offset), data = found
            if (transfer := self._heard_transfer(frame)) and transfer.begun:
                transfer.on_piece(serial, offset, data)

    def _heard(self, frame: Frame) -> _Tenant | None:
        """Notes a sign of the call in a slot, and returns that."""
        slot, now = frame.tx_id // COUNTS, self._line.clock()
        tenant = self._tenants.get(slot)
        if not tenant or tenant.call.tx_id != frame.tx_id:
            return None
        if tenant.call.result is None:
            if not tenant.acknowledged and tenant.times_sent == 1:
                self._line.measured(now - tenant.last_heard, tenant.size + frames.most_bytes(len(frame.payload)))
            tenant.last_heard = now
        tenant.acknowledged, self._unanswered[slot] = True, 0
        return tenant

    def _heard_transfer(self, frame: Frame) -> Transfer | None:
        tenant = self._heard(frame)
        return tenant.call.transfer if tenant and tenant.call.result is None else None

    def _on_working(self, call: Call, ticket: int) -> None:
        if call.transfer:
            call.transfer.on_working()
        if not ticket or call.ticket:
            return
        if older := self._by_ticket.get(ticket):
            self.end(older, NoAnswerError(f"{older.layout[1]}: the node has given its ticket to a later call"))
        call.ticket, self._by_ticket[ticket] = ticket, call

    def _answer(self, call: Call, msg_id: int, payload: bytes) -> None:
        try:
            if msg_id == FAILURE_ID:
                failure = control.read_failure(payload)
                self.end(call, CallError(failure.code, failure.detail and call.verdict.error(failure.detail)))
            elif msg_id == call.response_id:
                # A response before the end would pass a part of the bytes for the whole.
                is_early = call.transfer and not call.transfer.end_sent
                self.end(call, CallError(Code.PROTOCOL) if is_early else call.verdict.response(payload))
        except LayoutError as error:
            self.end(call, error)


def _restarted(call: Call) -> RestartedError:
    return RestartedError(f"{call.layout[1]}: the node restarted, and may or may not have run it")
