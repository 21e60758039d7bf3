"""Whether one side's layout is the other's grown."""

import bisect

from .model import ENUMS, TAG_SIZE, Kind, Member, Schema, Type, pair_members, pair_values
from .work import Difference, Guard, Work, elements, step_to, under, unsigned


class Growth:
    """Compares the types of an old side with those of a new. Each method raises the first Difference."""

    def __init__(self, old_side: Schema, node_is_old: bool, work: Work) -> None:
        self._old_side, self._node_is_old, self._work = old_side, node_is_old, work
        self._guards: dict[tuple[Type, Type], Guard | None] = {}
        self._same_fallbacks: set[tuple[Type, Type]] = set()

    def message(self, old: Type, new: Type) -> Guard | None:
        """Compares a message that travels. The guard is for the program's bytes, if the node is the old side."""
        if old.size != new.size and len(self._old_side.sharing(old)) > 1:
            raise self._differs("it shares its id, and its size is", old.size, new.size)
        return self._members(old, new, is_held=False)

    def _differs(self, what: str, old: object, new: object) -> Difference:
        ours, theirs = (new, old) if self._node_is_old else (old, new)
        return Difference(f"{what} {ours} here, and {theirs} on the node")

    def _only(self, member: Member, is_old: bool) -> Difference:
        side = "the node" if is_old == self._node_is_old else "the program"
        return Difference(f"only {side} has it", step_to(member))

    def _held(self, old: Type, new: Type) -> Guard | None:
        if (old, new) not in self._guards:
            self._guards[old, new] = self._compare(old, new)
        return self._guards[old, new]

    def _compare(self, old: Type, new: Type) -> Guard | None:
        if old.kind in ENUMS and new.kind in ENUMS:
            self._values(old, new)
            return None
        if old.number.kind != new.number.kind or old.length != new.length:
            raise self._differs("it is", old, new)
        if old.kind in (Kind.MESSAGE, Kind.UNION):
            return self._members(old, new, is_held=True)
        if old.kind not in (Kind.ARRAY, Kind.LIST, Kind.OPTION):
            return None
        with under("" if old.kind is Kind.OPTION else "[]"):
            guard = self._held(old.element, new.element)
        return guard and _each_element(new, guard)

    def _is_replaced(self, old: Type, new: Type) -> bool:
        return old.identity != new.identity and new.identity in self._old_side.identities

    def _values(self, old: Type, new: Type) -> None:
        self._work.spend(old, new)
        became_unsigned = (old.number.kind, old.is_type_written, new.number.kind) == (Kind.I32, False, Kind.U32)
        may_differ = not (old.is_type_written or new.is_type_written) or (
            became_unsigned and any(value.number >= 2**31 for value in new.values)
        )
        if old.size != new.size or (old.number is not new.number and not may_differ):
            raise self._differs("it is", old, new)
        for before, after in pair_values(old, new, by_slot=True).items():
            name = (after if self._node_is_old else before).name.text
            if before.number != after.number:
                raise self._differs(f"its value {name} is", before.number, after.number)
            if self._is_replaced(old, new) and not before.name.is_same(after.name):
                raise self._differs("it is", old, new)

    def _members(self, old: Type, new: Type, is_held: bool) -> Guard | None:
        self._work.spend(old, new)
        if old.kind is Kind.MESSAGE and old.version != new.version:
            raise self._differs("its version is", old.version, new.version)
        partners = pair_members(old, new, by_slot=True)
        guards: dict[Member, Guard] = {}
        for before in old.members:
            if not (after := partners.get(before)):
                raise self._only(before, is_old=True)
            if is_held and self._is_replaced(old, new) and not before.name.is_same(after.name):
                raise self._differs("it is", old, new)
            with under(step_to(after if self._node_is_old else before)):
                if guard := self._partners(before, after):
                    guards[after] = _within(after, guard)
        paired = set(partners.values())
        added = [member for member in new.members if member not in paired]
        if old.kind is Kind.UNION:
            self._union(old, new, added)
            return _the_arm({arm.tag: guard for arm, guard in guards.items()}) if guards else None
        if not self._added_fields(old, added) or is_held:
            self._same_size(old, new)
        guards.update((field, self._work.unset_guard(field)) for field in added if self._node_is_old)
        return _each_field([guards[field] for field in new.members if field in guards]) if guards else None

    def _partners(self, before: Member, after: Member) -> Guard | None:
        if before.tag != after.tag:
            raise self._differs("its tag is", before.tag, after.tag)
        if before.offset != after.offset:
            raise self._differs("its offset is", before.offset, after.offset)
        guard = self._held(before.type, after.type)
        if before.unit and after.unit and not before.unit.is_same(after.unit):
            raise self._differs("its unit is", *(repr(unit.text or "another") for unit in (before.unit, after.unit)))
        if before.is_extension != after.is_extension:
            raise Difference("it is an extension on one side only")
        if before.is_extension:
            self._same_fallback(before, after)
        return guard

    def _same_fallback(self, before: Member, after: Member) -> None:
        if (before.default or b"").rstrip(b"\0") != (after.default or b"").rstrip(b"\0"):
            raise Difference("it has another default on the node, and an extension falls back on that")
        old, new = before.type.without_arrays(), after.type.without_arrays()
        if old.kind is Kind.MESSAGE and (old, new) not in self._same_fallbacks:
            self._work.spend(old, new)
            for inner_before, inner_after in pair_members(old, new, by_slot=True).items():
                with under(step_to(inner_after if self._node_is_old else inner_before)):
                    self._same_fallback(inner_before, inner_after)
            self._same_fallbacks.add((old, new))

    def _added_fields(self, old: Type, added: list[Member]) -> bool:
        """Returns whether any of them extends the message."""
        runs, end = old.reserved_runs(), old.size
        for field in added:
            last = bisect.bisect_right(runs, field.offset, key=lambda run: run.start) - 1
            if last >= 0 and field.end <= runs[last].stop and field.zeros_will_do():
                continue
            if not field.is_extension or field.offset != end:
                raise self._only(field, is_old=False)
            end = field.end
        return end > old.size

    def _union(self, old: Type, new: Type, added: list[Member]) -> None:
        if bool(old.reserved) != bool(new.reserved):
            raise self._differs("it is", *("open" if union.reserved else "closed" for union in (old, new)))
        if added and not old.reserved:
            raise self._only(added[0], is_old=False)
        self._same_size(old, new)

    def _same_size(self, old: Type, new: Type) -> None:
        if old.size != new.size:
            raise self._differs("its size is", old.size, new.size)


def _each_element(held_by: Type, inner: Guard) -> Guard:
    def guard(data: bytes, at: int) -> None:
        for index, start in enumerate(elements(held_by, data, at)):
            with under("" if held_by.kind is Kind.OPTION else f"[{index}]"):
                inner(data, start)

    return guard


def _within(member: Member, inner: Guard) -> Guard:
    def guard(data: bytes, at: int) -> None:
        with under(step_to(member)):
            inner(data, at + member.offset)

    return guard


def _each_field(of_fields: list[Guard]) -> Guard:
    def guard(data: bytes, at: int) -> None:
        for of_field in of_fields:
            of_field(data, at)

    return guard


def _the_arm(by_tag: dict[int, Guard]) -> Guard:
    def guard(data: bytes, at: int) -> None:
        if of_arm := by_tag.get(unsigned(data, at, TAG_SIZE)):
            of_arm(data, at)

    return guard
