"""The Cortex-M cores that have a platform and a toolchain."""

visibility("//rho/mcu/...")

def _core(architecture, cpu, fpu = None):
    floats = ["-mfloat-abi=hard", "-mfpu=" + fpu] if fpu else ["-mfloat-abi=soft"]
    return struct(architecture = architecture, flags = ["-mthumb", "-mcpu=" + cpu] + floats)

CORES = {
    "cortex_m0": _core("armv6-m", "cortex-m0"),
    "cortex_m3": _core("armv7-m", "cortex-m3"),
    "cortex_m33": _core("armv8-m", "cortex-m33", "fpv5-sp-d16"),
    "cortex_m4f": _core("armv7e-mf", "cortex-m4", "fpv4-sp-d16"),
    "cortex_m7": _core("armv7e-mf", "cortex-m7", "fpv5-sp-d16"),
    "cortex_m7_dp": _core("armv7e-mf", "cortex-m7", "fpv5-d16"),
}
