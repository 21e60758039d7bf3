"""Times generated Python beside protobuf's upb, taking turns, and prints how many times as fast it is.

`tests/bench/run python` generates both and runs this.
"""

import random
import sys
import timeit

import bench_pb2
import protocol
from google.protobuf import __version__ as protobuf_version
from google.protobuf.internal import api_implementation

r = random.Random(1)
VALUES = {
    "VOLTS": [r.randrange(24 * 256) / 256 for _ in range(32)],
    # A 12-bit converter's readings.
    "COUNTS": [r.randrange(-2048, 2048) for _ in range(64)],
    "XYZ": [[r.randrange(256) / 256 for _ in range(3)] for _ in range(16)],
    "WEIGHTS": [r.randrange(1000) for _ in range(32)],
}
SMALL = "Small(at_ms=123456, amps=1.5, rpm=3000.0, health=DEGRADED)"
LARGE = f"Large(at_us=1_700_000_000_000_000, label='left wheel', volts=VOLTS, counts=COUNTS, motor={SMALL})"
MIXED = (
    "Mixed(FROM, flags=0x81, at_ms=123456, health=DEGRADED, enabled=True, trim=-4, volts=24.5, amps=1.5,"
    " joules=5_000_000_000, faults=2, watts=36.25)"
)
PATH = "Path(points=[Point(x=x, y=y, z=z) for x, y, z in XYZ], weights=WEIGHTS)"
MOTOR = "(s := m.motor).at_ms, s.amps, s.rpm, s.health"

# A row is a message, how to build it, and how to touch what is read. upb makes a Python object of an
# item only when that is touched, so an array is timed both with and without its items.
CASES = [
    ("Small", SMALL, {"": "m.at_ms, m.amps, m.rpm, m.health"}),
    (
        "Large",
        LARGE,
        {
            "": f"m.at_us, m.label, sum(m.volts), sum(m.counts), {MOTOR}",
            ", one item of each array": f"m.at_us, m.label, m.volts[0], m.counts[0], {MOTOR}",
        },
    ),
    (
        "Mixed",
        MIXED,
        {
            "": "(s := ADDRESS).area, s.node, m.flags, m.at_ms, m.health, m.enabled, m.trim, m.volts, m.amps,"
            " m.joules, m.faults, m.watts"
        },
    ),
    ("Path", PATH, {"": "[(p.x, p.y, p.z) for p in m.points], sum(m.weights)"}),
]


class Codec:
    def __init__(self, module, degraded, write, read, spellings):
        self.names = vars(module) | VALUES | {"DEGRADED": degraded}
        self.write, self.read, self.spellings = write, read, spellings

    def spelled(self, code):
        for word, spelling in self.spellings.items():
            code = code.replace(word, spelling)
        return code

    def writer(self, build):
        return timeit.Timer(self.spelled(f"{build}.{self.write}()"), globals=self.names)

    def reader(self, name, build, touch):
        """Returns a timer, and the values that it touches."""
        names = self.names | {"data": eval(self.spelled(f"{build}.{self.write}()"), self.names)}
        read, touch = f"{name}.{self.read}(data)", self.spelled(touch)
        return timeit.Timer(f"m = {read}; ({touch})", globals=names), eval(touch, names | {"m": eval(read, names)})


def report(title, timers):
    """The least of many short turns is what a busy machine disturbs least."""
    turns, calls = 300, 200
    # Python 3.10 caches a function's attribute lookups only after 1,024 calls of it, however long it loops.
    for timer in timers:
        timer.repeat(1100, 1)
    times = [[timer.timeit(calls) / calls * 1e9 for timer in timers] for _ in range(turns)]
    ours, theirs = map(min, zip(*times, strict=True))
    print(f"{title:<40}{ours:>8.0f}{theirs:>8.0f}{theirs / ours:>8.2f}")


def main():
    assert api_implementation.Type() == "upb", api_implementation.Type()
    address = "Address(area=3, node=700)"
    codecs = [
        Codec(
            protocol,
            protocol.Health.DEGRADED,
            "to_bytes",
            "from_bytes",
            {"FROM": f"from_={address}", "ADDRESS": "m.from_"},
        ),
        Codec(
            bench_pb2,
            bench_pb2.DEGRADED,
            "SerializeToString",
            "FromString",
            {"FROM": f"**{{'from': {address}}}", "ADDRESS": "getattr(m, 'from')"},
        ),
    ]
    print(f"Python {sys.version.split()[0]}, protobuf {protobuf_version}")
    print(f"{'Nanoseconds':<40}{'ours':>8}{'upb':>8}{'ratio':>8}")
    for name, build, touches in CASES:
        report(f"{name}: build and write", [codec.writer(build) for codec in codecs])
        for variant, touch in touches.items():
            timers, values = zip(*(codec.reader(name, build, touch) for codec in codecs), strict=True)
            assert values[0] == values[1], values
            report(f"{name}: read{variant}", timers)


main()
