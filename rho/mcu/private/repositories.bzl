"""The repositories behind the arm_gcc and riscv_gcc extensions."""

load(":compilers.bzl", "COMPILERS", "PROGRAMS")

visibility("//rho/mcu/...")

# GCC finds these relative to itself. Vendors' builds and distributions' use different ones.
_FOLDERS = ["{}", "lib/{}", "lib/gcc/{}", "libexec/gcc/{}"]

def _fail(ctx, message, *values):
    fail(ctx.attr.compiler + ": " + message.format(*values))

def _triple_in(prefix, triples):
    for triple in triples:
        if prefix.is_dir and prefix.get_child("bin/{}-gcc".format(triple)).exists:
            return triple
    return None

def _installed(ctx, compiler, gcc):
    path = ctx.path(gcc) if gcc.startswith("/") else ctx.which(gcc)
    if not path or not path.exists or path.is_dir:
        _fail(ctx, "there is no program {}. Install {}-gcc, or give its absolute path.", gcc, compiler.triples[0])

    # The links made from here outlive an upgrade of the compiler, but the version in their folders does not.
    ctx.watch(path.realpath)
    prefix = path.realpath.dirname.dirname

    # One prefix may hold several compilers, so the program's own name goes first.
    triple = _triple_in(prefix, [path.realpath.basename.rpartition("-gcc")[0]] + compiler.triples)
    if not triple:
        _fail(ctx, "{} is in no folder like bin/{}-gcc. Name the compiler itself.", path.realpath, compiler.triples[0])
    return prefix, triple

def _downloaded(ctx, compiler):
    urls, sha256 = ctx.attr.urls, ctx.attr.sha256
    if not urls:
        host = (ctx.os.name, ctx.os.arch)
        if host not in compiler.downloads:
            _fail(ctx, "there is no default download for {} on {}. Use the `archive` or `installed` tag.", *host)
        name, sha256 = compiler.downloads[host]
        urls = [compiler.url.format(name)]
    ctx.download_and_extract(urls, output = "archive", sha256 = sha256)
    top = ctx.path("archive")
    for prefix in [top] + top.readdir():
        triple = _triple_in(prefix, compiler.triples)
        if triple:
            return prefix, triple
    return _fail(ctx, "{} holds no {}, at its top or one folder down.", urls[0], " or ".join(["bin/{}-gcc".format(t) for t in compiler.triples]))

def _ask_gcc(ctx, triple, *args):
    result = ctx.execute(["bin/{}-gcc".format(triple)] + list(args))
    if result.return_code != 0:
        _fail(ctx, "{}-gcc {} failed: {}", triple, " ".join(args), result.stderr)
    return result.stdout.strip()

def _c_library(ctx, compiler, prefix, triple, installed):
    """Returns the C library's name, and the folder with its `include` and `lib`."""
    for folder in [triple, "lib/" + triple]:
        if ctx.path(folder + "/lib/nano.specs").exists:
            return "newlib-nano", folder
    if compiler.libc_package:
        _fail(ctx, "the compiler in {} has no newlib-nano. On Debian, install {}.", prefix, compiler.libc_package)

    picolibc = prefix.get_child("lib/picolibc", triple)
    if installed:
        ctx.watch(picolibc)  # It may be installed later.
    if picolibc.exists:
        ctx.symlink(picolibc, "picolibc")
        return "picolibc", "picolibc"
    return "none", triple

def _gcc_repository_impl(ctx):
    compiler = COMPILERS[ctx.attr.compiler]
    gcc = ctx.getenv(compiler.variable) or ctx.attr.gcc
    prefix, triple = _installed(ctx, compiler, gcc) if gcc else _downloaded(ctx, compiler)
    for path in [folder.format(triple) for folder in _FOLDERS] + ["bin/{}-{}".format(triple, program) for program in PROGRAMS]:
        if prefix.get_child(path).exists:
            ctx.symlink(prefix.get_child(path), path)

    libc, libc_folder = _c_library(ctx, compiler, prefix, triple, installed = bool(gcc))
    ctx.file("BUILD.bazel", _call(
        "cc_toolchains",
        name = ctx.attr.compiler,
        cores = ctx.attr.cores,
        libc = libc,
        libc_folder = libc_folder,
        multilibs = {core: _ask_gcc(ctx, triple, "-print-multi-directory", *flags) for core, flags in ctx.attr.cores.items()},
        triple = triple,
        version = _ask_gcc(ctx, triple, "-dumpversion"),
    ))

def _call(macro, **arguments):
    """Returns a BUILD file that calls one macro of toolchains.bzl."""
    lines = ["    {} = {},\n".format(name, repr(value)) for name, value in arguments.items()]
    return "load({}, {})\n\n{}(\n{})\n".format(repr(str(Label(":toolchains.bzl"))), repr(macro), macro, "".join(lines))

gcc_repository = repository_rule(
    doc = "Links the parts of one GCC into a repository, where actions can declare them as inputs.",
    implementation = _gcc_repository_impl,
    attrs = {
        "compiler": attr.string(),
        "cores": attr.string_list_dict(),
        "gcc": attr.string(),
        "sha256": attr.string(),
        "urls": attr.string_list(),
    },
)

def _toolchains_repository_impl(ctx):
    ctx.file("BUILD.bazel", _call("toolchains", name = ctx.attr.compiler, own_cores = ctx.attr.own_cores))
    ctx.file("core/BUILD.bazel", _call("core_constraints", names = list(ctx.attr.own_cores)))

toolchains_repository = repository_rule(
    doc = "Declares the toolchains of a `gcc_repository` without fetching it, and the platforms of the user's own cores.",
    implementation = _toolchains_repository_impl,
    attrs = {
        "compiler": attr.string(),
        "own_cores": attr.string_dict(),
    },
)
