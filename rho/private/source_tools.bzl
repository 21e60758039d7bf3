"""The toolchain's programs, built from source."""

load("@rules_go//go:def.bzl", "go_reset_target")
load(":release.bzl", "CHECKSUMS", "VERSION")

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

def source_tools(name):
    """Wraps the `go_binary` of each subpackage, so that a dependent's `pure` or `race` does not build it again.

    Args:
      name: a filegroup of the programs. Each is also NAME.FOLDER, at the same path for all dependents.
    """
    folders = native.subpackages(include = ["*"])
    for folder in folders:
        tool = name + "." + folder
        go_reset_target(name = tool, dep = tool + ".auto", tags = ["manual"], visibility = ["//rho/private:__pkg__"])

        # The reset sets the link mode to "normal", where the default is "auto". That alone
        # would compile Go's standard library once more than the build's other tools do.
        _default_linkmode(name = tool + ".auto", binary = "//{}/{}".format(native.package_name(), folder), tags = ["manual"])

    # Public, as it is a default of rho_toolchain.
    native.filegroup(name = name, srcs = [name + "." + folder for folder in folders], tags = ["manual"], visibility = ["//visibility:public"])

_UNKNOWN_HOST = """rules_rho {} has tools for {}, and this build runs on none of those, so Bazel fetches Go and builds them.
To accept that, pass --@rules_rho//rho:build_from_source. To use programs of your own, register a rho_toolchain."""

def _unknown_host_impl(_ctx):
    if CHECKSUMS:
        print(_UNKNOWN_HOST.format(VERSION, ", ".join(CHECKSUMS.keys())))  # buildifier: disable=print

unknown_host = rule(
    doc = "Has no files. In a release, it says why the tools are being built though nobody asked for that.",
    implementation = _unknown_host_impl,
)
