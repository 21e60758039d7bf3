"""A Go program for actions, built once whatever the configuration of the target that runs it."""

load("@rules_go//go:def.bzl", "go_reset_target")

visibility("//rho/...")

_LINKMODE = str(Label("@rules_go//go/config:linkmode"))

_to_default_linkmode = transition(
    implementation = lambda _settings, _attr: {_LINKMODE: "auto"},
    inputs = [],
    outputs = [_LINKMODE],
)

def _default_linkmode_impl(ctx):
    return [DefaultInfo(files = depset([ctx.executable.binary]))]

_default_linkmode = rule(
    implementation = _default_linkmode_impl,
    attrs = {"binary": attr.label(mandatory = True, executable = True, cfg = _to_default_linkmode)},
)

def go_tool(name, binary):
    """Wraps a `go_binary`, so that a dependent's `pure` or `race` does not build it again.

    Args:
      name: the target to depend on, with `cfg = "exec"`. Its one file is the program, at the same path for all dependents.
      binary: the `go_binary`.
    """
    go_reset_target(name = name, dep = name + ".auto", tags = ["manual"])

    # The reset sets the link mode to "normal", where the default is "auto". That alone
    # would compile Go's standard library once more than the build's other tools do.
    _default_linkmode(name = name + ".auto", binary = binary, tags = ["manual"])
