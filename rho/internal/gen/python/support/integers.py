import re

from .numbers import _Number
from .shape import _mismatch


class _Integer(_Number[int]):
    def from_json(self, value: object, place: str) -> int:
        if isinstance(value, str) and self.size == 8:
            signs = "[+-]?" if self.code == "q" else "-?"
            if re.fullmatch(signs + "[0-9]{1,400}", value):
                value = int(value)
        elif isinstance(value, float) and value.is_integer():
            if abs(value) >= 2**53:
                raise ValueError(f"{place}: {value} may have been rounded; use digits")
            value = int(value)
        if not isinstance(value, int) or isinstance(value, bool):
            raise _mismatch(place, "an integer", value)
        return self.read(self.write(value, place), place)
