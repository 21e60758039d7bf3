#!/usr/bin/env bash
# The UART carries every byte value both ways, and a rho_qemu_test ends with the firmware's status.
set -euo pipefail

# check CORE LAST_BYTE STATUS
check() {
  local sent='' want='' byte got status=0
  for byte in {1..255} {1..255} {1..255} "$2"; do
    sent+=$(printf '\\x%02x' "$byte")
    want+=$(printf '%02x' $((255 - byte)))
  done
  got=$(printf '%b\0' "$sent" | "tests/mcu/run_echo_$1.sh" | od -An -v -tx1 | tr -d ' \n') || status=$?
  if [[ $got != "$want" || $status != "$3" ]]; then
    echo "$1: got status $status and $got, want status $3 and $want"
    exit 1
  fi
}

check cortex_m0 9 9
check cortex_m4f 9 9
# Only the M0 faults on an unaligned load.
check cortex_m0 255 70
check cortex_m4f 255 255
