"""Answers the requests that trials_test.go describes, for the messages in shapes.json."""

import dataclasses
import enum
import importlib
import json
import math
import struct
import sys


def find(path):
    module, *names = path.split(" ")
    found = importlib.import_module(module)
    for name in names:
        found = getattr(found, name)
    return found


def built(shape, words):
    """Returns a new value from the request."""
    kind = shape["Kind"]
    if kind == "message":
        return find(shape["Class"])(**{field["Name"]: built(field, words) for field in shape["Members"] or []})
    if kind == "text":
        return bytes.fromhex(next(words)[1:]).decode("utf-8", "surrogateescape")
    if kind == "option":
        return built(shape["Elem"], words) if next(words) == "1" else None
    if kind in ("array", "list"):
        count = shape["Length"] if kind == "array" else int(next(words), 16)
        items = [built(shape["Elem"], words) for _ in range(count)]
        return bytes(items) if shape["IsBytes"] else items
    bits = int(next(words), 16)
    if kind == "union":
        for arm in shape["Members"]:
            if arm["Tag"] == bits:
                return find(shape["Class"] + " " + arm["Name"])(built(arm, words))
        return find(shape["Class"]).Unknown(bits, bytes.fromhex(next(words)[1:])) if bits else None
    if kind == "bool":
        return bits == 1
    data = bits.to_bytes(shape["Length"], "little")
    if kind == "float":
        return struct.unpack(float_format(shape), data)[0]
    number = int.from_bytes(data, "little", signed=kind == "signed")
    return find(shape["Class"])(number) if shape["Class"] else number


def float_format(shape):
    return "<f" if shape["Length"] == 4 else "<d"


def words_of(shape, value, nans):
    """Yields a value's words, and checks each part's type. Any NaN is the usual one, and is noted."""
    kind = shape["Kind"]
    if kind == "message":
        assert type(value) is find(shape["Class"]) and dataclasses.is_dataclass(value)
        assert [f.name for f in dataclasses.fields(value)] == [f["Name"] for f in shape["Members"] or []]
        assert isinstance(value, Exception) == shape["IsError"] == hasattr(value, "__dict__")
        for field in shape["Members"] or []:
            yield from words_of(field, getattr(value, field["Name"]), nans)
    elif kind == "text":
        yield "x" + value.encode("utf-8", "surrogateescape").hex()
    elif kind in ("option", "union") and value is None:
        yield "0"
    elif kind == "option":
        yield "1"
        yield from words_of(shape["Elem"], value, nans)
    elif kind in ("array", "list"):
        assert type(value) is (bytes if shape["IsBytes"] else list)
        if kind == "list":
            yield f"{len(value):x}"
        for item in value:
            yield from words_of(shape["Elem"], item, nans)
    elif kind == "union":
        assert isinstance(value, find(shape["Class"]).OneOf)
        for arm in shape["Members"]:
            if type(value) is find(shape["Class"] + " " + arm["Name"]):
                yield f"{value.TAG:x}"
                yield from words_of(arm, value.value, nans)
                return
        yield f"{value.tag:x}"
        yield "x" + value.data.hex()
    elif kind == "float":
        assert type(value) is float
        if math.isnan(value):
            nans.append(value)
            value = math.nan
        yield f"{int.from_bytes(struct.pack(float_format(shape), value), 'little'):x}"
    else:
        assert type(value) is (find(shape["Class"]) if shape["Class"] else bool if kind == "bool" else int)
        if shape["Class"]:
            assert isinstance(value, enum.IntFlag if shape["IsFlags"] else enum.IntEnum)
        yield f"{int(value) % 256 ** shape['Length']:x}"


def complaint_of(message):
    try:
        message.validate()
    except ValueError as error:
        return str(error)
    return ""


def answer(shapes, request):
    words = iter(request.split())
    mode, shape = int(next(words), 16), shapes[int(next(words), 16)]
    in_json, cls = mode == 1, find(shape["Class"])
    message = cls() if mode == 2 else built(shape, words)
    data = bytes.fromhex(next(words)[1:])
    complaint = complaint_of(message)
    output = json.dumps(message.to_json(), allow_nan=False).encode() if in_json else message.to_bytes()
    # json.loads drops the sign of -0.
    tree = json.loads(data, parse_int=lambda text: -0.0 if text == "-0" else int(text)) if in_json else None
    try:
        message, accepted = cls.from_json(tree) if in_json else cls.from_bytes(data), 1
    except ValueError as error:
        assert type(error) is ValueError and str(error).startswith((cls.__name__ + ".", cls.__name__ + ":")), error
        accepted = 0
    nans = []
    value = list(words_of(shape, message, nans))
    wire = (built(shape, iter(value)) if nans else message).to_bytes()
    return f" {int(not complaint)} x{complaint.encode().hex()} x{output.hex()} " + " ".join(
        [str(accepted), *value, "x" + wire.hex()]
    )


def main():
    with open("shapes.json", encoding="utf-8") as file:
        given = json.load(file)
    for path, want in given["Facts"].items():
        found = find(path)
        found = found.encode("utf-8", "surrogateescape").hex() if isinstance(found, str) else found
        assert found == want, f"{path} is {found!r}, not {want!r}"
    for request in sys.stdin:
        print(answer(given["Messages"], request), flush=True)


main()
