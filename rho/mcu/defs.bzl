"""Rules that build firmware, run it under QEMU, and flash it."""

load("//rho/mcu/private:firmware.bzl", _rho_firmware = "rho_firmware")
load("//rho/mcu/private:flash.bzl", _rho_flash = "rho_flash")
load("//rho/mcu/private:qemu_test.bzl", _rho_qemu_test = "rho_qemu_test")

rho_firmware = _rho_firmware
rho_flash = _rho_flash
rho_qemu_test = _rho_qemu_test
