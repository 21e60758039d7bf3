"""What differs between the compilers, by the name of the extension that provides each."""

load(":cores.bzl", "ARM_CORES", "RISCV_CORES")

visibility("//rho/mcu/...")

# `triples` are the names that builds of the compiler go by. `downloads` has, by Bazel's name for
# the host, the publisher's name for it and the archive's SHA-256.
COMPILERS = {
    "arm_gcc": struct(
        cores = ARM_CORES,
        variable = "RHO_ARM_GCC",
        triples = ["arm-none-eabi"],
        # Debian keeps Arm's C library in a package of its own, which is easily forgotten.
        libc_package = "libnewlib-arm-none-eabi",
        url = "https://developer.arm.com/-/media/Files/downloads/gnu/14.2.rel1/binrel/arm-gnu-toolchain-14.2.rel1-{}-arm-none-eabi.tar.xz",
        downloads = {
            ("linux", "aarch64"): ("aarch64", "87330bab085dd8749d4ed0ad633674b9dc48b237b61069e3b481abd364d0a684"),
            ("linux", "amd64"): ("x86_64", "62a63b981fe391a9cbad7ef51b17e49aeaa3e7b0d029b36ca1e9c3b2a9b78823"),
            ("mac os x", "aarch64"): ("darwin-arm64", "c7c78ffab9bebfce91d99d3c24da6bf4b81c01e16cf551eb2ff9f25b9e0a3818"),
            ("mac os x", "x86_64"): ("darwin-x86_64", "2d9e717dd4f7751d18936ae1365d25916534105ebcb7583039eff1092b824505"),
        },
    ),
    "riscv_gcc": struct(
        cores = RISCV_CORES,
        variable = "RHO_RISCV_GCC",
        triples = ["riscv64-unknown-elf", "riscv32-unknown-elf", "riscv-none-elf"],
        # It may have no C library, and then builds freestanding.
        libc_package = None,
        url = "https://github.com/xpack-dev-tools/riscv-none-elf-gcc-xpack/releases/download/v14.2.0-3/xpack-riscv-none-elf-gcc-14.2.0-3-{}.tar.gz",
        downloads = {
            ("linux", "aarch64"): ("linux-arm64", "0c0551986e30174af55f245e1c3a86c45233fc793bf36586567f266ada6fdd98"),
            ("linux", "amd64"): ("linux-x64", "f574415b63f12b09bdd3475223ab492a465d23810646c90c13a4c3b676c83503"),
            ("mac os x", "aarch64"): ("darwin-arm64", "e76e86b8c500f8e92b3b4ff7b0444cfbf3b218515f322929e0744ec3b9ed80a8"),
            ("mac os x", "x86_64"): ("darwin-x64", "8a6e699f12876152d6386e777675d94529ccc21a57224a69d973f676949a1687"),
        },
    ),
}

PROGRAMS = ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
