#include "check.h"
#include "rho/bus.h"

static char a[] = "a", b[] = "b", c[] = "c";

static void note(robohub_event_id id, const void *payload, rh_size size, void *user) {
    LOG("%s", (const char *)user);
    log_event(id, robohub_core_event_current_tx(), payload, size);
}

static void nest(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)id, (void)user;
    robohub_core_event_publish(1, payload, size);
}

/* Removes an earlier subscription, itself and a later one, and adds another. */
static void rearrange(robohub_event_id id, const void *payload, rh_size size, void *user) {
    (void)payload, (void)size;
    assert(robohub_core_event_unsubscribe(id, note, a) == ROBOHUB_OK);
    assert(robohub_core_event_unsubscribe(id, rearrange, user) == ROBOHUB_OK);
    assert(robohub_core_event_unsubscribe(id, note, c) == ROBOHUB_OK);
    assert(robohub_core_event_subscribe(id, note, a) == ROBOHUB_OK);
}

static void test_order_and_repeats(void) {
    robohub_core_event_subscribe(1, note, b);
    robohub_core_event_subscribe(1, note, a);
    assert(robohub_core_event_subscribe(1, note, b) == ROBOHUB_OK);
    assert(robohub_core_event_subscribers(1) == 2 && robohub_core_event_subscribers(2) == 0);
    robohub_core_event_publish_with_tx(1, 7, "\x2a", 1);
    assert(robohub_core_event_publish(2, NULL, 0) == ROBOHUB_OK);
    EXPECT_LOG("b1/7:2a a1/7:2a ");
}

static void test_each_dispatch_has_its_tx_id(void) {
    robohub_core_event_subscribe(2, nest, NULL);
    robohub_core_event_subscribe(2, note, c);
    robohub_core_event_publish_with_tx(2, 9, NULL, 0);
    EXPECT_LOG("b1/0: a1/0: c2/9: ");
    assert(robohub_core_event_current_tx() == 0);
}

static void test_changes_during_a_dispatch(void) {
    robohub_core_event_subscribe(3, note, a);
    robohub_core_event_subscribe(3, rearrange, NULL);
    robohub_core_event_subscribe(3, note, b);
    robohub_core_event_subscribe(3, note, c);
    robohub_core_event_publish(3, NULL, 0);
    EXPECT_LOG("a3/0: b3/0: ");
    robohub_core_event_publish(3, NULL, 0);
    EXPECT_LOG("b3/0: a3/0: ");
}

static void test_refusals(void) {
    assert(robohub_core_event_subscribe(1, NULL, a) == ROBOHUB_ERR_INVALID_ARG);
    assert(robohub_core_event_unsubscribe(1, NULL, a) == ROBOHUB_ERR_INVALID_ARG);
    assert(robohub_core_event_unsubscribe(1, note, c) == ROBOHUB_ERR_NOT_FOUND);
    assert(robohub_core_event_publish(1, NULL, 1) == ROBOHUB_ERR_INVALID_ARG);
    for (robohub_event_id taken = 6; taken < RHO_BUS_MAX_SUBSCRIPTIONS; taken++) {
        assert(robohub_core_event_subscribe(taken, note, a) == ROBOHUB_OK);
    }
    assert(robohub_core_event_subscribe(4, note, a) == ROBOHUB_ERR_NO_MEM);
    assert(robohub_core_event_subscribe(1, note, a) == ROBOHUB_OK);
    assert(robohub_core_event_unsubscribe(1, note, a) == ROBOHUB_OK);
    assert(robohub_core_event_subscribe(4, note, a) == ROBOHUB_OK);
}

int main(void) {
    test_order_and_repeats();
    test_each_dispatch_has_its_tx_id();
    test_changes_during_a_dispatch();
    test_refusals();
    return 0;
}
