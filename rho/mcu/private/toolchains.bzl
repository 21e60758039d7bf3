"""The targets in the repositories of the arm_gcc and riscv_gcc extensions."""

load("@platforms//host:constraints.bzl", "HOST_CONSTRAINTS")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")
load(":compilers.bzl", "COMPILERS")
load(":cores.bzl", "CORES")
load(":toolchain_config.bzl", "gcc_config")

# buildifier: disable=unnamed-macro
def core_constraints(names):
    """Declares a constraint for each of the user's own cores.

    Args:
      names: the cores.
    """
    for name in names:
        native.constraint_value(name = name, constraint_setting = Label("//rho/mcu/core"), visibility = ["//visibility:public"])

def toolchains(name, own_cores):
    """Declares a `toolchain` per core, and a platform for each of the user's own.

    Args:
      name: the repository that holds the `cc_toolchain`s.
      own_cores: by core, its name in `@platforms//cpu` or "".
    """
    constraints = {core: Label("//rho/mcu/core:" + core) for core in COMPILERS[name].cores}
    for core, cpu in own_cores.items():
        constraints["own." + core] = "//core:" + core
        native.platform(
            name = core,
            constraint_values = ["//core:" + core, Label("@platforms//os:none")] + ([Label("@platforms//cpu:" + cpu)] if cpu else []),
            visibility = ["//visibility:public"],
        )
    for core, constraint in constraints.items():
        native.toolchain(
            name = core + ".toolchain" if core in own_cores else core,
            exec_compatible_with = HOST_CONSTRAINTS,
            target_compatible_with = [constraint],
            toolchain = "@{}//:{}".format(name, core),
            toolchain_type = Label("@bazel_tools//tools/cpp:toolchain_type"),
        )

def _files(name, patterns):
    native.filegroup(name = name, srcs = native.glob(patterns, allow_empty = True))
    return name

def cc_toolchains(name, triple, version, libc, libc_folder, cores, multilibs):
    """Declares a `cc_toolchain` per core, whose actions take only that core's libraries.

    Args:
      name: a prefix for the targets that the cores share.
      triple: what the names of GCC's programs start with.
      version: GCC's version.
      libc: "newlib-nano", "picolibc" or "none".
      libc_folder: the folder with the C library's `include` and `lib`.
      cores: by core, its flags.
      multilibs: by core, the subfolder that holds its libraries.
    """
    gcc_lib = "lib/gcc/{}/{}".format(triple, version)
    driver = [pattern.format(triple) for pattern in ["bin/{}-gcc", "{}/bin/*", "lib/{}/bin/*"]]
    driver += [gcc_lib + "/*", "libexec/gcc/{}/{}/*".format(triple, version)]
    compile_inputs = driver + [gcc_lib + "/include*/**", libc_folder + "/include/**"]
    programs = _files(name + "_programs", ["bin/*"])
    compiler = _files(name + "_compiler", compile_inputs)

    # The library's specs file would add this header's folder by its absolute path.
    libc_headers = native.glob([libc_folder + "/include/*nano/newlib.h", "picolibc/include/picolibc.h"], allow_empty = True)

    for core, flags in cores.items():
        multilib = "" if multilibs[core] == "." else multilibs[core] + "/"
        libraries = "{}/lib/{}".format(libc_folder, multilib)
        link_inputs = driver + ["{}/{}*".format(gcc_lib, multilib), libraries + "*", libc_folder + "/lib/*.specs"]
        gcc_config(
            name = core + "_config",
            cpu = CORES[core].architecture if core in CORES else core,
            flags = flags,
            has_cxx_library = bool(native.glob([libraries + "libstdc++_nano.a"], allow_empty = True)),
            identifier = name + "_" + core,
            libc = libc,
            libc_archives = native.glob([libraries + "libc.a"], allow_empty = True),
            libc_headers = libc_headers,
            triple = triple,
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
