"""The repositories behind the arm_gcc extension."""

load(":cores.bzl", "CORES")

visibility("//rho/mcu/...")

_GCC = "bin/arm-none-eabi-gcc"
_RELEASE_URL = "https://developer.arm.com/-/media/Files/downloads/gnu/14.2.rel1/binrel/arm-gnu-toolchain-14.2.rel1-{}-arm-none-eabi.tar.xz"

# By Bazel's name for the host: Arm's name for it, and the archive's SHA-256.
_RELEASES = {
    ("linux", "aarch64"): ("aarch64", "87330bab085dd8749d4ed0ad633674b9dc48b237b61069e3b481abd364d0a684"),
    ("linux", "amd64"): ("x86_64", "62a63b981fe391a9cbad7ef51b17e49aeaa3e7b0d029b36ca1e9c3b2a9b78823"),
    ("mac os x", "aarch64"): ("darwin-arm64", "c7c78ffab9bebfce91d99d3c24da6bf4b81c01e16cf551eb2ff9f25b9e0a3818"),
    ("mac os x", "x86_64"): ("darwin-x86_64", "2d9e717dd4f7751d18936ae1365d25916534105ebcb7583039eff1092b824505"),
}

# GCC finds these relative to itself. Arm's builds and distributions' use different ones.
_FOLDERS = ["arm-none-eabi", "lib/arm-none-eabi", "lib/gcc/arm-none-eabi", "libexec/gcc/arm-none-eabi"]
_PROGRAMS = ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]

def _installed_prefix(ctx, gcc):
    path = ctx.path(gcc) if gcc.startswith("/") else ctx.which(gcc)
    if not path or not path.exists or path.is_dir:
        fail("arm_gcc: there is no program {}. Install arm-none-eabi-gcc, or give its absolute path.".format(gcc))

    # The links made from here outlive an upgrade of the compiler, but the version in their folders does not.
    ctx.watch(path.realpath)
    return path.realpath.dirname.dirname

def _archive_prefix(ctx):
    urls, sha256 = ctx.attr.urls, ctx.attr.sha256
    if not urls:
        host = (ctx.os.name, ctx.os.arch)
        if host not in _RELEASES:
            fail("arm_gcc: there is no default download for {} on {}. Use the `archive` or `installed` tag.".format(*host))
        name, sha256 = _RELEASES[host]
        urls = [_RELEASE_URL.format(name)]
    ctx.download_and_extract(urls, output = "archive", sha256 = sha256)
    top = ctx.path("archive")
    for prefix in [top] + top.readdir():
        if prefix.is_dir and prefix.get_child(_GCC).exists:
            return prefix
    fail("arm_gcc: {} holds no {}, at its top or one folder down.".format(urls[0], _GCC))

def _ask_gcc(ctx, *args):
    result = ctx.execute([_GCC] + list(args))
    if result.return_code != 0:
        fail("arm_gcc: arm-none-eabi-gcc {} failed: {}".format(" ".join(args), result.stderr))
    return result.stdout.strip()

def _arm_gcc_repository_impl(ctx):
    gcc = ctx.getenv("RHO_ARM_GCC") or ctx.attr.gcc
    prefix = _installed_prefix(ctx, gcc) if gcc else _archive_prefix(ctx)
    for path in _FOLDERS + ["bin/arm-none-eabi-" + program for program in _PROGRAMS]:
        if prefix.get_child(path).exists:
            ctx.symlink(prefix.get_child(path), path)

    newlib = [path for path in ["arm-none-eabi", "lib/arm-none-eabi"] if ctx.path(path + "/lib/nano.specs").exists]
    if not newlib:
        fail("arm_gcc: the compiler in {} has no newlib-nano. On Debian, install libnewlib-arm-none-eabi.".format(prefix))

    ctx.file("BUILD.bazel", """\
load({bzl}, "arm_gcc_cc_toolchains")

arm_gcc_cc_toolchains(
    name = "arm_gcc",
    multilibs = {multilibs},
    newlib = {newlib},
    version = {version},
)
""".format(
        bzl = repr(str(Label(":toolchains.bzl"))),
        multilibs = {name: _ask_gcc(ctx, "-print-multi-directory", *core.flags) for name, core in CORES.items()},
        newlib = repr(newlib[0]),
        version = repr(_ask_gcc(ctx, "-dumpversion")),
    ))

arm_gcc_repository = repository_rule(
    doc = "Links the parts of one arm-none-eabi GCC into a repository, where actions can declare them as inputs.",
    implementation = _arm_gcc_repository_impl,
    attrs = {
        "gcc": attr.string(),
        "sha256": attr.string(),
        "urls": attr.string_list(),
    },
)

def _arm_gcc_toolchains_repository_impl(ctx):
    ctx.file("BUILD.bazel", """\
load({}, "arm_gcc_toolchains")

arm_gcc_toolchains(name = "arm_gcc")
""".format(repr(str(Label(":toolchains.bzl")))))

arm_gcc_toolchains_repository = repository_rule(
    doc = "Declares the toolchains of `@arm_gcc` without fetching it.",
    implementation = _arm_gcc_toolchains_repository_impl,
)
