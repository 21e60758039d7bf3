#include "answers.h"
#include "check.h"
#include "rho/frame.h"

#define LONGEST 500

static void test_frame(rho_frame sent, const uint8_t *known, size_t size)
{
    static uint8_t buffer[1 + RHO_FRAME_SIZE(LONGEST)];
    CHECK(size <= RHO_FRAME_SIZE((size_t)sent.size));
    CHECK(rho_frame_encode(&sent, buffer + 1, size - 1) == 0);
    CHECK(rho_frame_encode(&sent, buffer + 1, size) == size && SAME(buffer + 1, known, size));

    rho_unframer unframer;
    rho_frame got = {0, 0, 0, NULL};
    rho_unframer_init(&unframer, buffer + 1, RHO_UNFRAMER_SIZE((size_t)sent.size));
    for (size_t i = 0; i < size; i++) {
        CHECK(!rho_unframer_push(&unframer, i == 1 ? (uint8_t)(known[i] ^ 4) : known[i], &got));
    }
    CHECK(rho_unframer_feed(&unframer, &known, &size, &got) && size == 0 && unframer.dropped == 1);
    CHECK(got.msg_id == sent.msg_id && got.tx_id == sent.tx_id && got.size == sent.size);
    CHECK(SAME(got.payload, sent.payload, sent.size));
}

void test_framer(void)
{
    static const uint8_t payload[] = {0xFF, 0x00};
    test_frame((rho_frame){0x0201, 7, sizeof payload, payload}, answer_frame, sizeof answer_frame);

#define TEST_RUN(size) test_frame((rho_frame){0xFEDC, 0xBA98, size, answer_run}, answer_run_##size, sizeof answer_run_##size)
    TEST_RUN(0);
    TEST_RUN(251);
    TEST_RUN(252);
    TEST_RUN(253);
    TEST_RUN(500);
}
