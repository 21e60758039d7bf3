/* Follows a script that gives the board's FLASH and RAM. */
ENTRY(board_reset)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
    } > FLASH

    .init_array (READONLY) : {
        board_constructors_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        board_constructors_end = .;
    } > FLASH

    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    .data : ALIGN(4) {
        board_data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        board_data_end = .;
    } > RAM AT > FLASH
    board_data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(4) {
        board_bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        board_bss_end = .;
    } > RAM

    board_stack_top = ORIGIN(RAM) + LENGTH(RAM);
    ASSERT(board_stack_top - board_bss_end >= 2K, "less than 2 KiB of RAM is left for the stack")
}
