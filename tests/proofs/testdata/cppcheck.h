/* What GCC knows without being told, on a little-endian Cortex-M4. Its own syntax is hidden, as cppcheck takes it for calls. */
#define __GNUC__ 12
#define __ELF__ 1
#define __arm__ 1
#define __OPTIMIZE__ 1
#define __ARM_FEATURE_UNALIGNED 1
#define __SIZEOF_DOUBLE__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __GCC_ATOMIC_POINTER_LOCK_FREE 2

#define __extension__
#define __asm__(...)
#define __typeof__(expression) int
#define __atomic_load_n(word, order) (*(word))
#define __atomic_store_n(word, value, order) *(word) = (value)

void *__builtin_memcpy(void *to, const void *from, unsigned size);
void *__builtin_memset(void *to, int byte, unsigned size);
