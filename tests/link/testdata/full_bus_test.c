/* A link that finds the default bus full, with the bus code of bus.rho. */
#include "check.h"
#include "protocol_bus.h"
#include "rho/bus.h"
#include "rho/link.h"

enum { BUS_ONLY = 0x300, FILLER = 0x400 };

static unsigned written;

static bool count_frame(const uint8_t *bytes, size_t size, void *user) {
    (void)bytes, (void)size, (void)user;
    written++;
    return true;
}

static void ignore(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)id, (void)payload, (void)size, (void)user;
}

static uint8_t queue[32], rx[RHO_LINK_RX_SIZE(BUS_V1_MAX_LINK_SIZE)], tx[RHO_LINK_TX_SIZE(BUS_V1_MAX_LINK_SIZE)];
static const rho_link_config config = {RHO_LINK_IDS, count_frame, NULL, queue, sizeof queue, rx, sizeof rx, tx, sizeof tx, NULL};
static rho_link link;

/* Each event is either written, or counted and reported. */
#define EXPECT_NO_SILENT_LOSS(publish) \
    do { \
        const unsigned was_written = written, was_unsent = link.unsent; \
        const RoboHubError result = (publish); \
        assert(written - was_written == (result == ROBOHUB_OK)); \
        assert(link.unsent - was_unsent == (result == ROBOHUB_ERR_NO_MEM)); \
        assert(result == ROBOHUB_OK || result == ROBOHUB_ERR_NO_MEM); \
    } while (0)

int main(void) {
    assert(rho_link_init(&link, NULL) == ROBOHUB_ERR_INVALID_ARG);
    assert(rho_link_feed(&link, queue, 3) == 0 && link.lost == 3);
    rho_link_poll(&link);

    /* A listener of the firmware's own must not hide the link's loss. */
    robohub_core_event_subscribe(ALONE_EVENT_ID, ignore, NULL);
    robohub_event_id filler = FILLER;
    while (robohub_core_event_subscribe(filler, ignore, NULL) == ROBOHUB_OK) {
        filler++;
    }

    /* The link needs 9 subscriptions, and gets one more at each turn. */
    for (unsigned room = 0; room <= 9; room++) {
        const Alone alone = {1};
        const Wide wide = {1};
        const AddRequest request = {1};
        const AddResponse response = {1, 2};
        assert(rho_link_init(&link, &config) == (room < 9 ? ROBOHUB_ERR_NO_MEM : ROBOHUB_OK));
        EXPECT_NO_SILENT_LOSS(Alone_publish(&alone));
        EXPECT_NO_SILENT_LOSS(Wide_publish(&wide));
        EXPECT_NO_SILENT_LOSS(Add_publish_request(&request));
        EXPECT_NO_SILENT_LOSS(Add_respond(7, &response));
        EXPECT_NO_SILENT_LOSS(Derived_fail(7, ROBOHUB_ERR_BUSY));
        assert(robohub_core_event_publish(BUS_ONLY, NULL, 0) == ROBOHUB_OK);
        static const uint32_t unsent[] = {5, 4, 3, 2, 2, 2, 2, 2, 1, 0};
        assert(link.unsent == unsent[room]);
        assert(robohub_core_event_unsubscribe(--filler, ignore, NULL) == ROBOHUB_OK);
    }
    return 0;
}
