"""The rules behind the rho_firmware macro."""

load(":launcher.bzl", "TOOL_ATTRS", "emulator_launcher")
load(":transition.bzl", "to_firmware")

visibility("private")

_FORMATS = ["bin", "hex", "uf2"]

def _check(ctx):
    for format in ctx.attr.formats:
        if format not in _FORMATS:
            fail("{}: `formats` has {}, and takes only {}.".format(ctx.label, repr(format), _FORMATS))
    if ctx.attr.max_flash < 0 or ctx.attr.max_ram < 0:
        fail("{}: `max_flash` and `max_ram` are numbers of bytes, and cannot be negative.".format(ctx.label))
    family = ctx.attr.uf2_family
    if family and "uf2" not in ctx.attr.formats:
        fail("{}: `uf2_family` has no effect. Add \"uf2\" to `formats`.".format(ctx.label))
    digits = family.removeprefix("0x")
    if family and (digits == family or len(digits) not in range(1, 9) or digits.lower().strip("0123456789abcdef")):
        fail("{}: `uf2_family` is {}. Write the family's 32-bit ID in hexadecimal, such as \"0xe48bff56\" for the RP2040.".format(ctx.label, repr(family)))

def _write(ctx, kind, output, flags = [], after = []):
    ctx.actions.run(
        executable = ctx.file._tool,
        arguments = [ctx.actions.args().add(kind).add("--label", ctx.label).add_all(flags).add(ctx.outputs.elf).add(output)],
        inputs = [ctx.outputs.elf] + after,
        outputs = [output],
        mnemonic = "RhoImage" if kind in _FORMATS else "RhoMemoryReport",
        progress_message = "Writing %{output}",
    )

def _link_map(ctx):
    binary = ctx.attr.binary[0]
    maps = getattr(binary[OutputGroupInfo], "linkmap", depset()).to_list() if OutputGroupInfo in binary else []
    if maps:
        ctx.actions.symlink(output = ctx.outputs.map, target_file = maps[0])
    else:
        _write(ctx, "map", ctx.outputs.map)

def _rho_firmware_impl(ctx):
    _check(ctx)
    ctx.actions.symlink(output = ctx.outputs.elf, target_file = ctx.executable.binary)
    _link_map(ctx)
    _write(ctx, "report", ctx.outputs.report)

    max_flash = "--max-flash={}".format(ctx.attr.max_flash)
    fits = []
    if ctx.attr.max_flash or ctx.attr.max_ram:
        fits.append(ctx.actions.declare_file(ctx.label.name + "_fits"))
        _write(ctx, "limits", fits[0], [max_flash, "--max-ram={}".format(ctx.attr.max_ram)])

    # Each has an action of its own, so that one can be refused and the others built.
    flags = {"bin": [max_flash], "hex": [], "uf2": ["--family=" + (ctx.attr.uf2_family or "0")]}
    images = {format: getattr(ctx.outputs, format) for format in ctx.attr.formats}
    for format, image in images.items():
        _write(ctx, format, image, flags[format], after = fits)

    files = [ctx.outputs.elf] + images.values() + [ctx.outputs.report, ctx.outputs.map]
    run = {}
    if hasattr(ctx.attr, "machine"):
        run = emulator_launcher(ctx, ctx.label.name + "_run.sh", "run", ctx.outputs.elf)
        run["runfiles"] = run["runfiles"].merge(ctx.runfiles(files))
    return [DefaultInfo(files = depset(files), **run), OutputGroupInfo(_validation = depset(fits))]

# Predeclared, so that `data = [":NAME.elf"]` works.
def _outputs(formats):
    images = {format: "%{name}." + format for format in _FORMATS if format in formats}
    return images | {"elf": "%{name}.elf", "map": "%{name}.map", "report": "%{name}.size.txt"}

_ATTRS = {
    "binary": attr.label(mandatory = True, executable = True, cfg = to_firmware),
    "formats": attr.string_list(),
    "max_flash": attr.int(),
    "max_ram": attr.int(),
    "platform": attr.label(mandatory = True, providers = [platform_common.PlatformInfo]),
    "uf2_family": attr.string(),
} | TOOL_ATTRS

rho_firmware = rule(implementation = _rho_firmware_impl, attrs = _ATTRS, outputs = _outputs)

# A rule apart, because `$(rootpaths)` of an executable target gives its script and no longer its files.
rho_firmware_with_machine = rule(
    implementation = _rho_firmware_impl,
    attrs = _ATTRS | {"data": attr.label_list(allow_files = True), "emulator": attr.string(), "machine": attr.string()},
    outputs = _outputs,
    executable = True,
)
