#include "check.h"

static bool failed;

static void print(const char *text)
{
    while (*text != 0) print_char(*text++);
}

void check(bool holds, const char *file, unsigned line)
{
    if (holds) return;
    failed = true;
    print(file);
    print_char(':');
    for (unsigned unit = 100; unit > 0; unit /= 10) print_char((char)('0' + line / unit % 10));
    print(" is false\n");
}

void run_tests(void)
{
#ifdef TEST_CHANNEL
    test_channel();
#else
    test_codec();
    test_pump();
    test_framer();
#endif
    print(failed ? "failed\n" : "all answers are right\n");
}
