"""Reads a description, which may come from anywhere."""

import re
import zlib
from collections.abc import Iterator
from typing import TypeVar

from .model import COUNT_SIZE, ENUMS, INTEGERS, SCALARS, TAG_SIZE, Kind, Member, Rpc, Schema, Type, Value
from .names import Name

_T = TypeVar("_T")

_PADDING, _PLAIN, _DEFLATED, _TABLE = range(4)
_NAMESPACE, _ENUM, _FLAGS, _MESSAGE, _BLOCK, _UNION, _RPC, _SERVICE = range(8)
_DEFAULT, _UNIT, _RANGE, _WAS, _GAP, _EXTENSION, _EXCLUDES_ZERO = (1 << bit for bit in range(7))

_MAX_UNPACKED, _MAX_PARTS, _MAX_ITEMS = 8 << 20, 4096, 262144
_MAX_SIZE, _MAX_DEPTH, _MAX_NAME, _MAX_NAMESPACE = 65535, 256, 300, 1024

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class DescriptionError(ValueError):
    """A description breaks the grammar, has what no schema can, or passes a limit."""


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise DescriptionError(problem)


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def has_more(self) -> bool:
        return self._at < len(self._data)

    def take(self, size: int) -> bytes:
        _require(size <= len(self._data) - self._at, "it is cut short")
        self._at += size
        return self._data[self._at - size : self._at]

    def fixed(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size), "little")

    def uint(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            byte = self.fixed()
            number |= (byte & 0x7F) << shift
            if byte < 0x80 and number < 1 << 64:
                return number
        raise DescriptionError("a number has more than 64 bits")

    def counted(self) -> bytes:
        return self.take(self.uint())


def parse(description: bytes) -> Schema:
    schema, cursor = Schema(), _Cursor(description)
    seen: set[tuple[int, bytes]] = set()
    room, items = _MAX_UNPACKED, 0
    while cursor.has_more():
        kind = cursor.fixed()
        data = b"" if kind == _PADDING else cursor.counted()
        if kind not in (_PLAIN, _DEFLATED, _TABLE) or (kind, data) in seen:
            continue
        seen.add((kind, data))
        records = _inflate(data, room) if kind == _DEFLATED else data
        room -= len(records)
        _require(room >= 0 and len(seen) <= _MAX_PARTS, "it has too many bytes or parts")
        part = _Part(records, kind == _TABLE, items)
        part.add_to(schema)
        items = part.items
    return schema


def _inflate(data: bytes, room: int) -> bytes:
    inflater = zlib.decompressobj(-15)
    try:
        records = inflater.decompress(data, room + 1)
    except zlib.error as error:
        raise DescriptionError(f"a part cannot be unpacked: {error}") from None
    _require(inflater.eof or len(records) > room, "a compressed part is cut short")
    return records


class _Part(_Cursor):
    def __init__(self, records: bytes, is_table: bool, items: int) -> None:
        super().__init__(records)
        self.items, self._is_table = items, is_table
        self._namespace: tuple[Name, int] | None = None
        self._types: list[Type] = []
        self._rpcs: list[Rpc] = []
        self._services: list[bool] = []
        self._unnamed: set[Type] = set()
        self._is_edges: dict[Type, bool] = {}

    def add_to(self, schema: Schema) -> None:
        while self.has_more():
            self._read_record()
        _require(not self._unnamed, "a block has no rpc")
        for declared in self._types:
            schema.identities.add(declared.identity)
            if declared.id:
                schema.by_id.setdefault(declared.id, {}).setdefault(declared.identity, declared)
                schema.by_name.setdefault(declared.full_name(), declared)
        schema.is_edges.update((message.identity, is_edge) for message, is_edge in self._is_edges.items())

    def _spend(self) -> None:
        self.items += 1
        _require(self.items <= _MAX_ITEMS, "it has too many records and members")

    def _each(self) -> Iterator[None]:
        for _ in range(self.uint()):
            self._spend()
            yield

    def _back(self, earlier: list[_T]) -> _T:
        steps = self.uint()
        _require(steps < len(earlier), "a reference leads out of its part")
        return earlier[-1 - steps]

    def _text(self, limit: int = _MAX_NAME) -> Name:
        if self._is_table:
            first = self.fixed(3)
            return Name(None, (first >> 1, *(self.fixed(3) >> 1 if first & 1 else first >> 1 for _ in range(2))))
        text = self.counted()
        _require(len(text) <= limit, "a name or a unit is too long")
        return Name(text.decode(errors="surrogateescape"))

    def _name(self) -> Name:
        name = self._text()
        _require(name.text is None or _IDENTIFIER.fullmatch(name.text), "a name is no identifier")
        return name

    def _read_record(self) -> None:
        self._spend()
        record = self.fixed()
        if record == _NAMESPACE:
            name = self._text(_MAX_NAMESPACE)
            _require(not name.text or all(map(_IDENTIFIER.fullmatch, name.text.split("."))), "a namespace is no name")
            self._namespace = name, self.fixed()
        elif not self._namespace:
            raise DescriptionError("a part does not begin with a namespace")
        elif record == _RPC:
            self._read_rpc()
        elif record == _SERVICE:
            self._read_service()
        elif record in (_ENUM, _FLAGS):
            self._declare(self._read_enum(Kind.ENUM if record == _ENUM else Kind.FLAGS), *self._namespace)
        elif record in (_MESSAGE, _BLOCK):
            self._declare(self._read_message(record == _BLOCK, self._namespace[1]), *self._namespace)
        elif record == _UNION:
            self._declare(self._read_union(), *self._namespace)
        else:
            raise DescriptionError(f"a record has the kind {record}")

    def _declare(self, declared: Type, namespace: Name, version: int) -> None:
        declared.namespace, declared.version = namespace, version
        declared.depth = 1 + max((member.type.depth for member in declared.members), default=0)
        names = [item.name.text for item in declared.members] + [item.name.text for item in declared.values]
        _require(self._is_table or len(set(names)) == len(names), "two members have one name")
        self._types.append(_bounded(declared))

    def _read_enum(self, kind: Kind) -> Type:
        name, traits = self._name(), self.fixed()
        _require(traits < 0x40 and traits & 0x0F in INTEGERS, "an enum has unknown traits")
        integer = SCALARS[traits & 0x0F]
        _require(kind is Kind.ENUM or not integer.is_signed, "flags are signed")
        enum = Type(kind, integer.size, inner=integer, name=name, is_type_written=bool(traits & 0x10))
        bits = 0
        for _ in self._each():
            name, step = self._name(), self.uint()
            bits = (bits + (step >> 1 ^ -(step & 1))) % 2**64
            number = bits - 2**64 if integer.is_signed and bits >> 63 else bits
            _require(integer.holds(number), "a value does not fit its type")
            enum.values.append(Value(name, number, self._read_former_names() if traits & 0x20 else []))
        return enum

    def _read_former_names(self) -> list[Name]:
        return [self._name() for _ in self._each()]

    def _read_message(self, is_block: bool, version: int) -> Type:
        message = Type(Kind.MESSAGE, 1, name=Name("") if is_block else self._name())
        traits = self.fixed()
        _require(traits & ~1 in (0, 2, 2 | 4, 2 | 8), "a message has unknown traits")
        message.is_extensible = bool(traits & 1)
        if traits & 2:
            message.id = self.fixed(2)
            _require(message.id not in (0, 0x0FFF), "a message has an id that none can")
        message.reserved = self.uint()
        for _ in self._each():
            field = self._read_member(is_arm=False)
            follows_extension = bool(message.members) and message.members[-1].is_extension
            _require(follows_extension <= field.is_extension <= message.is_extensible, "an extension is out of place")
            field.offset = message.size + field.gap
            message.size = field.end
            message.members.append(field)
        message.size += message.reserved
        message.zeros_will_do = version == 0 and all(field.zeros_will_do() for field in message.members)
        message.has_unset_value = all(field.has_unset_value() for field in message.members)
        if is_block:
            self._unnamed.add(message)
        return message

    def _read_union(self) -> Type:
        union = Type(Kind.UNION, name=self._name(), reserved=self.uint())
        union.members = [self._read_member(is_arm=True) for _ in self._each()]
        tags = {arm.tag for arm in union.members if 0 < arm.tag < 2**32}
        _require(tags and len(tags) == len(union.members), "a union has no arm, or tags that none can")
        union.size = TAG_SIZE + max(union.reserved, *(arm.type.size for arm in union.members))
        return union

    def _read_member(self, is_arm: bool) -> Member:
        name, tag = self._name(), self.uint() if is_arm else 0
        code, has_notes = divmod(self.uint(), 2)
        member = Member(name, self._read_type(code, 0), tag)
        notes, kind = self.fixed() if has_notes else 0, member.type.kind
        _require(notes < 0x80, "a member has unknown notes")
        _require(not is_arm or not (notes & (_DEFAULT | _GAP | _EXTENSION) or kind is Kind.OPTION), "an arm is a field")
        if notes & _DEFAULT:
            member.default = self.counted()
            _require(kind <= Kind.TEXT or kind in ENUMS, "a type that can have no default has one")
            _require(len(member.default) <= member.type.size, "a default does not fit its type")
        if notes & _UNIT:
            member.unit = self._text()
        if notes & _RANGE:
            _require(max(len(self.counted()), len(self.counted())) <= 8, "an end of a range is no number")
        if notes & _WAS:
            member.was = self._read_former_names()
        if notes & _GAP:
            member.gap = self.uint()
        member.is_extension, member.excludes_zero = bool(notes & _EXTENSION), bool(notes & _EXCLUDES_ZERO)
        return member

    def _read_type(self, code: int, level: int) -> Type:
        if code < Kind.TEXT:
            return SCALARS[code]
        if code >= Kind.ENUM:
            _require(code - Kind.ENUM < len(self._types), "a type is used before it is declared")
            return self._types[code - Kind.ENUM]
        self._spend()
        kind, length = Kind(code), 1 if code == Kind.OPTION else self.uint()
        _require(length and level < _MAX_DEPTH, "a type has a length of 0, or is too deep")
        if kind is Kind.TEXT:
            return _bounded(Type(kind, length, length=length))
        inner = self._read_type(self.uint(), level + 1)
        is_misplaced = inner.kind is Kind.OPTION or (kind is Kind.OPTION and inner.kind is Kind.UNION)
        _require(not is_misplaced, "an option is out of place")
        head = {Kind.ARRAY: 0, Kind.LIST: COUNT_SIZE, Kind.OPTION: 1}[kind]
        return _bounded(Type(kind, head + length * inner.size, inner.depth + 1, length, inner))

    def _read_rpc(self) -> None:
        name, traits = self._name(), self.fixed()
        _require(traits < 8 and traits & 3 != 3, "an rpc has unknown traits")
        blocks = [self._back(self._types) for _ in range(3 if traits & 4 else 2)]
        rpc = Rpc(blocks[0], blocks[1], blocks[2] if traits & 4 else None, traits & 3)
        _require(rpc.request.id and rpc.response.id, "an rpc has no id")
        for block, role in zip(blocks, ("Request", "Response", "Error"), strict=False):
            _require(block in self._unnamed, "an rpc has what is no block, or is another's")
            self._unnamed.remove(block)
            block.name, block.rpc, block.role = name.followed_by(role), rpc, role
        self._rpcs.append(rpc)

    def _read_service(self) -> None:
        self._name()
        edge = self.fixed()
        _require(edge <= 1, "a service has unknown traits")
        parents = [self._back(self._services) for _ in self._each()]
        _require(all(is_edge == edge for is_edge in parents), "a service and its parent differ in @edge")
        for _ in self._each():
            self._is_edges[self._back(self._rpcs).request] = bool(edge)
        for _ in self._each():
            event = self._back(self._types)
            _require(event.id, "an event has no id")
            self._is_edges[event] = bool(edge)
        self._services.append(bool(edge))


def _bounded(checked: Type) -> Type:
    _require(checked.size <= _MAX_SIZE and checked.depth <= _MAX_DEPTH, "a type is too large or too deep")
    return checked
