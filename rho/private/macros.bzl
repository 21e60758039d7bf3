"""What the macros share."""

visibility("//rho/...")

_INHERITED = ["compatible_with", "exec_compatible_with", "restricted_to", "target_compatible_with", "testonly"]

def helper_attrs(kwargs, tags = ["manual"]):
    """Returns the common attributes for a macro's private target, given those of its main one."""
    attrs = {name: kwargs[name] for name in _INHERITED if name in kwargs}
    return attrs | {"tags": depset((kwargs.get("tags") or []) + tags).to_list(), "visibility": ["//visibility:private"]}
