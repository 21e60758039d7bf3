"""The flags and programs of our GCC toolchains."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES", "ALL_CC_COMPILE_ACTION_NAMES", "ALL_CC_LINK_ACTION_NAMES", "ALL_CPP_COMPILE_ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")
load(":compilers.bzl", "PROGRAMS")

visibility("private")

def _flags(actions, flags, **condition):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)], with_features = [with_feature_set(**condition)])

def _libc_flags(ctx):
    """Returns the C library's flags for compiling, and for linking."""
    headers = [word for header in ctx.files.libc_headers for word in ["-isystem", header.dirname]]
    if ctx.attr.libc == "newlib-nano":
        return headers, ["--specs=nano.specs"] + (["-lstdc++"] if ctx.attr.has_cxx_library else []) + ["-lm"]
    if ctx.attr.libc == "picolibc":
        folders = ["-B" + archive.dirname for archive in ctx.files.libc_archives]
        return headers + ["-ftls-model=local-exec"], folders + ["-nodefaultlibs", "-Wl,--start-group", "-lc", "-lm", "-lgcc", "-Wl,--end-group"]
    return ["-ffreestanding"], ["-nostdlib", "-lgcc"]

def _gcc_config_impl(ctx):
    # Without the first flag GCC follows links out of the sandbox, to files that no action declares.
    common = ["-no-canonical-prefixes"] + [flag.replace("%", "%%") for flag in ctx.attr.flags]
    libc_compile_flags, libc_link_flags = _libc_flags(ctx)
    compile_flags = common + [
        "-fno-canonical-system-headers",
        "-ffunction-sections",
        "-fdata-sections",
        "-g",
        "-fdebug-prefix-map=/proc/self/cwd=.",
        "-Wall",
    ] + libc_compile_flags

    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = ctx.attr.identifier,
        compiler = "gcc",
        target_cpu = ctx.attr.cpu,
        target_libc = ctx.attr.libc,
        target_system_name = ctx.attr.triple,
        tool_paths = [tool_path(name = name, path = "bin/{}-{}".format(ctx.attr.triple, name)) for name in PROGRAMS],
        features = [
            feature(name = "dbg"),
            feature(name = "opt"),
            # Bazel puts a feature of this name before the user's flags, which therefore win.
            feature(name = "default_compile_flags", enabled = True, flag_sets = [
                _flags(ALL_CC_COMPILE_ACTION_NAMES, compile_flags),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-Os"], not_features = ["dbg"]),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-Og"], features = ["dbg"]),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-DNDEBUG"], features = ["opt"]),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-Werror"], features = ["treat_warnings_as_errors"]),
                # The C++ library of newlib-nano cannot throw.
                _flags(ALL_CPP_COMPILE_ACTION_NAMES, ["-fno-exceptions"]),
            ]),
            feature(name = "default_link_flags", enabled = True, flag_sets = [
                _flags(ALL_CC_LINK_ACTION_NAMES, common + ["-Wl,--gc-sections"] + libc_link_flags),
            ]),
            feature(name = "treat_warnings_as_errors", flag_sets = [_flags(ALL_CC_LINK_ACTION_NAMES, ["-Wl,--fatal-warnings"])]),
            # cc_binary declares this file. -Wl would split its path at a comma.
            feature(name = "generate_linkmap", flag_sets = [
                _flags([ACTION_NAMES.cpp_link_executable], ["-Xlinker", "-Map=%{output_execpath}.map"]),
            ]),
        ],
    )

gcc_config = rule(
    implementation = _gcc_config_impl,
    attrs = {
        "cpu": attr.string(mandatory = True),
        "flags": attr.string_list(mandatory = True),
        "has_cxx_library": attr.bool(),
        "identifier": attr.string(mandatory = True),
        "libc": attr.string(mandatory = True),
        "libc_archives": attr.label_list(allow_files = True),
        "libc_headers": attr.label_list(allow_files = True),
        "triple": attr.string(mandatory = True),
    },
    provides = [CcToolchainConfigInfo],
)
