/* What the C and C++ libraries need of a board. The linker drops whatever the firmware does not use,
 * and each definition is weak, so that yours replaces it. */
#include "examples/motor/board/board.h"

#define WEAK __attribute__((weak))

/* C++ passes this address when it registers a static object's destructor. */
WEAK void *__dso_handle;

#if __has_include(<sys/stat.h>)
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* From sections.ld. */
extern char board_bss_end[], board_heap_end[];

static void *grow_heap(ptrdiff_t bytes) {
    static char *top = board_bss_end;
    if (bytes > board_heap_end - top || bytes < board_bss_end - top) {
        errno = ENOMEM;
        return (void *)-1;
    }
    top += bytes;
    return top - bytes;
}

WEAK void _exit(int status) { board_exit(status); }

/* abort and a failed assert end here, with the status that a shell gives for the signal. */
#define SIGNAL_STATUS(signal) (128 + (signal))

#ifdef _PICOLIBC__
WEAK void *sbrk(ptrdiff_t bytes) { return grow_heap(bytes); }
WEAK int getpid(void) { return 1; }
WEAK int kill(int process, int signal) { (void)process, board_exit(SIGNAL_STATUS(signal)); }

static int put(char byte, FILE *stream) {
    (void)stream;
    board_uart_write(&byte, 1);
    return (unsigned char)byte;
}

static FILE uart = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
WEAK FILE *const stdout = &uart;
WEAK FILE *const stderr = &uart;

#else /* newlib */
WEAK void *_sbrk(ptrdiff_t bytes) { return grow_heap(bytes); }
WEAK int _getpid(void) { return 1; }
WEAK int _kill(int process, int signal) { (void)process, board_exit(SIGNAL_STATUS(signal)); }
WEAK void _fini(void) {}

/* Every file is the UART: a terminal, so that it is flushed at each line, with nothing to read. */
WEAK int _write(int file, const void *bytes, size_t length) {
    (void)file;
    board_uart_write(bytes, length);
    return (int)length;
}

WEAK int _fstat(int file, struct stat *status) {
    (void)file;
    *status = (struct stat){.st_mode = S_IFCHR};
    return 0;
}

WEAK int _isatty(int file) { return (void)file, 1; }
WEAK int _read(int file, void *bytes, size_t length) { return (void)file, (void)bytes, (void)length, 0; }
WEAK off_t _lseek(int file, off_t offset, int whence) { return (void)file, (void)offset, (void)whence, -1; }
WEAK int _close(int file) { return (void)file, -1; }
#endif

#else /* With no C library, GCC still calls these. Volatile keeps it from turning their loops into calls. */

WEAK int __cxa_atexit(void (*destructor)(void *), void *object, void *handle) {
    return (void)destructor, (void)object, (void)handle, 0;
}

WEAK void *memmove(void *to, const void *from, size_t length) {
    const int backwards = (uintptr_t)to > (uintptr_t)from;
    for (size_t done = 0; done < length; done++) {
        const size_t i = backwards ? length - 1 - done : done;
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    return to;
}

WEAK void *memcpy(void *to, const void *from, size_t length) { return memmove(to, from, length); }

WEAK void *memset(void *to, int byte, size_t length) {
    while (length > 0) {
        ((volatile uint8_t *)to)[--length] = (uint8_t)byte;
    }
    return to;
}

WEAK int memcmp(const void *left, const void *right, size_t length) {
    int difference = 0;
    for (size_t i = 0; i < length && difference == 0; i++) {
        difference = ((const uint8_t *)left)[i] - ((const uint8_t *)right)[i];
    }
    return difference;
}
#endif
