/*
 * N_call(channel, request, callback, user, timeout_ms) calls the edge. If it returns 0,
 * the callback runs exactly once, from rho_channel_poll. Its response is null unless
 * its code is 0, and its error is null unless the edge sent one.
 */
