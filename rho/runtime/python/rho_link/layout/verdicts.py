"""Finds the node's side of a program's message, and says how each of its payloads may travel."""

import collections
import dataclasses
import enum
import functools
from collections.abc import Callable
from typing import TypeAlias

from ..errors import LayoutError
from .check import Growth
from .model import Schema, Type
from .parse import DescriptionError, parse
from .translate import Translation
from .work import Difference, Guard, TooMuchWorkError, Work

# A generated message's LAYOUT: its module's description, and its full name.
Layout: TypeAlias = tuple[bytes, str]
Convert: TypeAlias = Callable[[bytes], bytes]


class Use(enum.Enum):
    CALL = enum.auto()
    SERVE = enum.auto()
    PUBLISH = enum.auto()
    STREAM = enum.auto()


def _as_it_is(payload: bytes) -> bytes:
    return payload


@dataclasses.dataclass(frozen=True)
class Verdict:
    """Each converter is for the way that its payload goes, and may raise LayoutError. `message` may be a request."""

    message: Convert = _as_it_is
    response: Convert = _as_it_is
    error: Convert = _as_it_is
    # Whether what arrives under the id is this message, and not another with that id.
    accepts: Callable[[bytes], bool] = lambda _: True


UNCHECKED = Verdict()

_parse_program = functools.lru_cache(maxsize=256)(parse)


def _resolve(layout: Layout) -> tuple[Schema, Type]:
    try:
        program = _parse_program(layout[0])
    except DescriptionError as error:
        raise LayoutError(layout[1], "", f"the program's description is refused: {error}") from None
    if layout[1] not in program.by_name:
        raise LayoutError(layout[1], "", "the program's description lacks it")
    return program, program.by_name[layout[1]]


def version_of(layout: Layout) -> int:
    return _resolve(layout)[1].version


@functools.lru_cache(maxsize=1024)
def plain_verdict(layout: Layout) -> Verdict:
    """Returns the verdict for what a plain link brings, of which only the program's schema is known."""
    program, message = _resolve(layout)
    return Verdict(accepts=_acceptor(message, by_version=True, by_size=len(program.sharing(message)) > 1))


def _acceptor(message: Type, by_version: bool, by_size: bool) -> Callable[[bytes], bool]:
    version = bytes([message.version])
    return lambda payload: (not by_version or payload[:1] == version) and (not by_size or len(payload) == message.size)


class NodeLayouts:
    """One firmware's description, with the verdicts so far."""

    def __init__(self, node: Schema, adapt: bool, refusal: str) -> None:
        self._node, self._adapt, self.refusal = node, adapt, refusal
        self._verdicts: dict[tuple[Layout, Use], Verdict | LayoutError] = {}

    @classmethod
    def refused(cls, reason: str) -> "NodeLayouts":
        return cls(Schema(), False, f"the node's description is refused: {reason}")

    @classmethod
    def parsed(cls, description: bytes, adapt: bool) -> "NodeLayouts":
        try:
            return cls(parse(description), adapt, "")
        except DescriptionError as error:
            return cls.refused(str(error))

    def verdict(self, layout: Layout, use: Use) -> Verdict:
        """Raises LayoutError if no value at all may travel."""
        if self.refusal:
            raise LayoutError(layout[1], "", self.refusal)
        if (layout, use) not in self._verdicts:
            try:
                program, message = _resolve(layout)
                self._verdicts[layout, use] = _Judge(program, self._node, self._adapt).verdict(message, use)
            except LayoutError as error:
                self._verdicts[layout, use] = error
            except (TooMuchWorkError, RecursionError):
                self._verdicts[layout, use] = LayoutError(layout[1], "", "it is too much work to compare")
        found = self._verdicts[layout, use]
        if isinstance(found, LayoutError):
            raise LayoutError(*found.args)
        return found


@dataclasses.dataclass
class _Leg:
    """One message, on its way."""

    ours: Type
    theirs: Type
    to_node: bool


def _refusal(message: Type, difference: Difference) -> LayoutError:
    return LayoutError(message.full_name(), difference.path.removeprefix("."), difference.problem)


def _naming(message: Type, convert: Convert) -> Convert:
    def named(payload: bytes) -> bytes:
        try:
            return convert(payload)
        except Difference as difference:
            raise _refusal(message, difference) from None

    return named


def _guarded(message: Type, guards: list[Guard], size: int) -> Convert:
    def convert(payload: bytes) -> bytes:
        for guard in guards:
            guard(payload, 0)
        return payload[:size]

    return _naming(message, convert)


class _Judge:
    def __init__(self, program: Schema, node: Schema, adapt: bool) -> None:
        self._program, self._node, self._adapt, self._work = program, node, adapt, Work()

    def verdict(self, ours: Type, use: Use) -> Verdict:
        theirs = self._find(ours)
        if not theirs:
            return Verdict(accepts=lambda _: False) if ours.id in self._node.by_id else UNCHECKED
        accepts = _acceptor(theirs, len(self._node.by_id[ours.id]) > 1, len(self._node.sharing(ours)) > 1)
        to_node = use in (Use.CALL, Use.PUBLISH)
        legs = [_Leg(ours, theirs, to_node)]
        rpc, their_rpc = ours.rpc if use in (Use.CALL, Use.SERVE) else None, theirs.rpc
        sides = self._program.is_edges.get(ours.identity), self._node.is_edges.get(theirs.identity)
        if rpc and rpc.transfer != (their_rpc.transfer if their_rpc else 0):
            raise _refusal(ours, Difference("its rpc differs from the node's in upload or download"))
        if not rpc or not their_rpc or theirs is not their_rpc.request:
            if not ours.rpc and not their_rpc and set(sides) == {False, True}:
                raise _refusal(ours, Difference("its service has @edge on one side only"))
            if rpc and (response := self._find(rpc.response)):
                legs.append(_Leg(rpc.response, response, not to_node))
            message, response_of, *_ = *self._converters(legs), _as_it_is
            return Verdict(message, response_of, accepts=accepts)

        for differs, problem in (
            (rpc.response.id != their_rpc.response.id, "its response has another id on the node"),
            (bool(sides[0]) != bool(sides[1]), "its service has @edge on one side only"),
            (bool(rpc.error) != bool(their_rpc.error) and not self._adapt, "only one side's rpc has an error block"),
        ):
            if differs:
                raise _refusal(ours, Difference(problem))
        legs.append(_Leg(rpc.response, their_rpc.response, not to_node))
        if rpc.error and their_rpc.error:
            message, response_of, error = self._converters([*legs, _Leg(rpc.error, their_rpc.error, not to_node)])
        else:
            (message, response_of), error = self._converters(legs), self._dropping(None if to_node else rpc.error)
        return Verdict(message, response_of, error, accepts)

    def _find(self, ours: Type) -> Type | None:
        """Returns the node's message, or None if nothing is to be checked."""
        if ours.id not in self._node.by_id:
            return None
        candidates = self._node.sharing(ours)
        if not candidates:
            versions = sorted({other.version for other in self._node.by_id[ours.id].values()})
            raise _refusal(ours, Difference(f"its version is {ours.version} here, and {versions[-1]} on the node"))
        if namesake := next((other for other in candidates if other.identity == ours.identity), None):
            return namesake
        renamed = [other for other in candidates if self._may_be_renamed(ours, other)]
        if len(candidates) > 1 or len(self._program.sharing(ours)) > 1:
            by_name = [other for other in renamed if other.name.is_same(ours.name)]
            renamed = by_name or [other for other in renamed if other.size == ours.size]
        if renamed:
            return renamed[0]
        sharers = [_by_namespace(side, ours.id) for side in (self._program, self._node)]
        for other in candidates:
            shorter, counts = (ours, sharers[0]) if ours.size < other.size else (other, sharers[1])
            if ours.size == other.size or ours.is_extensible or other.is_extensible or counts[shorter.identity[0]] < 2:
                raise _refusal(ours, Difference(f"the node has another message under its id, {other}"))
        return None

    def _may_be_renamed(self, ours: Type, theirs: Type) -> bool:
        is_elsewhere = ours.identity in self._node.identities or theirs.identity in self._program.identities
        return ours.role == theirs.role != "Error" and not is_elsewhere

    def _converters(self, legs: list[_Leg]) -> list[Convert]:
        if not self._adapt:
            return self._checked(legs)
        converters = []
        for leg in legs:
            try:
                converters += self._checked([leg])
            except LayoutError as error:
                converters.append(self._translated(leg, error))
        return converters

    def _checked(self, legs: list[_Leg]) -> list[Convert]:
        """All must have grown on one side. If they have on neither, the error is that for an older node."""
        converters, older_node = [], Growth(self._node, True, self._work)
        try:
            for leg in legs:
                guard = older_node.message(leg.theirs, leg.ours)
                converters.append(_guarded(leg.ours, [guard], leg.theirs.size) if guard and leg.to_node else _as_it_is)
        except Difference as difference:
            refusal = _refusal(leg.ours, difference)
        else:
            return converters
        newer_node = Growth(self._program, False, self._work)
        try:
            for leg in legs:
                newer_node.message(leg.ours, leg.theirs)
        except Difference:
            raise refusal from None
        return [_as_it_is] * len(legs)

    def _translated(self, leg: _Leg, error: LayoutError) -> Convert:
        if leg.theirs.name.text is None:
            reason = "translating needs the node's schema, which its firmware leaves out"
            raise LayoutError(error.subject, error.path, f"{error.problem}; {reason}") from None
        writer, reader = (leg.ours, leg.theirs) if leg.to_node else (leg.theirs, leg.ours)
        try:
            return _naming(leg.ours, Translation(leg.to_node, self._work).converter(writer, reader))
        except Difference as difference:
            raise _refusal(leg.ours, difference) from None

    def _dropping(self, ours: Type | None) -> Convert:
        """Returns the converter for an error block that only one side has. `ours` is one that goes to the node."""
        if not ours:
            return lambda _: b""
        try:
            return _guarded(ours, [Translation(True, self._work).dropped(field) for field in ours.members], 0)
        except Difference as difference:
            raise _refusal(ours, difference) from None


def _by_namespace(side: Schema, msg_id: int) -> collections.Counter[int]:
    """Counts the messages with an id in each namespace."""
    return collections.Counter(namespace for namespace, _, _ in side.by_id[msg_id])
