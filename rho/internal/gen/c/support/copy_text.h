/* Copies up to the first zero, and fills the rest with zeros. */
static void rho_copy_text(void *to, const void *from, size_t length)
{
    size_t i = 0;
    uint8_t byte = 1;
    do {
        if (byte != 0) byte = ((const uint8_t *)from)[i];
        ((uint8_t *)to)[i] = byte;
    } while (++i != length);
}
