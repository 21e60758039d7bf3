#!/usr/bin/env bash
# A rho_firmware's images hold the same working program, and its report agrees with binutils.
set -euo pipefail
firmware=tests/mcu/self_check_cortex_m4f

for image in "file=$firmware.bin,addr=0,force-raw=on" "file=$firmware.hex"; do
  output=$(qemu-system-arm -machine mps2-an386 -device "loader,$image" \
    -display none -monitor none -nic none -serial stdio -semihosting-config enable=on,target=native)
  [[ $output == ok ]] || { echo "$image printed: $output"; exit 1; }
done

want=$(arm-none-eabi-size "$firmware.elf" | awk 'NR == 2 { print $1 + $2, $2 + $3 }')
got=$(awk '$1 == "total" { print $2, $3 }' "$firmware.size.txt")
[[ $got == "$want" ]] || { echo "the report gives flash and RAM as $got, want $want"; exit 1; }
