/* The bus, used straight and through generated code, with no link. */
#include "node.h"

#if RHO_BUS_MAX_SUBSCRIPTIONS < 64 || RHPROTO_MAX_SUBSCRIBERS < 4
#error "a table has shrunk"
#endif

static int depth, locks;
static void acquire(void *mutex) { ++*(int *)mutex, locks++; }
static void release(void *mutex) { --*(int *)mutex; }

static void on_event(robohub_event_id id, const void *payload, rh_size size, void *user) {
    assert(id == 0x0300 && size == 1);
    *(int *)user = *(const uint8_t *)payload + robohub_core_event_current_tx();
}

static void on_status(const Status *status, void *user) { *(int *)user = status->b; }
static void on_response(const MoveResponse *response, void *user) { *(int *)user = response->total; }

static int doubled(const MoveRequest *request, MoveResponse *response, MoveError *error) {
    assert(error->limit == 0 && Move_user() == &depth);
    response->total = 2 * request->steps;
    return 0;
}

void check_bus(void) {
    static const rho_lock lock = {acquire, release, &depth};
    rho_bus_set_lock(&lock);
    rho_lock_acquire(&lock);
    rho_lock_release(&lock);

    int heard = 0;
    const robohub_event_handler handler = on_event;
    assert(robohub_core_event_subscribe(0x0300, handler, &heard) == ROBOHUB_OK && robohub_core_event_subscribers(0x0300) == 1);
    assert(robohub_core_event_publish(0x0300, "\x05", 1) == ROBOHUB_OK && heard == 5);
    assert(robohub_core_event_publish_with_tx(0x0300, 100, "\x05", 1) == ROBOHUB_OK && heard == 105);
    assert(robohub_core_event_unsubscribe(0x0300, on_event, &heard) == ROBOHUB_OK && robohub_core_event_subscribers(0x0300) == 0);

    const Status_listener listener = on_status;
    assert(Status_subscribe(listener, &heard) == ROBOHUB_OK && Status_publish(&known_status) == ROBOHUB_OK && heard == -2);
    assert(Status_unsubscribe(listener, &heard) == ROBOHUB_OK && Status_publish(NULL) == ROBOHUB_ERR_INVALID_ARG);

    const Move_handler move = doubled;
    assert(Move_subscribe(move, &depth) == ROBOHUB_OK && MoveResponse_subscribe(on_response, &heard) == ROBOHUB_OK);
    assert(Move_publish_request(&(MoveRequest){21}) == ROBOHUB_OK && heard == 42);
    assert(Move_publish_response(&(MoveResponse){7}) == ROBOHUB_OK && heard == 7);
    assert(Move_unsubscribe(move, &depth) == ROBOHUB_OK && MoveResponse_unsubscribe(on_response, &heard) == ROBOHUB_OK);
    assert(depth == 0 && locks > 1);

    const RoboHubError codes[] = {
        ROBOHUB_OK, ROBOHUB_ERR_FAIL, ROBOHUB_ERR_INVALID_ARG, ROBOHUB_ERR_TIMEOUT, ROBOHUB_ERR_NO_MEM, ROBOHUB_ERR_NOT_SUPPORTED,
        ROBOHUB_ERR_BUSY, ROBOHUB_ERR_NOT_FOUND, ROBOHUB_ERR_IO, ROBOHUB_ERR_PROTOCOL, ROBOHUB_ERR_STATE,
    };
    for (int i = 0; i <= 10; i++) assert(codes[i] == -i);
    assert(ROBOHUB_ERR_UNKNOWN == -100 && RHO_FAILURE_EVENT_ID == 0x0FFF && RHO_FAILURE_HEADER_SIZE == 5);
}
