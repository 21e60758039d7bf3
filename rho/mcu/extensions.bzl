"""The module extensions that provide GCC for microcontrollers."""

load("//rho/mcu/private:extension.bzl", "ARCHIVE_ATTRS", "CORE_ATTRS", "gcc_extension")

arm_gcc = module_extension(
    doc = """Provides `@arm_gcc_toolchains`, a C and C++ toolchain for each Cortex-M platform in `@rules_rho//rho/mcu`.

With no tag it downloads the Arm GNU Toolchain 14.2.Rel1. Only the root module's tags count.
`--repo_env=RHO_ARM_GCC=...` overrides `archive` and `installed`, and means the same as `installed(gcc = ...)`.
""",
    implementation = lambda module_ctx: gcc_extension(module_ctx, "arm_gcc"),
    tag_classes = {
        "archive": tag_class(
            doc = "Takes the compiler from an archive that holds `bin/arm-none-eabi-gcc`, at its top or one folder down.",
            attrs = ARCHIVE_ATTRS,
        ),
        "core": tag_class(
            doc = "Adds the platform `@arm_gcc_toolchains//:NAME`, its toolchain, and the constraint `@arm_gcc_toolchains//core:NAME`.",
            attrs = CORE_ATTRS | {
                "cpu": attr.string(doc = "The platform's name in `@platforms//cpu`, such as `armv8-m`, if anything selects on that."),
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

riscv_gcc = module_extension(
    doc = """Provides `@riscv_gcc_toolchains`, a C and C++ toolchain for each RISC-V platform in `@rules_rho//rho/mcu`.

With no tag it downloads xPack's GCC 14.2.0-3. Only the root module's tags count.
`--repo_env=RHO_RISCV_GCC=...` overrides `archive` and `installed`, and means the same as `installed(gcc = ...)`.
""",
    implementation = lambda module_ctx: gcc_extension(module_ctx, "riscv_gcc"),
    tag_classes = {
        "archive": tag_class(
            doc = """Takes the compiler from an archive that holds `bin/riscv64-unknown-elf-gcc`, `bin/riscv32-unknown-elf-gcc` or
`bin/riscv-none-elf-gcc`, at its top or one folder down.""",
            attrs = ARCHIVE_ATTRS,
        ),
        "core": tag_class(
            doc = "Adds the platform `@riscv_gcc_toolchains//:NAME`, its toolchain, and the constraint `@riscv_gcc_toolchains//core:NAME`.",
            attrs = CORE_ATTRS | {
                "cpu": attr.string(doc = "The platform's name in `@platforms//cpu`.", default = "riscv32"),
            },
        ),
        "installed": tag_class(
            doc = "Takes the compiler that is installed on the machine.",
            attrs = {
                "gcc": attr.string(doc = "The compiler's absolute path, or its name on `PATH`.", default = "riscv64-unknown-elf-gcc"),
            },
        ),
    },
)
