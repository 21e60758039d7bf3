"""Rules that build firmware and run it under QEMU."""

load("//rho/mcu/private:firmware.bzl", _rho_firmware = "rho_firmware")
load("//rho/mcu/private:qemu_test.bzl", _rho_qemu_test = "rho_qemu_test")

rho_firmware = _rho_firmware
rho_qemu_test = _rho_qemu_test
