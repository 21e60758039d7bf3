import enum
from typing import Any


class _OpenEnum(enum.IntEnum):
    """An enum through which a value with no name passes."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_, member._value_ = str(int(value)), int(value)
        return member
