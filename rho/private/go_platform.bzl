"""Keeps Go targets out of a build for a platform that Go does not have, such as a microcontroller."""

visibility("//rho/...")

_GO_TOOLCHAIN = Label("@rules_go//go:toolchain")

def _go_toolchain_probe_impl(ctx):
    return [config_common.FeatureFlagInfo(value = "found" if ctx.toolchains[_GO_TOOLCHAIN] else "missing")]

go_toolchain_probe = rule(
    doc = "Tells a `config_setting` whether Go builds for the platform. A user's own board need not have `os:none`.",
    implementation = _go_toolchain_probe_impl,
    toolchains = [config_common.toolchain_type(_GO_TOOLCHAIN, mandatory = False)],
)

# For `target_compatible_with`.
NEEDS_GO = select({
    Label(":has_go_toolchain"): [],
    "//conditions:default": [Label(":a_platform_with_a_go_toolchain")],
})
