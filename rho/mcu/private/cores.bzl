"""The cores that have a platform and a toolchain."""

visibility("//rho/mcu/...")

def _cortex(architecture, cpu, fpu = None):
    floats = ["-mfloat-abi=hard", "-mfpu=" + fpu] if fpu else ["-mfloat-abi=soft"]
    return struct(architecture = architecture, flags = ["-mthumb", "-mcpu=" + cpu] + floats)

def _rv32(isa):
    # Later specifications move the CSR instructions to Zicsr, and GCC 12 finds no libraries for a -march that names it.
    return struct(architecture = "riscv32", flags = ["-march=" + isa, "-mabi=ilp32", "-misa-spec=2.2"])

ARM_CORES = {
    "cortex_m0": _cortex("armv6-m", "cortex-m0"),
    "cortex_m0plus": _cortex("armv6-m", "cortex-m0plus"),
    "cortex_m23": _cortex("armv8-m", "cortex-m23"),
    "cortex_m3": _cortex("armv7-m", "cortex-m3"),
    "cortex_m33": _cortex("armv8-m", "cortex-m33", "fpv5-sp-d16"),
    "cortex_m33_nofp": _cortex("armv8-m", "cortex-m33+nofp"),
    "cortex_m4": _cortex("armv7e-m", "cortex-m4"),
    "cortex_m4f": _cortex("armv7e-mf", "cortex-m4", "fpv4-sp-d16"),
    "cortex_m55": _cortex("armv8-m", "cortex-m55", "auto"),
    "cortex_m7": _cortex("armv7e-mf", "cortex-m7", "fpv5-sp-d16"),
    "cortex_m7_dp": _cortex("armv7e-mf", "cortex-m7", "fpv5-d16"),
}

RISCV_CORES = {
    "rv32imac": _rv32("rv32imac"),
    "rv32imc": _rv32("rv32imc"),
}

CORES = ARM_CORES | RISCV_CORES
