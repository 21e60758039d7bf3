"""The flags and programs of the arm-none-eabi toolchain."""

load("@rules_cc//cc:action_names.bzl", "ALL_CC_COMPILE_ACTION_NAMES", "ALL_CC_LINK_ACTION_NAMES", "ALL_CPP_COMPILE_ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")
load(":cores.bzl", "CORES")

visibility("private")

def _flags(actions, flags, **condition):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)], with_features = [with_feature_set(**condition)])

def _arm_gcc_config_impl(ctx):
    # Without the first flag GCC follows links out of the sandbox, to files that no action declares.
    common = ["-no-canonical-prefixes"] + CORES[ctx.attr.core].flags
    compile_flags = common + [
        "-fno-canonical-system-headers",
        "-ffunction-sections",
        "-fdata-sections",
        "-g",
        "-fdebug-prefix-map=/proc/self/cwd=.",
        "-Wall",
    ]
    for header in ctx.files.nano_headers:
        compile_flags += ["-isystem", header.dirname]
    libraries = (["-lstdc++"] if ctx.attr.has_cxx_library else []) + ["-lm"]

    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "arm_gcc_" + ctx.attr.core,
        compiler = "gcc",
        target_cpu = CORES[ctx.attr.core].architecture,
        target_libc = "newlib-nano",
        target_system_name = "arm-none-eabi",
        tool_paths = [
            tool_path(name = name, path = "bin/arm-none-eabi-" + name)
            for name in ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
        ],
        features = [
            feature(name = "dbg"),
            feature(name = "opt"),
            # Bazel puts a feature of this name before the user's flags, which therefore win.
            feature(name = "default_compile_flags", enabled = True, flag_sets = [
                _flags(ALL_CC_COMPILE_ACTION_NAMES, compile_flags),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-Os"], not_features = ["dbg"]),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-Og"], features = ["dbg"]),
                _flags(ALL_CC_COMPILE_ACTION_NAMES, ["-DNDEBUG"], features = ["opt"]),
                # The C++ library of newlib-nano cannot throw.
                _flags(ALL_CPP_COMPILE_ACTION_NAMES, ["-fno-exceptions"]),
            ]),
            feature(name = "default_link_flags", enabled = True, flag_sets = [
                _flags(ALL_CC_LINK_ACTION_NAMES, common + ["--specs=nano.specs", "-Wl,--gc-sections"] + libraries),
            ]),
        ],
    )

arm_gcc_config = rule(
    implementation = _arm_gcc_config_impl,
    attrs = {
        "core": attr.string(mandatory = True),
        "has_cxx_library": attr.bool(),
        "nano_headers": attr.label_list(allow_files = True),
    },
    provides = [CcToolchainConfigInfo],
)
