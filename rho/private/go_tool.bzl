"""One of the toolchain's programs, for a rule that takes it as an attribute."""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//rho/...")

def _toolchain_program_impl(ctx):
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    if ctx.attr.program not in toolchain.tools:
        fail("{} has no program called {}. Add it to `tools`, or leave `tools` out to build it from source.".format(toolchain.label, ctx.attr.program))
    return [DefaultInfo(files = depset([toolchain.tools[ctx.attr.program]]))]

_toolchain_program = rule(
    implementation = _toolchain_program_impl,
    attrs = {"program": attr.string(mandatory = True)},
    toolchains = [TOOLCHAIN_TYPE],
)

def go_tool(name, binary):
    """Gives a program from the toolchain, so that a release's users do not compile it.

    The folders of //rho/internal/cmd are the one list of these: the toolchain and tools/release take them all.

    Args:
      name: the target to depend on, with `cfg = "exec"`. Its one file is the program, at the same path for all dependents.
      binary: the `go_binary`, //rho/internal/cmd/PROGRAM.
    """
    _toolchain_program(name = name, program = binary.removeprefix("//rho/internal/cmd/"), tags = ["manual"])
