/* Stands in for the board under QEMU's emulation of a Linux process. */
    .globl user_mode_start
user_mode_start:
    call main
    li a7, 93 /* exit */
    ecall
