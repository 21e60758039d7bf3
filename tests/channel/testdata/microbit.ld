ENTRY(reset)
SECTIONS {
    .text 0 : { LONG(0x20004000) KEEP(*(.vectors)) *(.text* .rodata*) }
    .data 0x20000000 : { *(.data* .bss*) }
}
