"""Which format to speak and whom to greet. Feed it bytes, call `advance` after anything, and take its frames."""

import enum
import math
import random
from collections.abc import Callable, Iterable

from ..errors import CallError, DownError, LinkError, NoAnswerError, NoChannelError
from . import control, frames
from .answers import Callee, Job, Served
from .calls import Call, Caller
from .control import Peer
from .description import Description
from .events import Events, Subscription
from .frames import Frame
from .line import Line, Repeater
from .transfers import SILENCE

# After so long a silence, a low `seq` may be that of a new firmware.
_QUIET = 0.1
_GREETING_SIZE = 50


class State(enum.Enum):
    DOWN = enum.auto()
    PLAIN = enum.auto()
    GREETING = enum.auto()
    READY = enum.auto()
    SEEKING = enum.auto()


class Host:
    def __init__(
        self,
        clock: Callable[[], float],
        *,
        frame_format: int | None = None,
        adapt: bool = False,
        served: Iterable[Served] = (),
        on_job: Callable[[Job], None] = lambda _: None,
    ) -> None:
        """`on_job` is given each call of the node's, and must later pass its result to `answer`."""
        if frame_format not in (None, 1, 2):
            raise ValueError(f"frame_format is 1, 2 or None, and not {frame_format!r}")
        self.line = Line(clock)
        self.state = State.DOWN
        self.peer: Peer | None = None
        self._fixed, self._on_job = frame_format, on_job
        self._caller, self._callee = Caller(self.line), Callee(self.line, served)
        self._events, self._description = Events(), Description(self.line, adapt)
        self._splitter, self._asker = frames.Splitter(), Repeater(self.line)
        self._down: LinkError = DownError("the link is not open")
        # That of the latest HELLO, that which the node has taken, and that of the last ANNOUNCE.
        self._hello, self._number, self._announced = random.SystemRandom().getrandbits(32), 0, 0
        self._hellos_sent: dict[int, float] = {}
        self._next_seq: int | None = None
        # When any frame last came, and when the node last showed that it hears the host.
        self._last_heard = self._last_heeded = -math.inf
        self._ever_heard_format_2 = self._heard_format_1 = False

    def on_stream(self) -> None:
        """A stream has been opened."""
        self._splitter, self._heard_format_1 = frames.Splitter(), False
        if self._fixed == 2:
            self._forget_greeting(State.GREETING)
        else:
            self._forget_greeting(State.SEEKING if self._ever_heard_format_2 else State.PLAIN)

    def on_stream_lost(self, error: LinkError, for_good: bool) -> None:
        self._down = error
        self._caller.end_all(self._down_error)
        self._forget_node(State.DOWN)
        if for_good:
            for subscription in self._events.subscriptions:
                subscription.end(self._down_error())

    def _down_error(self) -> LinkError:
        return type(self._down)(*self._down.args)

    def check_up(self) -> None:
        if self.state is State.DOWN:
            raise self._down_error()

    def start(self, call: Call) -> None:
        self.check_up()
        self._caller.start(call)
        if call.transfer:
            self.seek()

    def give_up(self, call: Call, error: LinkError) -> None:
        if call.result is not None:
            return
        self._caller.give_up(call, error)
        in_silence = self._last_heard <= call.began <= self.line.clock() - self.line.patience()
        if self._caller.is_out_of_step():
            self._forget_greeting(State.GREETING)
        if in_silence and self.state in (State.GREETING, State.READY) and not self._fixed:
            self.state, self._asker = State.SEEKING, Repeater(self.line)

    def subscribe(self, subscription: Subscription) -> None:
        self._events.subscriptions.append(subscription)

    def answer(self, job: Job, result: bytes | CallError) -> None:
        if self.peer:
            self._callee.answer(job, result, self.peer)

    def is_known_plain(self) -> bool:
        return self.state is State.PLAIN and (self._heard_format_1 or self._fixed == 1)

    def seek(self) -> None:
        """Asks for a channel, if nothing has yet been heard."""
        if self.state is State.PLAIN and not self.is_known_plain():
            self._forget_greeting(State.SEEKING)

    def stop_seeking(self) -> None:
        """Undoes `seek`, if no channel has answered and nothing needs one."""
        if self.state is State.SEEKING and not self._ever_heard_format_2 and not self._caller.waiting_transfers:
            self._forget_greeting(State.PLAIN)

    def _forget_greeting(self, state: State) -> None:
        self.state, self._number, self._asker = state, 0, Repeater(self.line)
        # No announcement that is already on its way may pass for the reply to a HELLO that has not gone.
        self._hellos_sent.clear()
        self.line.withdraw_format_2()
        self._caller.forget_greeting()
        self._callee.forget_greeting()
        self._description.forget_refusal()

    def _forget_node(self, state: State) -> None:
        self._forget_greeting(state)
        self._events.forget_node()
        self.peer, self._announced, self._next_seq = None, 0, None

    def advance(self) -> float:
        """Does what is due, and returns the time at which more will be."""
        self.line.wake_at = math.inf
        self._ask()
        if self.state in (State.PLAIN, State.SEEKING):
            self._caller.send_plain()
        if self.state is not State.READY:
            self._fail_stranded_transfers()
        elif self.peer:
            self._use_layouts(self.peer)
        if self._number and self.peer:
            self._caller.advance(self.peer)
        self._events.deliver(self._description.of(self.peer))
        return self.line.wake_at

    def _ask(self) -> None:
        is_sure = self.state in (State.DOWN, State.PLAIN) or (self.state is State.READY and not self._events.in_doubt)
        if is_sure or not self._asker.is_due():
            return
        if self._number:
            self.line.control(control.CONFIRM, control.CONFIRM.write())
            return
        self._hello = self._hello % 0xFFFFFFFF + 1
        self._hellos_sent[self._hello] = self.line.clock()
        if len(self._hellos_sent) > 64:
            del self._hellos_sent[next(iter(self._hellos_sent))]
        self.line.control(control.HELLO, control.HELLO.write(self._hello, control.REVISION))

    def _use_layouts(self, peer: Peer) -> None:
        caller = self._caller
        if caller.waiting or caller.waiting_transfers or self._callee.unchecked or self._events.subscriptions:
            self._description.fetch(peer)
        if not (layouts := self._description.of(peer)):
            self._fail_stranded_transfers()
            return
        self._last_heeded = self.line.clock()
        caller.send_waiting(peer, layouts)
        for job in self._callee.check(peer, layouts):
            self._on_job(job)

    def _fail_stranded_transfers(self) -> None:
        """A transfer may have no deadline, so it does not wait for ever on a node that it cannot reach."""
        for call in list(self._caller.waiting_transfers):
            is_silent = self.line.has_come(max(call.began, self._last_heeded) + SILENCE)
            if self.is_known_plain() or (is_silent and not self._ever_heard_format_2):
                self._caller.end(
                    call, NoChannelError(f"{call.layout[1]}: a transfer needs a channel, and none answers")
                )
                self.stop_seeking()
            elif is_silent:
                self._caller.end(call, NoAnswerError(f"{call.layout[1]}: the node has not replied for {SILENCE:g} s"))

    def receive(self, data: bytes) -> None:
        stats = self.line.stats
        for part in self._splitter.feed(data):
            try:
                frame = frames.decode(part or b"")
            except frames.NewerFrameError:
                stats.newer += 1
                continue
            except ValueError:
                stats.dropped += 1
                continue
            stats.received += 1
            if self._fixed not in (None, frame.format):
                continue
            is_echo = self.line.is_echo(part or b"")
            is_hosts = not frame.msg_id and frame.payload and frame.payload[0] < control.FROM_NODE
            if frame.format == 1:
                self._on_format_1(frame, is_echo)
            elif not (is_echo or is_hosts):
                self._on_format_2(frame)

    def _on_format_1(self, frame: Frame, is_echo: bool) -> None:
        if not is_echo:
            self._last_heard, self._heard_format_1 = self.line.clock(), True
            if self.state is not State.PLAIN:
                self._forget_node(State.PLAIN)
        # With no count in it, a node's frame may well equal one of the host's.
        if frame.tx_id:
            self._caller.on_plain_answer(frame)
        elif self.state is State.PLAIN or not is_echo:
            self._events.on_plain(frame)

    def _on_format_2(self, frame: Frame) -> None:
        announcement = None if frame.msg_id else control.read_announcement(frame.payload)
        self._count(frame.seq, is_boot=announcement is not None and frame.seq == announcement[0] == 0)
        self._ever_heard_format_2 = True
        if self.state is State.PLAIN:
            self._forget_greeting(State.GREETING)
        elif self.state is State.SEEKING and not self._number:
            self.state = State.GREETING
        if announcement:
            self._on_announcement(frame.seq, *announcement)
            return
        if self.state is State.SEEKING:
            self._become_ready()
        if frame.msg_id and not frame.tx_id:
            self._events.on_event(frame)
        elif self.state is State.READY and self.peer:
            self._on_greeted_frame(frame, self.peer)

    def _on_greeted_frame(self, frame: Frame, peer: Peer) -> None:
        if not frame.msg_id:
            if found := control.DESCRIPTION.read(frame.payload):
                self._last_heeded = self.line.clock()
                self._description.on_part(found[0][0], found[1])
            else:
                self._caller.on_control(frame, peer)
        elif frame.msg_id in self._caller.own_ids and frame.msg_id not in self._callee.served:
            self._caller.on_answer(frame)
        else:
            self._callee.on_call(frame)

    def _count(self, seq: int, is_boot: bool) -> None:
        now = self.line.clock()
        if self._next_seq is not None and not is_boot:
            self.line.stats.lost += (seq - self._next_seq) % frames.SEQUENCE
        if seq != self._next_seq or (1 <= seq <= 3 and now - self._last_heard >= _QUIET):
            if self.state is State.READY and not self._events.in_doubt:
                self._asker = Repeater(self.line)
            self._events.on_gap()
        self._next_seq, self._last_heard = (seq + 1) % frames.SEQUENCE, now

    def _on_announcement(self, seq: int, number: int, peer: Peer) -> None:
        former = self.peer
        self._events.deliver(self._description.of(former))
        same_layouts = former is not None and former.firmware() == peer.firmware()
        self._events.on_announcement(seq, number == self._announced != 0, same_layouts)
        self.peer, self._announced = peer, number
        if self._number and number != self._number:
            self.line.stats.restarts += 1
            self._forget_greeting(State.GREETING)
        elif self._number:
            self._become_ready()
        elif (sent_at := self._hellos_sent.pop(number, None)) is not None:
            self.line.measured(self.line.clock() - sent_at, _GREETING_SIZE + len(peer.build))
            if number == self._hello:
                self._number = number
                self._become_ready()

    def _become_ready(self) -> None:
        if self.state is not State.READY:
            self.state = State.READY
            self._caller.recall_plain(may_have_run=self._heard_format_1)
