"""rho_flash."""

load(":launcher.bzl", "firmware_file", "launcher")

visibility("//rho/mcu/...")

def _rho_flash_impl(ctx):
    images = {
        placeholder: firmware_file(ctx, placeholder.strip("{}"))
        for placeholder in ["{bin}", "{elf}", "{hex}", "{uf2}"]
        if any([placeholder in word for word in ctx.attr.command])
    }
    if not images:
        fail("{}: `command` names no image. Put {{elf}}, {{hex}}, {{bin}} or {{uf2}} where its path goes.".format(ctx.label))
    command = []
    for word in ctx.attr.command:
        word = ctx.expand_location(word, ctx.attr.data)
        for placeholder, image in images.items():
            word = word.replace(placeholder, image.short_path)
        command.append(word)
    return [DefaultInfo(**launcher(ctx, ctx.label.name + ".sh", command, images.values()))]

rho_flash = rule(
    doc = """Makes `bazel run` build an image and hand it to your own flashing command, such as OpenOCD, probe-rs or picotool.

The command starts in the runfiles, with your environment. Arguments of `bazel run` go last.
""",
    implementation = _rho_flash_impl,
    executable = True,
    attrs = {
        "command": attr.string_list(
            doc = """The program and its arguments, which no shell reads. `{elf}`, `{hex}`, `{bin}` and `{uf2}` stand for
            the path of that image, and only those named are built.""",
            mandatory = True,
        ),
        "data": attr.label_list(doc = "Files and programs that `command` names with `$(rootpath)`.", allow_files = True),
        "firmware": attr.label(doc = "A `rho_firmware`, or an image.", mandatory = True, allow_files = True),
    },
)
