"""The configuration in which rho_firmware builds its binary."""

visibility("private")

_OPTION = "//command_line_option:"
_FLAG_LISTS = [_OPTION + name for name in ["conlyopt", "copt", "cxxopt", "linkopt"]]

# These need a run-time library, and files to write to, that only the host has.
_HOST_FEATURES = ["asan", "coverage", "hwasan", "lsan", "msan", "tsan", "ubsan"]
_HOST_FLAGS = (
    "--coverage",
    "-coverage",
    "-fcoverage-",
    "-fno-sanitize",
    "-fprofile-arcs",
    "-fprofile-generate",
    "-fprofile-instr-generate",
    "-fprofile-update",
    "-fsanitize",
    "-ftest-coverage",
    "-lgcov",
    "-shared-libsan",
    "-static-libsan",
) + tuple([link + name for link in ["-l", "-shared-lib", "-static-lib"] for name in _HOST_FEATURES if name.endswith("san")])

def _is_for_the_host(flag):
    return flag.startswith(_HOST_FLAGS) or (flag.startswith("-D") and flag.partition("=")[0].endswith("_SANITIZER"))

# Tools are built without any of these settings, so they are still built once for all platforms.
def _to_firmware_impl(settings, attr):
    features = [name for name in settings[_OPTION + "features"] if name not in _HOST_FEATURES + ["generate_linkmap"]]
    return {option: [flag for flag in settings[option] if not _is_for_the_host(flag)] for option in _FLAG_LISTS} | {
        _OPTION + "collect_code_coverage": False,
        _OPTION + "features": features + ["generate_linkmap"],
        _OPTION + "platforms": [attr.platform],
        _OPTION + "strip": "never",
    }

to_firmware = transition(
    implementation = _to_firmware_impl,
    inputs = _FLAG_LISTS + [_OPTION + "features"],
    outputs = _FLAG_LISTS + [_OPTION + name for name in ["collect_code_coverage", "features", "platforms", "strip"]],
)
