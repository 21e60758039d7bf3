/* What the microbit has, and the mps2 boards too. */
MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(reset)

SECTIONS {
    .text : { LONG(ORIGIN(RAM) + LENGTH(RAM)) KEEP(*(.vectors)) *(.text* .rodata*) } > FLASH
    .data : { *(.data* .bss* COMMON) } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}
