"""rho_firmware."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

visibility("//rho/mcu/...")

# Changing any other setting would build the schema generator again for each platform.
def _to_platform_impl(_settings, attr):
    return {"//command_line_option:platforms": [attr.platform]}

_to_platform = transition(
    implementation = _to_platform_impl,
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

def _objcopy(ctx, format, output):
    toolchain = ctx.attr._cc_toolchain[0][cc_common.CcToolchainInfo]
    if not toolchain.objcopy_executable:
        fail("{}: the C toolchain for {} names no objcopy. Add it to the toolchain's tool_paths.".format(ctx.label, ctx.attr.platform.label))
    ctx.actions.run(
        executable = toolchain.objcopy_executable,
        arguments = [ctx.actions.args().add("-O", format).add(ctx.outputs.elf).add(output)],
        inputs = [ctx.outputs.elf],
        tools = toolchain.all_files,
        outputs = [output],
        mnemonic = "RhoObjcopy",
        progress_message = "Writing firmware image %{output}",
    )

def _rho_firmware_impl(ctx):
    ctx.actions.symlink(output = ctx.outputs.elf, target_file = ctx.executable.binary)
    _objcopy(ctx, "binary", ctx.outputs.bin)
    _objcopy(ctx, "ihex", ctx.outputs.hex)
    ctx.actions.run(
        executable = ctx.file._tool,
        arguments = [ctx.actions.args().add(ctx.outputs.elf).add(ctx.outputs.report)],
        inputs = [ctx.outputs.elf],
        outputs = [ctx.outputs.report],
        mnemonic = "RhoMemoryReport",
        progress_message = "Measuring firmware %{label}",
    )
    return [DefaultInfo(files = depset([ctx.outputs.elf, ctx.outputs.bin, ctx.outputs.hex, ctx.outputs.report]))]

rho_firmware = rule(
    doc = """Builds a `cc_binary` for a microcontroller, whatever platform the rest of the build is for.

The outputs, each also a label of its own, are `NAME.elf`, the images `NAME.bin` and `NAME.hex`,
and `NAME.size.txt`, which reports flash and RAM use.
""",
    implementation = _rho_firmware_impl,
    attrs = {
        "binary": attr.label(
            doc = "The `cc_binary`, with its start-up code and linker script.",
            mandatory = True,
            executable = True,
            cfg = _to_platform,
        ),
        "platform": attr.label(
            doc = "A platform of `@rules_rho//rho/mcu`, or any other that has a C toolchain.",
            mandatory = True,
            providers = [platform_common.PlatformInfo],
        ),
        "_cc_toolchain": attr.label(default = "@rules_cc//cc:current_cc_toolchain", cfg = _to_platform),
        "_tool": attr.label(default = ":tool", allow_single_file = True, cfg = "exec"),
    },
    # Predeclared, so that `data = [":NAME.elf"]` works.
    outputs = {
        "bin": "%{name}.bin",
        "elf": "%{name}.elf",
        "hex": "%{name}.hex",
        "report": "%{name}.size.txt",
    },
)
