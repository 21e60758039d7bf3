"""The module extension that provides an arm-none-eabi toolchain."""

load("//rho/mcu/private:repositories.bzl", "arm_gcc_repository", "arm_gcc_toolchains_repository")

def _arm_gcc_impl(module_ctx):
    source = {}
    for module in module_ctx.modules:
        if not module.is_root:
            continue
        if len(module.tags.archive) + len(module.tags.installed) > 1:
            fail("arm_gcc takes one `archive` or one `installed` tag; remove the others from MODULE.bazel")
        for tag in module.tags.archive:
            source = {"sha256": tag.sha256, "urls": tag.urls}
        for tag in module.tags.installed:
            source = {"gcc": tag.gcc}

    # Resolving toolchains reads only the second, so the first is fetched when firmware is built.
    arm_gcc_repository(name = "arm_gcc", **source)
    arm_gcc_toolchains_repository(name = "arm_gcc_toolchains")
    return module_ctx.extension_metadata(reproducible = True)

arm_gcc = module_extension(
    doc = """Provides `@arm_gcc_toolchains`, a C and C++ toolchain for each platform in `@rules_rho//rho/mcu`.

With no tag it downloads the Arm GNU Toolchain 14.2.Rel1. Only the root module's tags count.
`--repo_env=RHO_ARM_GCC=...` overrides them, and means the same as `installed(gcc = ...)`.
""",
    implementation = _arm_gcc_impl,
    tag_classes = {
        "archive": tag_class(
            doc = "Takes the compiler from an archive that holds `bin/arm-none-eabi-gcc`, at its top or one folder down.",
            attrs = {
                "sha256": attr.string(doc = "The archive's SHA-256, in hexadecimal.", mandatory = True),
                "urls": attr.string_list(doc = "Mirrors of the archive.", mandatory = True, allow_empty = False),
            },
        ),
        "installed": tag_class(
            doc = "Takes the compiler that is installed on the machine.",
            attrs = {
                "gcc": attr.string(doc = "The compiler's absolute path, or its name on `PATH`.", default = "arm-none-eabi-gcc"),
            },
        ),
    },
)
