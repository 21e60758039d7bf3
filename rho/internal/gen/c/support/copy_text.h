/* Copies up to the first zero, and fills the rest with zeros. Returns the end of the target. */
static uint8_t *rho_copy_text(void *to, const void *from, size_t length)
{
    uint8_t *to_end = (uint8_t *)to + length;
    const uint8_t *from_end = (const uint8_t *)from + length;
    ptrdiff_t i = -(ptrdiff_t)length;
    uint8_t byte = 1;
#ifdef __thumb__
    /* Counting up to 0 saves a comparison for each byte. The empty statement keeps GCC from counting from 0 instead. */
    __asm__("" : "+r"(to_end), "+r"(from_end), "+r"(i));
#endif
    do {
        if (byte != 0) byte = from_end[i];
        to_end[i] = byte;
    } while (++i < 0);
    return to_end;
}
