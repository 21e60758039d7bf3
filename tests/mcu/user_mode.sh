#!/bin/sh
# An emulator for rho_qemu_test that runs a RISC-V program with no board. The machine names the processor.
while [ $# -gt 0 ]; do
  case $1 in
    -machine) cpu=$2 ;;
    -kernel) program=$2 ;;
  esac
  shift
done
exec qemu-riscv32 -cpu "$cpu" "$program"
