from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from .shape import _T

_Answer: TypeAlias = _T | Awaitable[_T]
_Handler: TypeAlias = tuple[Any, Any, Any, Callable[[Any], object]]
