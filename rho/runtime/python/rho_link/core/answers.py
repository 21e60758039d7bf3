"""The node's calls, each of which runs at most once."""

import dataclasses
import logging
from collections.abc import Iterable

from ..errors import CallError, Code, LayoutError
from ..layout.verdicts import UNCHECKED, Layout, NodeLayouts, Use, Verdict, version_of
from . import control
from .control import COUNTS, FAILURE_ID, Peer
from .frames import Frame
from .line import Line

_log = logging.getLogger("rho_link")


@dataclasses.dataclass(frozen=True)
class Served:
    """An rpc that the program serves."""

    layout: Layout
    request_id: int
    response_id: int


@dataclasses.dataclass(eq=False)
class Job:
    """A call of the node's. `request` is in the program's layout by the time that the program sees it."""

    served: Served
    tx_id: int
    request: bytes
    verdict: Verdict = UNCHECKED


@dataclasses.dataclass
class _Slot:
    count: int = 0
    job: Job | None = None
    answer: Frame | None = None


class Callee:
    def __init__(self, line: Line, served: Iterable[Served]) -> None:
        self._line = line
        # By id, and then by version.
        self.served: dict[int, dict[int, Served]] = {}
        for rpc in served:
            if self.served.setdefault(rpc.request_id, {}).setdefault(version_of(rpc.layout), rpc) is not rpc:
                raise ValueError(f"{rpc.layout[1]}: another handler has its id and version")
        self.forget_greeting()

    def forget_greeting(self) -> None:
        self._slots = [_Slot() for _ in range(control.MAX_SLOTS)]
        # Those that wait for the node's description, by slot.
        self.unchecked: dict[int, Job] = {}

    def on_call(self, frame: Frame) -> None:
        index, count = divmod(frame.tx_id, COUNTS)
        ahead = (count - self._slots[index].count) % COUNTS
        if not count or ahead >= COUNTS // 2:
            return
        if ahead:
            slot = self._slots[index] = _Slot(count)
            self.unchecked.pop(index, None)
            if (versions := self.served.get(frame.msg_id)) and frame.payload:
                # One of another version goes to any handler, whose check then says what differs.
                served = versions.get(frame.payload[0]) or next(iter(versions.values()))
                slot.job = self.unchecked[index] = Job(served, frame.tx_id, frame.payload)
            else:
                # A call with no payload only asks whether the rpc is served.
                slot.answer = _failure(frame.tx_id, CallError(Code.PROTOCOL if versions else Code.NOT_FOUND))
        working = Frame(2, 0, frame.tx_id, control.WORKING.write(0))
        self._line.send((Callee, index), self._slots[index].answer or working)

    def check(self, peer: Peer, layouts: NodeLayouts) -> list[Job]:
        """Returns the calls that may run, and fails the others."""
        passed = []
        for job in self.unchecked.values():
            try:
                job.verdict = layouts.verdict(job.served.layout, Use.SERVE)
                if job.verdict.accepts(job.request):
                    job.request = job.verdict.message(job.request)
                    passed.append(job)
                else:
                    self.answer(job, CallError(Code.NOT_FOUND), peer)
            except LayoutError as error:
                _log.warning("a call of the node's is refused: %s", error)
                self.answer(job, CallError(Code.PROTOCOL), peer)
        self.unchecked.clear()
        return passed

    def answer(self, job: Job, result: bytes | CallError, peer: Peer) -> None:
        """Sends and remembers an answer, unless the slot has been reused or the node greeted again."""
        index = job.tx_id // COUNTS
        if self._slots[index].job is not job:
            return
        try:
            if isinstance(result, CallError):
                frame = _failure(job.tx_id, CallError(result.code, result.detail and job.verdict.error(result.detail)))
            else:
                frame = Frame(2, job.served.response_id, job.tx_id, job.verdict.response(result))
        except LayoutError as error:
            _log.warning("an answer cannot go to the node: %s", error)
            frame = _failure(job.tx_id, CallError(Code.FAIL))
        if not peer.takes(frame.payload):
            frame = _failure(job.tx_id, CallError(Code.NO_MEM))
        self._slots[index].answer = frame
        self._line.send((Callee, index), frame)


def _failure(tx_id: int, failure: CallError) -> Frame:
    return Frame(2, FAILURE_ID, tx_id, control.write_failure(failure))
