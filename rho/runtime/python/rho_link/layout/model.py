"""What a description says."""

import dataclasses
import enum
import functools

from . import names
from .names import Name


class Kind(enum.IntEnum):
    """Those before ENUM are also their codes in a description."""

    BOOL, U8, I8, U16, I16, U32, I32, U64, I64, F32, F64, TEXT, ARRAY, LIST, OPTION = range(15)
    ENUM, FLAGS, MESSAGE, UNION = range(15, 19)


INTEGERS = frozenset(Kind(code) for code in range(Kind.U8, Kind.I64 + 1))
FLOATS = frozenset((Kind.F32, Kind.F64))
ENUMS = frozenset((Kind.ENUM, Kind.FLAGS))
COUNT_SIZE, TAG_SIZE = 2, 4

_NAMELESS = Name("")


@dataclasses.dataclass(eq=False)
class Value:
    name: Name
    number: int
    was: list[Name]


@dataclasses.dataclass(eq=False)
class Member:
    """A field or an arm. `default` lacks the zeros at its end, and `gap` is the reserved bytes before it."""

    name: Name
    type: "Type"
    tag: int = 0
    offset: int = TAG_SIZE
    gap: int = 0
    default: bytes | None = None
    unit: Name | None = None
    was: list[Name] = dataclasses.field(default_factory=list)
    is_extension: bool = False
    excludes_zero: bool = False

    @property
    def end(self) -> int:
        return self.offset + self.type.size

    def zeros_will_do(self) -> bool:
        held = self.type.without_arrays()
        if any(self.default or b"") or (self.excludes_zero and held.kind not in (Kind.LIST, Kind.OPTION)):
            return False
        return held.kind is not Kind.MESSAGE or held.zeros_will_do

    def has_unset_value(self) -> bool:
        held = self.type.without_arrays()
        if self.default is not None or self.is_extension or held.kind in (Kind.OPTION, Kind.LIST, Kind.UNION):
            return True
        return held.kind is Kind.MESSAGE and held.has_unset_value


@dataclasses.dataclass(eq=False)
class Type:
    kind: Kind
    size: int = 0
    depth: int = 0
    # That of text or an array, or a list's bound.
    length: int = 0
    # What an array, a list or an option holds, or the integer that carries an enum or flags.
    inner: "Type | None" = None

    namespace: Name = _NAMELESS
    version: int = 0
    name: Name = _NAMELESS
    values: list[Value] = dataclasses.field(default_factory=list)
    members: list[Member] = dataclasses.field(default_factory=list)
    # The bytes after a message's last field, or the least room of a union, which is then open.
    reserved: int = 0
    id: int = 0
    rpc: "Rpc | None" = None
    # What a block's name ends with.
    role: str = ""
    is_type_written: bool = False
    is_extensible: bool = False
    # These two are found as a message is read, so that no depth of a node's can exhaust the stack.
    zeros_will_do: bool = False
    has_unset_value: bool = False

    @property
    def element(self) -> "Type":
        assert self.inner
        return self.inner

    @property
    def number(self) -> "Type":
        """The type itself, or the integer for which an enum or flags stands in."""
        return self.element if self.kind in ENUMS else self

    @property
    def is_signed(self) -> bool:
        return self.number.kind in (Kind.I8, Kind.I16, Kind.I32, Kind.I64)

    @functools.cached_property
    def identity(self) -> tuple[int, int, Kind]:
        """What namesakes share."""
        return self.namespace.hash(), self.name.hash(), Kind.ENUM if self.kind in ENUMS else self.kind

    def holds(self, number: int) -> bool:
        low = -(1 << 8 * self.size - 1) if self.is_signed else 0
        return low <= number < low + (1 << 8 * self.size)

    def without_arrays(self) -> "Type":
        held = self
        while held.kind is Kind.ARRAY:
            held = held.element
        return held

    def reserved_runs(self) -> list[range]:
        runs = [range(field.offset - field.gap, field.offset) for field in self.members]
        return [run for run in (*runs, range(self.size - self.reserved, self.size)) if run]

    def full_name(self) -> str:
        return ".".join(filter(None, (self.namespace.text, self.name.text)))

    def __str__(self) -> str:
        match self.kind:
            case Kind.TEXT:
                return f"string[{self.length}]"
            case Kind.ARRAY | Kind.LIST:
                return f"{self.element}[{'<=' if self.kind is Kind.LIST else ''}{self.length}]"
            case Kind.OPTION:
                return f"{self.element}?"
            case Kind.ENUM | Kind.FLAGS:
                return f"{self.kind.name.lower()} {self.name.text or ''}".rstrip() + f": {self.element}"
        return self.name.text or self.kind.name.lower()


SCALARS = [Type(Kind(code), size) for code, size in enumerate((1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8))]


@dataclasses.dataclass(eq=False)
class Rpc:
    request: Type
    response: Type
    error: Type | None
    transfer: int


@dataclasses.dataclass(eq=False)
class Schema:
    identities: set[tuple[int, int, Kind]] = dataclasses.field(default_factory=set)
    # The messages under each id, with namesakes once.
    by_id: dict[int, dict[tuple[int, int, Kind], Type]] = dataclasses.field(default_factory=dict)
    by_name: dict[str, Type] = dataclasses.field(default_factory=dict)
    # Whether the edge has it, for each event, and for the request of each rpc in a service.
    is_edges: dict[tuple[int, int, Kind], bool] = dataclasses.field(default_factory=dict)

    def sharing(self, message: Type) -> list[Type]:
        """Returns the messages with the id and version of one, which may be of another schema."""
        return [other for other in self.by_id.get(message.id, {}).values() if other.version == message.version]


def pair_members(old: Type, new: Type, *, by_slot: bool) -> dict[Member, Member]:
    by_offset = old.kind is Kind.MESSAGE and bool(old.reserved_runs())
    slots = [[m.tag or (m.offset if by_offset else i) for i, m in enumerate(side.members)] for side in (old, new)]
    partners = names.pair(old.members, new.members, (slots[0], slots[1]), of_values=False, by_slot=by_slot)
    return {old.members[i]: new.members[j] for i, j in partners.items()}


def pair_values(old: Type, new: Type, *, by_slot: bool) -> dict[Value, Value]:
    slots = [value.number for value in old.values], [value.number for value in new.values]
    partners = names.pair(old.values, new.values, slots, of_values=True, by_slot=by_slot)
    return {old.values[i]: new.values[j] for i, j in partners.items()}
