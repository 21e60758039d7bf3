"""What the rules that run or flash firmware share."""

load("@bazel_skylib//lib:shell.bzl", "shell")

visibility("private")

TOOL_ATTRS = {"_tool": attr.label(default = ":tool", allow_single_file = True, cfg = "exec")}

def firmware_file(ctx, extension):
    """Returns the one file of `firmware` that has an extension.

    Args:
      ctx: a rule's context.
      extension: such as "elf".

    Returns:
      A File.
    """
    files = [file for file in ctx.files.firmware if file.extension == extension]
    if len(files) != 1:
        how = "as a rho_firmware does" if extension == "elf" else "as a rho_firmware does with \"{}\" in its `formats`".format(extension)
        fail("{}: `firmware` must give one .{} file, {}, but {} gives {}.".format(ctx.label, extension, how, ctx.attr.firmware.label, len(files)))
    return files[0]

def launcher(ctx, name, command, files):
    """Writes a script that runs a command in the runfiles, with the script's own arguments last.

    Args:
      ctx: the context of a rule that has `data`.
      name: the script's name.
      command: the program and its arguments.
      files: what the command reads besides `data`.

    Returns:
      The script and its runfiles, as arguments of DefaultInfo.
    """
    script = ctx.actions.declare_file(name)
    ctx.actions.write(script, "#!/bin/sh\nexec {} \"$@\"\n".format(" ".join([shell.quote(word) for word in command])), is_executable = True)
    runfiles = ctx.runfiles(files + ctx.files.data).merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data])
    return {"executable": script, "runfiles": runfiles}

def emulator_launcher(ctx, name, job, elf, flags = []):
    """Is `launcher` for the emulator, in a rule that also has `machine` and `emulator`.

    Args:
      ctx: the rule's context.
      name: the script's name.
      job: "run" or "test".
      elf: the firmware.
      flags: more flags for the job.

    Returns:
      What `launcher` does.
    """
    emulator = ctx.expand_location(ctx.attr.emulator, ctx.attr.data)
    command = [ctx.file._tool.short_path, job, elf.short_path, "--machine=" + ctx.attr.machine, "--emulator=" + emulator]
    return launcher(ctx, name, command + flags, [ctx.file._tool, elf])
