"""What the check and the translation share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from .model import COUNT_SIZE, Kind, Member, Type

_MAX_ITEMS, _MAX_BYTES = 500_000, 16 << 20

# Fails if the value at an offset has set a field that the node lacks.
Guard: TypeAlias = Callable[[bytes, int], None]


class Difference(Exception):
    """Something in which two layouts do not agree, or a value that cannot be carried. Its path grows on the way out."""

    def __init__(self, problem: str, path: str = "") -> None:
        super().__init__(problem)
        self.problem, self.path = problem, path

    def under(self, step: str) -> "Difference":
        return Difference(self.problem, step + self.path)


class TooMuchWorkError(Exception):
    """A message costs more to compare than any real one would."""


@contextmanager
def under(step: str) -> Iterator[None]:
    try:
        yield
    except Difference as difference:
        raise difference.under(step) from None


def step_to(member: Member) -> str:
    """Returns a member's part of a path. One that is only in a table has no name."""
    return "." + (member.name.text or (f"(tag {member.tag})" if member.tag else f"(offset {member.offset})"))


def unsigned(data: bytes, at: int, size: int) -> int:
    return int.from_bytes(data[at : at + size], "little")


def elements(held_by: Type, data: bytes, at: int) -> range:
    """Returns where each element in use begins, in an array, a list or an option."""
    head = {Kind.ARRAY: 0, Kind.LIST: COUNT_SIZE, Kind.OPTION: 1}[held_by.kind]
    count, size = unsigned(data, at, head) if head else held_by.length, held_by.element.size
    if count > held_by.length:
        raise Difference(f"its count is {count}, and its bound {held_by.length}")
    return range(at + head, at + head + count * size, size)


class Work:
    """The budget for one rpc or message, and the bytes with which its fields start."""

    def __init__(self) -> None:
        self._items = self._bytes = 0
        self._initial: dict[Type, bytes] = {}

    def spend(self, *types: Type) -> None:
        for visited in types:
            self._items += 1 + len(visited.members) + len(visited.values)
            self._items += sum(len(item.was) for item in visited.members) + sum(len(v.was) for v in visited.values)
        if self._items > _MAX_ITEMS or self._bytes > _MAX_BYTES:
            raise TooMuchWorkError

    def initial(self, field: Member) -> bytes:
        """Returns the bytes of its default, or of zeros with its messages' versions and defaults."""
        self._bytes += field.type.size
        self.spend()
        held = field.type.without_arrays()
        if held.kind is not Kind.MESSAGE:
            return (field.default or b"").ljust(field.type.size, b"\0")
        if held not in self._initial:
            self.spend(held)
            data = bytearray([held.version]).ljust(held.size, b"\0")
            for inner in held.members:
                data[inner.offset : inner.end] = self.initial(inner)
            self._initial[held] = bytes(data)
        return self._initial[held] * (field.type.size // held.size)

    def unset_guard(self, field: Member) -> Guard:
        """Returns what fails, for the message at an offset, if a field that the node lacks has been set."""
        initial = self.initial(field)

        def guard(data: bytes, at: int) -> None:
            if data[at + field.offset : at + field.end] != initial:
                raise Difference("it is set, and the node has no such field", step_to(field))

        return guard
