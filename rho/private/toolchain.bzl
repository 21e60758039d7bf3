"""The generator, and the way that every action runs it."""

visibility("//rho/...")

TOOLCHAIN_TYPE = Label("//rho:toolchain_type")

def _rho_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        generator = ctx.file.generator,
        label = display(ctx.label),
        tools = {tool.basename.removesuffix(".exe"): tool for tool in ctx.files.tools},
    )]

rho_toolchain = rule(
    doc = """The programs that the rules run, for a `toolchain` of the type `@rules_rho//rho:toolchain_type`.

Their command lines are private, so they must be of the same version as the rules.
""",
    implementation = _rho_toolchain_impl,
    attrs = {
        "generator": attr.label(
            doc = "The program of `rho/internal/cmd/generator`.",
            mandatory = True,
            allow_single_file = True,
            cfg = "exec",
        ),
        "tools": attr.label_list(
            doc = "The other programs of `rho/internal/cmd`, which firmware needs, each named as its folder. By default they are built from source.",
            default = ["//rho/internal/cmd:tools"],
            allow_files = True,
            cfg = "exec",
        ),
    },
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
