"""rho_firmware."""

load(":firmware_rule.bzl", _plain = "rho_firmware", _with_machine = "rho_firmware_with_machine")

visibility("//rho/mcu/...")

def rho_firmware(name, binary, platform, formats = ["bin", "hex"], uf2_family = "", max_flash = 0, max_ram = 0, machine = "", emulator = "", data = [], **kwargs):
    """Builds a `cc_binary` for a microcontroller, whatever platform the rest of the build is for.

    The outputs, each also a label of its own, are `NAME.elf`, an image for each of `formats`, `NAME.size.txt`,
    which reports flash and RAM use, and the link map `NAME.map`.

    Args:
      name: the target's name.
      binary: The `cc_binary`, with its start-up code and linker script.
      platform: A platform of `@rules_rho//rho/mcu`, or any other that has a C toolchain.
      formats: The images to write, of `bin`, `hex` and `uf2`. It cannot be a `select`.
      uf2_family: The family ID in the `.uf2`, such as `"0xe48bff56"` for the RP2040. Most bootloaders require theirs.
      max_flash: The build fails if the firmware takes more bytes of flash than this. 0 is no limit.
      max_ram: The same for RAM.
      machine: QEMU's name for the board. With it, `bazel run` boots the firmware with its UART on a socket.
      emulator: For `bazel run`, as in `rho_qemu_test`.
      data: For `bazel run`, as in `rho_qemu_test`.
      **kwargs: Common attributes, such as `visibility`.
    """
    if machine:
        kwargs |= {"data": data, "emulator": emulator, "machine": machine}
    elif emulator or data:
        fail("{}: `emulator` and `data` are for `bazel run`, which also needs `machine`.".format(name))
    (_with_machine if machine else _plain)(
        name = name,
        binary = binary,
        platform = platform,
        formats = formats,
        uf2_family = uf2_family,
        max_flash = max_flash,
        max_ram = max_ram,
        **kwargs
    )
