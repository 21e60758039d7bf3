/* Follows a script that gives the board's FLASH and RAM. */
ENTRY(board_reset)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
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
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(4);
    } > RAM AT > FLASH
    board_data_image = LOADADDR(.data);

    /* The one thread's own variables, among which is picolibc's errno. */
    .tdata : ALIGN_WITH_INPUT { *(.tdata .tdata.*) } > RAM AT > FLASH
    .tbss (NOLOAD) : { *(.tbss .tbss.*) } > RAM
    board_thread_start = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);
    board_data_end = ADDR(.tdata) + SIZEOF(.tdata);

    .bss (NOLOAD) : ALIGN(4) {
        board_bss_start = .;
        /* The linker leaves no room for .tbss. */
        . += SIZEOF(.tbss) > 0 ? SIZEOF(.tbss) + ALIGNOF(.tbss) : 0;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        board_bss_end = .;
    } > RAM

    board_stack_top = ORIGIN(RAM) + LENGTH(RAM);
    board_heap_end = board_stack_top - 2K;
    ASSERT(board_bss_end <= board_heap_end, "less than 2 KiB of RAM is left for the stack")
}
