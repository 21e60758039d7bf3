"""The targets in the repositories of the arm_gcc extension."""

load("@platforms//host:constraints.bzl", "HOST_CONSTRAINTS")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")
load(":cores.bzl", "CORES")
load(":toolchain_config.bzl", "arm_gcc_config")

def arm_gcc_toolchains(name):
    """Declares a `toolchain` per core.

    Args:
      name: the repository that holds the `cc_toolchain`s.
    """
    for core in CORES:
        native.toolchain(
            name = core,
            exec_compatible_with = HOST_CONSTRAINTS,
            target_compatible_with = [Label("//rho/mcu/core:" + core)],
            toolchain = "@{}//:{}".format(name, core),
            toolchain_type = Label("@bazel_tools//tools/cpp:toolchain_type"),
        )

def _files(name, patterns):
    native.filegroup(name = name, srcs = native.glob(patterns, allow_empty = True))
    return name

def arm_gcc_cc_toolchains(name, version, newlib, multilibs):
    """Declares a `cc_toolchain` per core, whose actions take only that core's libraries.

    Args:
      name: a prefix for the targets that the cores share.
      version: GCC's version.
      newlib: the folder with newlib's `include` and `lib`.
      multilibs: by core, the subfolder that holds its libraries.
    """
    gcc_lib = "lib/gcc/arm-none-eabi/" + version
    driver = ["bin/arm-none-eabi-gcc", gcc_lib + "/*", "libexec/gcc/arm-none-eabi/{}/*".format(version), newlib + "/bin/*"]
    compile_inputs = driver + [gcc_lib + "/include*/**", newlib + "/include/**"]
    programs = _files(name + "_programs", ["bin/*"])
    compiler = _files(name + "_compiler", compile_inputs)

    # nano.specs would add this folder by its absolute path.
    nano_headers = native.glob([newlib + "/include/*nano/newlib.h"], allow_empty = True)

    for core, multilib in multilibs.items():
        libraries = "{}/lib/{}/".format(newlib, multilib)
        link_inputs = driver + ["{}/{}/*".format(gcc_lib, multilib), libraries + "*", newlib + "/lib/*.specs"]
        arm_gcc_config(
            name = core + "_config",
            core = core,
            has_cxx_library = bool(native.glob([libraries + "libstdc++_nano.a"], allow_empty = True)),
            nano_headers = nano_headers,
        )
        cc_toolchain(
            name = core,
            all_files = _files(core + "_all", ["bin/*"] + compile_inputs + link_inputs),
            ar_files = programs,
            as_files = compiler,
            compiler_files = compiler,
            dwp_files = programs,
            linker_files = _files(core + "_linker", link_inputs),
            objcopy_files = programs,
            strip_files = programs,
            toolchain_config = core + "_config",
            visibility = ["//visibility:public"],
        )
