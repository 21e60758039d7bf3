from typing import Any

from .messages import _Message


class _Failure(_Message, Exception):
    """An rpc's error block, which can be raised."""

    def __str__(self) -> str:
        values = ((f.attribute, getattr(self, f.attribute)) for f in self._FIELDS)
        return ", ".join(f"{name}={value!r}" for name, value in values)

    def __reduce__(self) -> tuple[Any, ...]:
        # Exception's own would copy and pickle only the positional arguments.
        return type(self), tuple(getattr(self, f.attribute) for f in self._FIELDS)
