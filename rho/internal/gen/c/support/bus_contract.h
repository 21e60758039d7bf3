/*
 * An rpc's handler gets a zeroed response. It returns 0 to publish that, any
 * other code to fail the call, or RHO_PENDING to answer later, with N_respond or
 * N_fail and the robohub_core_event_current_tx() that it saw. While it runs,
 * N_user returns the pointer that it was subscribed with.
 *
 * A listener sees each message that decodes, and answers nothing.
 */
