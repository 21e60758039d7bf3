/* The board has only RAM, of which the first part stands in for flash. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x80000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0x84000000, LENGTH = 4M
}
