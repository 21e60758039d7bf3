"""What the macros share."""

visibility("//rho/...")

_INHERITED = ["compatible_with", "deprecation", "exec_compatible_with", "restricted_to", "target_compatible_with", "testonly"]

def addable(value):
    """Returns what a user gave for a list attribute, in a form that `+` joins to a list. None means the default."""
    if type(value) == "depset":
        return value.to_list()
    return list(value) if type(value) == "tuple" else [] if value == None else value

def helper_attrs(kwargs, tags = ["manual"]):
    """Returns the common attributes for a macro's private target, given those of its main one."""
    attrs = {name: kwargs[name] for name in _INHERITED if name in kwargs}
    return attrs | {"tags": depset(addable(kwargs.get("tags")) + tags).to_list(), "visibility": ["//visibility:private"]}
