import decimal
import math

from .numbers import _Number
from .shape import _mismatch


class _Float(_Number[float]):
    def from_json(self, value: object, place: str) -> float:
        if isinstance(value, str) and value in ("NaN", "Infinity", "-Infinity"):
            return float(value)
        if not isinstance(value, int | float) or isinstance(value, bool):
            raise _mismatch(place, 'a number, "NaN", "Infinity" or "-Infinity"', value)
        number = self.nearest(value, place)
        if not math.isfinite(number):
            raise ValueError(f"{place}: {value} is not a JSON number")
        return number

    def to_json(self, value: float) -> object:
        if math.isnan(value):
            return "NaN"
        if math.isinf(value):
            return "Infinity" if value > 0 else "-Infinity"
        if self.size == 4:
            # The fewest digits that are the same f32: 0.1, not 0.10000000149011612.
            for digits in range(1, 10):
                short = float(f"{value:.{digits}g}")
                if abs(short) < 3.40282356e38 and self.nearest(short, "") == value:
                    return short
        return value

    def nearest(self, value: float, place: str) -> float:
        """Rounds the digits of a number once, where struct would round them twice."""
        near = self.read(self.write(value, place), place)
        other = near + 2 * (float(value) - near)
        if other == near or not abs(other) < 3.40282356e38:
            return near
        if self.read(self.one.pack(other), place) != other:
            return near
        written = decimal.Decimal(str(value))
        halfway = decimal.Decimal.from_float(float(value))
        if written == halfway:
            return near
        return max(near, other) if written > halfway else min(near, other)
