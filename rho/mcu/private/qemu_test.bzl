"""rho_qemu_test."""

load("@bazel_skylib//lib:shell.bzl", "shell")

visibility("//rho/mcu/...")

def _rho_qemu_test_impl(ctx):
    images = [file for file in ctx.files.firmware if file.extension == "elf"]
    if len(images) != 1:
        fail("{}: `firmware` must give one .elf file, as a rho_firmware does, but {} gives {}.".format(ctx.label, ctx.attr.firmware.label, len(images)))
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        substitutions = {"{elf}": shell.quote(images[0].short_path), "{machine}": shell.quote(ctx.attr.machine)},
        is_executable = True,
    )
    return [
        DefaultInfo(executable = script, runfiles = ctx.runfiles(images)),
        RunEnvironmentInfo(inherited_environment = ["PATH"]),
    ]

rho_qemu_test = rule(
    doc = """Runs firmware under the `qemu-system-arm` on `PATH`, and passes if it exits with status 0.

The firmware exits through semihosting, and its first UART goes to the test log. `args` go to QEMU.
""",
    implementation = _rho_qemu_test_impl,
    test = True,
    attrs = {
        "firmware": attr.label(doc = "A `rho_firmware`, or an `.elf` file.", mandatory = True, allow_files = True),
        "machine": attr.string(doc = "QEMU's name for the board, such as `microbit` or `mps2-an386`.", mandatory = True),
        "_template": attr.label(default = ":qemu_test.sh.tpl", allow_single_file = True),
    },
)
