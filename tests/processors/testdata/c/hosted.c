#include <stdio.h>

#include "check.h"

void print_char(char c) { putchar(c); }

int main(void)
{
    run_tests();
    return 0;
}
