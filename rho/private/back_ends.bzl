"""The generator's back ends, as the rules see them. A test holds this table to the generator's own list."""

visibility("//rho/...")

def _back_end(files, attrs = {}, reference = None):
    """Returns a row of BACK_ENDS.

    Args:
      files: the names of what it writes for a library.
      attrs: its options, as attributes.
      reference: the one of `files` that other generated code refers to by its path, if any.
    """
    return struct(files = files, attrs = attrs, reference = reference)

BACK_ENDS = {
    "c": _back_end(
        files = ["protocol.h", "protocol.c", "protocol_bus.h", "protocol_bus.c"],
        attrs = {
            "buffers": attr.string(doc = "For C: whether bus code keeps messages on the `stack`, or in one `static` buffer.", default = "stack", values = ["stack", "static"]),
            "layout": attr.string(doc = "For C: `packed` structs, or `aligned` ones.", default = "packed", values = ["packed", "aligned"]),
            "optimize": attr.string(doc = "For C: `speed` for straight-line code, or `size` for tables and one walker.", default = "speed", values = ["speed", "size"]),
            "prefix": attr.string(doc = "For C: a prefix for the names of types, functions and macros."),
        },
        reference = "protocol.h",
    ),
    "go": _back_end(
        files = ["protocol.go"],
        attrs = {
            "package": attr.string(doc = "For Go: the package's name; `protocol` if not given."),
            "runtime": attr.string(doc = "For Go: `inline` support code, or the `shared` packages of rules_rho.", default = "inline", values = ["inline", "shared"]),
            "strings": attr.string(doc = "For Go: `inline` strings, which never allocate, or `native` ones.", default = "inline", values = ["inline", "native"]),
        },
    ),
    "markdown": _back_end(files = ["protocol.md"]),
    "python": _back_end(files = ["protocol.py"], reference = "protocol.py"),
    "rho": _back_end(files = ["protocol.rho"]),
    "ts": _back_end(
        files = ["protocol.ts"],
        attrs = {
            "import_extension": attr.string(doc = "For TypeScript: the ending with which it imports another namespace: `js`, `ts` or `none`.", default = "js", values = ["js", "ts", "none"]),
        },
        reference = "protocol.ts",
    ),
    "wireshark": _back_end(files = ["protocol.lua"]),
}
