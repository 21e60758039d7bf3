"""What the cross-language test cannot show: the words of errors, wrong Python types, and how the classes behave."""

import array
import copy
import dataclasses
import json
import math
import pickle
import struct

import pytest
from gen.geometry.v2.protocol import Axis, Point, Shape
from gen.rig.v1 import protocol
from gen.rig.v1.protocol import Faults, Grown, Mode, MoveError, Numbers, Open, Parts


def complaint(function, *args):
    with pytest.raises(ValueError) as caught:
        function(*args)
    assert caught.type is ValueError
    return str(caught.value)


MISFITS = [
    (Numbers(small=256), "Numbers.small: 256 does not fit u8"),
    (Numbers(small=-1), "Numbers.small: -1 does not fit u8"),
    (Numbers(small=1.0), "Numbers.small: 1.0 does not fit u8"),
    (Numbers(small="1"), "Numbers.small: '1' does not fit u8"),
    (Numbers(small=None), "Numbers.small: None does not fit u8"),
    (Numbers(signed=32768), "Numbers.signed: 32768 does not fit i16"),
    (Numbers(big=2**64), "Numbers.big: 18446744073709551616 does not fit u64"),
    (Numbers(big=2**99999), "Numbers.big: a number of 100000 bits does not fit u64"),
    (Numbers(single=1e39), "Numbers.single: 1e+39 does not fit f32"),
    (Numbers(single=-(10**39)), f"Numbers.single: {-(10**39)} does not fit f32"),
    (Numbers(double=2**1024), "Numbers.double: a number of 1025 bits does not fit f64"),
    (Numbers(double=1j), "Numbers.double: a value of type complex does not fit f64"),
    (Numbers(on="no"), "Numbers.on: expected a bool, found 'no'"),
    (Numbers(on=2), "Numbers.on: expected a bool, found 2"),
    (Numbers(on=[]), "Numbers.on: expected a bool, found a value of type list"),
    (Numbers(mode="RUN"), "Numbers.mode: 'RUN' does not fit i32"),
    (Numbers(mode=2**31), "Numbers.mode: 2147483648 does not fit i32"),
    (Numbers(faults=2**32), "Numbers.faults: 4294967296 does not fit u32"),
    (Parts(name="abcé"), "Parts.name: the text has 5 bytes, and there is room for 4"),
    (Parts(name="a\0b"), "Parts.name: the text holds a zero byte"),
    (Parts(name="\ud800"), "Parts.name: the text holds a lone surrogate"),
    (Parts(name=b"a"), "Parts.name: expected a string, found a value of type bytes"),
    # The two mistakes add up to the right number of items.
    (Parts(pair=[1, 2, 3], triple=[4, 5]), "Parts.pair: expected 2 items, found 3"),
    (Parts(pair=[1, 40000]), "Parts.pair[1]: 40000 does not fit i16"),
    (Parts(pair={1, 2}), "Parts.pair: expected a list, found a value of type set"),
    (Parts(pair={1: 1, 2: 2}), "Parts.pair: expected a list, found a value of type dict"),
    (Parts(pair=iter([1, 2])), "Parts.pair: expected a list, found a value of type list_iterator"),
    (Parts(switches=[True, None]), "Parts.switches[1]: expected a bool, found None"),
    (Parts(key=b"a"), "Parts.key: expected 2 items, found 1"),
    (Parts(key=b"abc"), "Parts.key: expected 2 items, found 3"),
    (Parts(key=2), "Parts.key: expected bytes, found 2"),
    (Parts(blob=b"abcd"), "Parts.blob: too many items: 4, and there is room for 3"),
    (Parts(blob="ab"), "Parts.blob: expected bytes, found 'ab'"),
    # An int has a to_bytes too.
    (Parts(origin=1), "Parts.origin: expected Point, found 1"),
    (Parts(origin=Grown()), "Parts.origin: expected Point, found a value of type Grown"),
    (Parts(points=""), "Parts.points: expected a list, found ''"),
    (Parts(points=[Point()] * 3), "Parts.points: too many items: 3, and there is room for 2"),
    (Parts(points=[Point(), Point(x=1e39)]), "Parts.points[1].x: 1e+39 does not fit f32"),
    (Parts(maybe=256), "Parts.maybe: 256 does not fit u8"),
    (Parts(shape=Point()), "Parts.shape: expected an arm of Shape or None, found a value of type Point"),
    (Parts(shape=Open.Rpm(1)), "Parts.shape: expected an arm of Shape or None, found a value of type Open.Rpm"),
    (Parts(shape=Shape.Dot(Point(y="1"))), "Parts.shape.dot.y: '1' does not fit f64"),
    (Parts(open=Open.Unknown(0, b"")), "Parts.open: the tag 0 means no arm"),
    (Parts(open=Open.Unknown(1, b"")), "Parts.open: the tag 1 is that of 'rpm'"),
    (Parts(open=Open.Unknown(2**32, b"")), "Parts.open.tag: 4294967296 does not fit u32"),
    (Parts(open=Open.Unknown(7, b"abcd")), "Parts.open.data: too many items: 4, and there is room for 3"),
    (Parts(axes=[Axis.X, 256]), "Parts.axes[1]: 256 does not fit u8"),
]


@pytest.mark.parametrize(("message", "want"), MISFITS, ids=[want for _, want in MISFITS])
def test_a_value_that_does_not_fit(message, want):
    assert [complaint(method) for method in (message.to_bytes, message.to_json, message.validate)] == [want] * 3


def test_values_of_related_types_fit():
    assert (
        Numbers(small=True, single=3, on=1, mode=1).to_bytes() == Numbers(1, 0, 0, 3.0, 0.0, True, Mode.RUN).to_bytes()
    )
    loose = Parts(pair=(1, 2), triple=array.array("h", [3, 4, 5]), key=bytearray(b"ab"), blob=memoryview(b"c"))
    assert Parts.from_bytes(loose.to_bytes()) == Parts(pair=[1, 2], triple=[3, 4, 5], key=b"ab", blob=b"c")


@pytest.mark.parametrize(
    ("offset", "byte", "want"),
    [
        (0, 9, "Parts: wrong version byte 9; expected 1"),
        (19, 4, "Parts.blob: too many items: 4, and there is room for 3"),
        (24, 1, "Parts.origin: wrong version byte 1; expected 2"),
        (38, 1, "Parts.points: too many items: 258, and there is room for 2"),
        (52, 0, "Parts.points[1]: wrong version byte 0; expected 2"),
        (65, 2, "Parts.maybe: an option begins with 0 or 1, not 2"),
        (67, 3, "Parts.shape: unknown union tag 3"),
        (67, 1, "Parts.shape.dot: wrong version byte 0; expected 2"),
    ],
)
def test_bad_bytes(offset, byte, want):
    data = bytearray(Parts(points=[Point(), Point()]).to_bytes())
    data[offset] = byte
    assert complaint(Parts.from_bytes, data) == want


def test_short_input_names_the_field_where_it_ends():
    assert complaint(Numbers.from_bytes, b"") == "Numbers.small: the input is too short: it has 0 bytes of 33"
    assert complaint(Numbers.from_bytes, b"\1" * 5) == "Numbers.big: the input is too short: it has 5 bytes of 33"
    assert complaint(Grown.from_bytes, b"\1" * 3) == "Grown: the input is too short: it has 3 bytes of 4"
    assert complaint(Grown.from_bytes, b"\1" * 6) == "Grown.gain: the input is too short: it has 6 bytes of 8"


def test_extensions_and_sizes():
    assert (Grown.WIRE_SIZE, Grown.MIN_WIRE_SIZE, Grown.MESSAGE_ID) == (11, 4, 0x0210)
    assert not hasattr(Numbers, "MESSAGE_ID")
    assert Grown.from_bytes(memoryview(b"\1\7\xff\xff")) == Grown(first=7, gain=protocol.GAIN, hours=None)


def test_what_is_read_shares_no_memory_with_the_input():
    data = bytearray(Parts(key=b"ab", blob=b"c", open=Open.Unknown(7, b"xyz")).to_bytes())
    read = Parts.from_bytes(memoryview(data))
    data[:] = bytes(len(data))
    assert (read.key, read.blob, read.open) == (b"ab", b"c", Open.Unknown(7, b"xyz"))


def test_any_json_gives_a_value_or_a_value_error():
    odd = [
        None,
        True,
        -1,
        2**70,
        10**5000,
        0.5,
        math.nan,
        "",
        "é=",
        "9" * 5000,
        [],
        [[]],
        [None] * 2,
        {},
        {1: 2},
        {"7": 1},
    ]
    for cls in (Numbers, Parts):
        for key in cls().to_json():
            for value in odd:
                try:
                    cls.from_json(cls().to_json() | {key: value}).to_bytes()
                except ValueError as error:
                    assert str(error).startswith(f"{cls.__name__}.{key}")


@pytest.mark.parametrize(
    ("change", "want"),
    [
        ({"smal": 1}, "Numbers: unknown key 'smal'; did you mean 'small'?"),
        ({"mode": "run"}, "Numbers.mode: unknown name 'run'; did you mean 'RUN'?"),
        ({"mode": "None_"}, "Numbers.mode: unknown name 'None_'; did you mean 'None'?"),
        ({"small": True}, "Numbers.small: expected an integer, found True"),
        ({"small": "1"}, "Numbers.small: expected an integer, found '1'"),
        ({"big": "1_0"}, "Numbers.big: expected an integer, found '1_0'"),
        ({"big": 9007199254740993.0}, "Numbers.big: 9007199254740992.0 may have been rounded; use digits"),
        ({"double": math.inf}, "Numbers.double: inf is not a JSON number"),
    ],
)
def test_bad_json(change, want):
    assert complaint(Numbers.from_json, Numbers().to_json() | change) == want


def test_a_missing_key():
    assert complaint(Grown.from_json, {}) == "Grown.first: the key is missing, with no default"
    assert Grown.from_json({"first": 1e2}) == Grown(first=100)


def test_an_f32_has_its_fewest_digits_in_json():
    assert json.dumps(Grown().to_json()) == '{"first": 0, "gain": 0.1, "hours": null}'


def test_an_f32_is_rounded_once():
    # The nearest f64 to each lies exactly between two f32s.
    for number, bits in [(7.038531e-26, 0x15AE43FD), (2**60 + 2**36 + 1, 0x5D800001), (16777217, 0x4B800000)]:
        assert Grown.from_json({"first": 0, "gain": number}).to_bytes()[4:8] == struct.pack("<I", bits)


def test_text_that_is_not_utf8_and_a_byte_order_mark():
    data = b"\1a\xff\xc3\0" + Parts().to_bytes()[5:]
    read = Parts.from_bytes(data)
    assert (read.name, read.to_bytes(), read.to_json()["name"]) == ("a\udcff\udcc3", data, "a\ufffd\ufffd")
    assert Parts.from_bytes(b"\1\xef\xbb\xbfa" + data[5:]).name == "\ufeffa"
    assert protocol.MOTTO == 'it\'s "é"'


def test_ranges_are_checked_by_validate_alone():
    Point(x=0.1).validate()
    Point(x=-0.1).validate()
    parts = Parts.from_bytes(Parts(shape=Shape.Radius(10)).to_bytes())
    assert complaint(parts.validate) == "Parts.shape.radius: 10 is outside the range 1 to 9"
    assert complaint(Parts(points=[Point(x=math.nan)]).validate).startswith("Parts.points[0].x: nan is outside")


def test_values_with_no_name_pass_through():
    read = Numbers.from_bytes(Numbers(mode=390, faults=0x81).to_bytes())
    assert (type(read.mode), read.mode, type(read.faults), read.faults) == (Mode, 390, Faults, 0x81)
    assert Faults.DRY in read.faults and Mode.GO is Mode.RUN and list(Mode) == [0, 1, 2]
    assert pickle.loads(pickle.dumps(read)) == copy.deepcopy(read) == read


def test_values_with_no_name_are_not_kept():
    for number in range(0, 4 * 6000, 4):
        Numbers.from_bytes(Numbers(mode=number, faults=number).to_bytes())
    assert len(Mode._value2member_map_) == 3 and len(Faults._value2member_map_) < 1100


def test_a_message_is_a_dataclass_with_slots():
    first, second = Parts(), Parts()
    first.pair[0] = first.origin.x = 1
    assert second == Parts() != first
    assert dataclasses.replace(Grown(), first=2) == Grown(first=2)
    with pytest.raises(AttributeError):
        first.nmae = "a"


def test_an_error_block_can_be_raised():
    with pytest.raises(MoveError, match=r"^blocked_at=7, args_=1$") as caught:
        raise MoveError(blocked_at=7, args_=1)
    assert pickle.loads(pickle.dumps(caught.value)) == MoveError.from_json({"blocked_at": 7, "args": 1})


def test_a_mistake_deep_within_takes_no_longer_than_a_read():
    from gen.deep.protocol import Level0, Level60

    # A retry at each level would take 2**60 steps.
    data = Level60().to_bytes()
    assert complaint(Level60.from_bytes, data[:-2] + b"\7\0").startswith("Level60" + ".inner" * 60 + ": wrong version")
    message = innermost = Level60()
    while not isinstance(innermost, Level0):
        innermost = innermost.inner
    innermost.value = -1
    assert complaint(message.to_bytes) == "Level60" + ".inner" * 60 + ".value: -1 does not fit u8"
