/* The firmware's side of board_test.go, which has the meaning of each field. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOTE_SLEEP, NOTE_FRAME, NOTE_RAN, NOTE_ASKED, NOTE_ANSWERED, NOTE_BEGAN, NOTE_FINISHED, NOTE_ABORTED, NOTE_OVERRAN, NOTE_BUFFERS };

typedef struct {
    uint32_t reboot, line_is_free, publish, now_ms, ask, ask_timeout_ms, size;
} step;

static uint8_t received[1 << 20];

static void note(uint32_t kind, uint32_t id, uint32_t a, uint32_t b) {
    const uint32_t fields[] = {kind, id, a, b};
    fwrite(fields, sizeof fields, 1, stdout);
}

static void note_frame(const uint8_t *bytes, size_t size) {
    note(NOTE_FRAME, (uint32_t)size, 0, 0);
    fwrite(bytes, 1, size, stdout);
}

/* Each life is a child of a process that has run no firmware, so nothing survives a reboot.
 * A reboot comes as a step of its own, whose note the parent gives. */
static void live(void (*boot)(void), uint32_t (*round)(const step *)) {
    enum { REBOOTS = 42 };
    for (int status; fork() != 0;) {
        if (wait(&status) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != REBOOTS) {
            exit(status != 0);
        }
        note(NOTE_SLEEP, 0, 0, 0);
        fflush(stdout);
    }
    boot();
    for (step s; fread(&s, sizeof s, 1, stdin) == 1;) {
        if (s.reboot) {
            _exit(REBOOTS);
        }
        if (s.size > sizeof received || fread(received, 1, s.size, stdin) != s.size) {
            abort();
        }
        note(NOTE_SLEEP, round(&s), 0, 0);
        fflush(stdout);
    }
}

#endif
