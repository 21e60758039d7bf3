import dataclasses
from typing import Any, ClassVar, TypeVar

from . import SCHEMA_VERSION
from .shape import _Buffer, _mismatch, _Range, _Shape, _unknown

_M = TypeVar("_M", bound="_Message")

# A read sets every field, so it spares the time of __init__.
_new = object.__new__


@dataclasses.dataclass(slots=True)
class _Field:
    key: str
    offset: int
    shape: _Shape[Any]
    within: _Range = None
    optional: bool = False  # JSON may leave it out.
    attribute: str = ""

    def __post_init__(self) -> None:
        self.attribute = self.attribute or self.key


class _Message:
    """What every message has. Each failure is a ValueError that names the field."""

    __slots__ = ()

    WIRE_SIZE: ClassVar[int]
    MIN_WIRE_SIZE: ClassVar[int]
    _FIELDS: ClassVar[tuple[_Field, ...]] = ()

    @classmethod
    def from_bytes(cls: type[_M], data: _Buffer) -> _M:
        """Reads the message that `data` begins with."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        """Returns the message's WIRE_SIZE bytes."""
        raise NotImplementedError

    @classmethod
    def from_json(cls: type[_M], value: object) -> _M:
        """Reads what json.loads gives."""
        name = cls.__name__
        if not isinstance(value, dict):
            raise _mismatch(name, "an object", value)
        fields = {field.key: field for field in cls._FIELDS}
        found = {}
        for key, item in value.items():
            if not (field := fields.get(key)):
                raise _unknown(name, "key", key, fields)
            found[field.attribute] = field.shape.from_json(item, f"{name}.{key}")
        for key, field in fields.items():
            if key not in value and not field.optional:
                raise ValueError(f"{name}.{key}: the key is missing, with no default")
        return cls(**found)

    def to_json(self) -> dict[str, Any]:
        """Returns what json.dumps takes."""
        return {field.key: field.shape.to_json(v) for field, v in self._as_sent()}

    def validate(self) -> None:
        """Checks that each value fits, and that each number is in its @range."""
        for field, value in self._as_sent():
            place = f"{type(self).__name__}.{field.key}"
            field.shape.validate(value, place, field.within)

    def _as_sent(self) -> list[tuple[_Field, Any]]:
        sent = self.from_bytes(self.to_bytes())
        return [(field, getattr(sent, field.attribute)) for field in self._FIELDS]

    def _misfit(self, name: str) -> ValueError:
        try:
            for field in self._FIELDS:
                field.shape.write(getattr(self, field.attribute), f"{name}.{field.key}")
        except ValueError as error:
            return error
        return ValueError(f"{name}: a field changed while it was being written")

    @classmethod
    def _unreadable(cls, data: _Buffer) -> ValueError:
        """Explains a wrong version byte, or else input that is too short."""
        place, data = cls.__name__, bytes(data)
        if data and data[0] != SCHEMA_VERSION:
            wanted = f"expected {SCHEMA_VERSION}"
            return ValueError(f"{place}: wrong version byte {data[0]}; {wanted}")
        least = cls.MIN_WIRE_SIZE
        for field in cls._FIELDS:
            if field.offset >= least > len(data):
                break  # An extension, which is not what is lacking.
            if (end := field.offset + field.shape.size) > len(data):
                place, least = f"{place}.{field.key}", max(least, end)
                break
        sizes = f"{len(data)} bytes of {least}"
        return ValueError(f"{place}: the input is too short: it has {sizes}")

    @classmethod
    def _completed(cls, data: _Buffer) -> bytes:
        """Adds the extensions that an older writer did not have."""
        data = bytes(data)
        ends_at_a_field = any(field.offset == len(data) for field in cls._FIELDS)
        if len(data) < cls.MIN_WIRE_SIZE or not ends_at_a_field:
            raise cls._unreadable(data) from None
        return data + cls().to_bytes()[len(data) :]
