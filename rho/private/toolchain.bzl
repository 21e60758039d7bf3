"""The generator, and the way that every action runs it."""

visibility("//rho/...")

TOOLCHAIN_TYPE = Label(":toolchain_type")

def _rho_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(generator = ctx.file.generator)]

rho_toolchain = rule(
    implementation = _rho_toolchain_impl,
    attrs = {"generator": attr.label(mandatory = True, allow_single_file = True, cfg = "exec")},
)

def display(label):
    """Returns a label as a user would write it in the main repository."""
    return str(label) if label.repo_name else str(label).lstrip("@")

def generator_args(ctx, command, label):
    """Starts a command line for the target that a user wrote. Add paths only as Files, or path mapping misses them."""
    args = ctx.actions.args().add(command).add("--label", display(label))
    return args.use_param_file("@%s").set_param_file_format("multiline")

def run_generator(ctx, args, **kwargs):
    """Runs the generator; `kwargs` go to `ctx.actions.run`."""
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].generator,
        toolchain = TOOLCHAIN_TYPE,
        arguments = [args],
        execution_requirements = {"supports-path-mapping": "1"},
        **kwargs
    )
