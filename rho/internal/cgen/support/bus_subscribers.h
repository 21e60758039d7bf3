typedef void (*rho_callback)(void);
typedef void (*rho_receiver)(robohub_event_id, const void *, rh_size, void *);

/* Each has its own subscription on the bus, which keeps them in order. A free one is all null. */
typedef struct {
    rho_callback callback;
    void *user;
} rho_subscriber;

static rho_subscriber *rho_find(rho_subscriber *table, rho_callback callback, const void *user)
{
    for (size_t i = 0; i < RHPROTO_MAX_SUBSCRIBERS; i++) {
        if (table[i].callback == callback && table[i].user == user) return &table[i];
    }
    return NULL;
}

static RoboHubError rho_subscribe(rho_callback callback, void *user, rho_subscriber *table, robohub_event_id id, rho_receiver receiver)
{
    if (callback == NULL) return ROBOHUB_ERR_INVALID_ARG;
    if (rho_find(table, callback, user) != NULL) return ROBOHUB_OK;
    rho_subscriber *subscriber = rho_find(table, NULL, NULL);
    if (subscriber == NULL) return ROBOHUB_ERR_NO_MEM;
    subscriber->callback = callback;
    subscriber->user = user;
    const RoboHubError result = robohub_core_event_subscribe(id, receiver, subscriber);
    if (result != ROBOHUB_OK) {
        subscriber->callback = NULL;
        subscriber->user = NULL;
    }
    return result;
}

static RoboHubError rho_unsubscribe(rho_callback callback, void *user, rho_subscriber *table, robohub_event_id id, rho_receiver receiver)
{
    if (callback == NULL) return ROBOHUB_ERR_INVALID_ARG;
    rho_subscriber *subscriber = rho_find(table, callback, user);
    if (subscriber == NULL) return ROBOHUB_ERR_NOT_FOUND;
    const RoboHubError result = robohub_core_event_unsubscribe(id, receiver, subscriber);
    subscriber->callback = NULL;
    subscriber->user = NULL;
    return result;
}
