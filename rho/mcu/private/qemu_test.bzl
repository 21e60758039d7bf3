"""rho_qemu_test."""

load(":launcher.bzl", "TOOL_ATTRS", "emulator_launcher", "firmware_file")

visibility("//rho/mcu/...")

def _rho_qemu_test_impl(ctx):
    if "" in ctx.attr.uart_shows:
        fail("{}: `uart_shows` has an empty text, which any UART shows. Remove it.".format(ctx.label))
    if not ctx.attr.exits and not ctx.attr.uart_shows:
        fail("{}: with `exits = False`, nothing ends the test. Add the text to wait for, as `uart_shows`.".format(ctx.label))
    flags = ["--exits={}".format(ctx.attr.exits)] + ["--shows=" + text for text in ctx.attr.uart_shows] + ["--"]
    return [
        DefaultInfo(**emulator_launcher(ctx, ctx.label.name + ".sh", "test", firmware_file(ctx, "elf"), flags)),
        RunEnvironmentInfo(inherited_environment = ["PATH"]),
    ]

rho_qemu_test = rule(
    doc = """Runs firmware under QEMU, and passes if it exits with status 0 and its UART shows what it must.

The firmware exits through semihosting, and its first UART goes to the test log. `args` go to QEMU.
""",
    implementation = _rho_qemu_test_impl,
    test = True,
    attrs = {
        "data": attr.label_list(doc = "Files that the firmware or the emulator reads. `args` and `emulator` can name them with `$(rootpath)`.", allow_files = True),
        "emulator": attr.string(
            doc = """A program that takes QEMU's arguments: a name on `PATH`, or the `$(rootpath)` of one in `data`. By default it is
            `qemu-system-arm`, or for RISC-V firmware `qemu-system-riscv32` or `qemu-system-riscv64`.""",
        ),
        "exits": attr.bool(doc = "False for firmware that runs for ever. The test then passes at the last text of `uart_shows`.", default = True),
        "firmware": attr.label(doc = "A `rho_firmware`, or an `.elf` file.", mandatory = True, allow_files = True),
        "machine": attr.string(doc = "QEMU's name for the board, such as `microbit` or `mps2-an386`.", mandatory = True),
        "uart_shows": attr.string_list(doc = "Texts that the UART must show, in this order. Anything may come between them.", default = []),
    } | TOOL_ATTRS,
)
