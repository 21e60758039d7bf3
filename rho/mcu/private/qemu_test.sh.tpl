#!/bin/sh
if ! command -v qemu-system-arm >/dev/null; then
  echo "rho_qemu_test needs qemu-system-arm on PATH" >&2
  exit 127
fi
exec qemu-system-arm -machine {machine} -kernel {elf} \
  -display none -monitor none -nic none -serial stdio \
  -semihosting-config enable=on,target=native "$@"
