"""Turns a writer's bytes into a reader's, by closures that are made once for each pair of types."""

from collections.abc import Callable
from typing import TypeVar

from . import numbers
from .model import COUNT_SIZE, ENUMS, TAG_SIZE, Kind, Member, Type, pair_members, pair_values
from .numbers import Move
from .work import Difference, Guard, Work, elements, step_to, under, unsigned

_T = TypeVar("_T")


class Translation:
    """Plans one way. A refusal is a Difference that is raised here, and a failure one that a move raises."""

    def __init__(self, to_node: bool, work: Work) -> None:
        self._to_node, self._work = to_node, work
        self._moves: dict[tuple[Type, Type], Move] = {}

    def converter(self, writer: Type, reader: Type) -> Callable[[bytes], bytes]:
        move = self._move(writer, reader)

        def convert(payload: bytes) -> bytes:
            if len(payload) < writer.size:
                raise Difference(f"it has {len(payload)} bytes of {writer.size}")
            out = bytearray(reader.size)
            move(payload, 0, out, 0)
            return bytes(out)

        return convert

    def _differs(self, what: str, of_writer: object, of_reader: object) -> Difference:
        ours, theirs = (of_writer, of_reader) if self._to_node else (of_reader, of_writer)
        return Difference(f"{what} {ours} here, and {theirs} on the node, which cannot be translated")

    def _from_writer(self, pair: Callable[..., dict[_T, _T]], writer: Type, reader: Type) -> dict[_T, _T]:
        self._work.spend(writer, reader)
        if self._to_node:
            return {ours: theirs for theirs, ours in pair(reader, writer, by_slot=False).items()}
        return pair(writer, reader, by_slot=False)

    def _move(self, writer: Type, reader: Type) -> Move:
        if (writer, reader) not in self._moves:
            if not (move := self._plan(writer, reader)):
                raise self._differs("it is", writer, reader)
            self._moves[writer, reader] = move
        return self._moves[writer, reader]

    def _plan(self, writer: Type, reader: Type) -> Move | None:
        if Kind.OPTION in (writer.kind, reader.kind):
            held = [side.element if side.kind is Kind.OPTION else side for side in (writer, reader)]
            return _option(writer, reader, self._move(*held))
        if writer.kind in ENUMS and reader.kind in ENUMS:
            return numbers.named(writer, reader, self._from_writer(pair_values, writer, reader))
        match writer.kind if writer.kind is reader.kind else None:
            case Kind.TEXT:
                return numbers.copy(writer.size) if writer.size == reader.size else _text(writer, reader)
            case Kind.ARRAY | Kind.LIST if writer.kind is Kind.LIST or writer.length == reader.length:
                with under("[]"):
                    return _sequence(writer, reader, self._move(writer.element, reader.element))
            case Kind.MESSAGE:
                return self._message(writer, reader)
            case Kind.UNION:
                return self._union(writer, reader)
        return numbers.plain(writer, reader)

    def _partners(self, written: Member, read: Member) -> Move:
        """Returns the move from the start of what holds one member to the start of what holds the other."""
        step = step_to(written if self._to_node else read)
        with under(step):
            if written.unit and read.unit and not written.unit.is_same(read.unit):
                raise self._differs("its unit is", repr(written.unit.text), repr(read.unit.text))
            inner = self._move(written.type, read.type)

        def move(source: bytes, at: int, out: bytearray, to: int) -> None:
            try:
                inner(source, at + written.offset, out, to + read.offset)
            except Difference as difference:
                raise difference.under(step) from None

        return move

    def dropped(self, field: Member) -> Guard:
        """Returns the guard for a field that is only in the program, on its way to the node."""
        if not field.has_unset_value():
            raise Difference("only the program has it; give it a default, or make it optional", step_to(field))
        return self._work.unset_guard(field)

    def _filled(self, field: Member) -> Move:
        if not field.has_unset_value():
            side = "the node" if self._to_node else "the program"
            raise Difference(f"only {side} has it, with no default, and no value is made up", step_to(field))
        initial = self._work.initial(field)

        def move(source: bytes, at: int, out: bytearray, to: int) -> None:
            out[to + field.offset : to + field.end] = initial

        return move

    def _message(self, writer: Type, reader: Type) -> Move:
        if writer.version != reader.version:
            raise self._differs("its version is", writer.version, reader.version)
        partners = self._from_writer(pair_members, writer, reader)
        moves, paired = [], set(partners.values())
        for field in writer.members:
            if field in partners:
                moves.append(self._partners(field, partners[field]))
            elif self._to_node:
                moves.append(_checking(self.dropped(field)))
        moves += [self._filled(field) for field in reader.members if field not in paired]

        def move(source: bytes, at: int, out: bytearray, to: int) -> None:
            if source[at] != writer.version:
                raise Difference(f"its version byte is {source[at]}, and not {writer.version}")
            out[to] = reader.version
            for of_field in moves:
                of_field(source, at, out, to)

        return move

    def _union(self, writer: Type, reader: Type) -> Move:
        partners = self._from_writer(pair_members, writer, reader)
        paired = {written.tag: (read.tag, self._partners(written, read)) for written, read in partners.items()}
        arms, taken = {arm.tag: arm for arm in writer.members}, {arm.tag for arm in reader.members}

        def move(source: bytes, at: int, out: bytearray, to: int) -> None:
            tag = unsigned(source, at, TAG_SIZE)
            if tag in paired:
                tag, of_arm = paired[tag]
                of_arm(source, at, out, to)
            elif tag:
                arm = arms.get(tag)
                data = source[at + TAG_SIZE : at + (arm.end if arm else writer.size)]
                data = data if arm else data.rstrip(b"\0")
                is_written = arm or writer.reserved
                if not (is_written and reader.reserved) or tag in taken or TAG_SIZE + len(data) > reader.size:
                    raise Difference(f"the reader has no place for the arm {tag}", step_to(arm) if arm else "")
                out[to + TAG_SIZE : to + TAG_SIZE + len(data)] = data
            out[to : to + TAG_SIZE] = tag.to_bytes(TAG_SIZE, "little")

        return move


def _checking(guard: Guard) -> Move:
    return lambda source, at, _out, _to: guard(source, at)


def _text(writer: Type, reader: Type) -> Move:
    def move(source: bytes, at: int, out: bytearray, to: int) -> None:
        text = source[at : at + writer.size].partition(b"\0")[0]
        if len(text) > reader.size:
            raise Difference(f"text of {len(text)} bytes does not fit {reader}")
        out[to : to + len(text)] = text

    return move


def _option(writer: Type, reader: Type, inner: Move) -> Move:
    from_option, to_option = writer.kind is Kind.OPTION, reader.kind is Kind.OPTION

    def move(source: bytes, at: int, out: bytearray, to: int) -> None:
        if from_option and not elements(writer, source, at):
            if not to_option:
                raise Difference("it is absent, and the reader needs a value")
            return
        if to_option:
            out[to] = 1
        inner(source, at + from_option, out, to + to_option)

    return move


def _sequence(writer: Type, reader: Type, inner: Move) -> Move:
    size = reader.element.size

    def move(source: bytes, at: int, out: bytearray, to: int) -> None:
        starts = elements(writer, source, at)
        if len(starts) > reader.length:
            raise Difference(f"{len(starts)} items do not fit {reader}")
        if reader.kind is Kind.LIST:
            out[to : to + COUNT_SIZE] = len(starts).to_bytes(COUNT_SIZE, "little")
            to += COUNT_SIZE
        for index, start in enumerate(starts):
            try:
                inner(source, start, out, to + index * size)
            except Difference as difference:
                raise difference.under(f"[{index}]") from None

    return move
