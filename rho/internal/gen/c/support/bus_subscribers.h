typedef void (*rho_callback)(void);
typedef rho_bus_result (*rho_receiver)(robohub_event_id, const void *, rh_size, void *);

/* Each has its own subscription on the bus, which keeps them in order. A free one has no callback. */
typedef struct {
    rho_callback callback;
    void *user;
} rho_subscriber;

/* What to tell a bus of a payload that does not decode. One of another version is another handler's, and no error. */
static RoboHubError rho_refusal(const void *payload, rh_size size, uint8_t version)
{
    return payload != NULL && size > 0 && *(const uint8_t *)payload != version ? ROBOHUB_OK : ROBOHUB_ERR_PROTOCOL;
}

/* Returns the subscriber, or else a free place, or else null. */
static rho_subscriber *rho_find(rho_subscriber *table, rho_callback callback, const void *user)
{
    rho_subscriber *vacant = NULL;
    for (rho_subscriber *place = table; place != table + RHPROTO_MAX_SUBSCRIBERS; place++) {
        if (place->callback == NULL) vacant = place;
        else if (place->callback == callback && place->user == user) return place;
    }
    return vacant;
}

static RoboHubError rho_subscribe(rho_callback callback, void *user, rho_subscriber *table, robohub_event_id id, rho_receiver receiver)
{
    if (callback == NULL) return ROBOHUB_ERR_INVALID_ARG;
    rho_subscriber *subscriber = rho_find(table, callback, user);
    if (subscriber == NULL) return ROBOHUB_ERR_NO_MEM;
    if (subscriber->callback != NULL) return ROBOHUB_OK;
    subscriber->callback = callback;
    subscriber->user = user;
    const RoboHubError result = robohub_core_event_subscribe(id, receiver, subscriber);
    if (result != ROBOHUB_OK) subscriber->callback = NULL;
    return result;
}

static RoboHubError rho_unsubscribe(rho_callback callback, void *user, rho_subscriber *table, robohub_event_id id, rho_receiver receiver)
{
    if (callback == NULL) return ROBOHUB_ERR_INVALID_ARG;
    rho_subscriber *subscriber = rho_find(table, callback, user);
    if (subscriber == NULL || subscriber->callback == NULL) return ROBOHUB_ERR_NOT_FOUND;
    const RoboHubError result = robohub_core_event_unsubscribe(id, receiver, subscriber);
    subscriber->callback = NULL;
    return result;
}
