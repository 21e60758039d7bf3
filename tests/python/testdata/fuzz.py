"""Changes good bytes and good JSON at random. Each must give a value that survives a round trip, or a ValueError."""

import random
import sys

from gen.geometry.v2.protocol import Point, Shape
from gen.rig.v1.protocol import Grown, Numbers, Parts

ODD = [None, True, -1, 0, 1, 256, 2**64, 0.5, 1e39, "", "1", "NaN", "AQ==", "\ud800", "RUN", [], [0], {}, {"7": [1]}]
GOOD = [Numbers(), Grown(), Parts(points=[Point()], shape=Shape.Dot(Point()), maybe=1)]


def changed_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.randrange(8)):
        data[rng.randrange(len(data))] = rng.choice([0, 1, 2, rng.randrange(256)])
    return data if rng.random() < 0.9 else data[: rng.randrange(len(data))]


def changed_json(rng, value):
    if rng.random() < 0.04:
        return rng.choice(ODD)
    if isinstance(value, dict):
        return {key: changed_json(rng, item) for key, item in value.items() if rng.random() < 0.99}
    if isinstance(value, list):
        return [changed_json(rng, item) for item in value * rng.choice([1] * 20 + [0, 2])]
    return value


def accepts(cls, read, given):
    try:
        message = read(given)
    except ValueError as error:
        assert type(error) is ValueError and str(error).startswith(cls.__name__), (given, error)
        return False
    wire = message.to_bytes()
    assert cls.from_bytes(wire).to_bytes() == wire, given
    plain = message.to_json()
    # A byte that is not UTF-8 becomes the three of U+FFFD, which may not fit.
    assert "\ufffd" in repr(plain) or cls.from_json(plain).to_json() == plain, given
    return True


def main(seed, count):
    rng, accepted = random.Random(seed), 0
    for _ in range(count // 2):
        good = rng.choice(GOOD)
        cls = type(good)
        accepted += accepts(cls, cls.from_bytes, changed_bytes(rng, good.to_bytes()))
        accepted += accepts(cls, cls.from_json, changed_json(rng, good.to_json()))
    assert count / 10 < accepted < count * 9 / 10, accepted


main(*map(int, sys.argv[1:]))
