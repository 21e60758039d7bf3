/* Turns numbers of one width between this processor's byte order and the wire's. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define rho_swap(numbers, width, count) ((void)0)
#else
static void rho_swap(void *numbers, size_t width, size_t count)
{
    for (uint8_t *number = (uint8_t *)numbers; count > 0; count--, number += width) {
        for (size_t i = 0, j = width - 1; i < j; i++, j--) {
            const uint8_t byte = number[i];
            number[i] = number[j];
            number[j] = byte;
        }
    }
}
#endif
