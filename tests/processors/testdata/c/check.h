#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From the processor's own file. */
void print_char(char c);

/* From main.c. */
void run_tests(void);
void check(bool holds, const char *file, unsigned line);

void test_codec(void);
void test_pump(void);
void test_framer(void);
void test_channel(void);

#ifdef __cplusplus
}
#endif

#define CHECK(claim) check(claim, __FILE__, __LINE__)
#define SAME(a, b, size) (__builtin_memcmp(a, b, size) == 0)
