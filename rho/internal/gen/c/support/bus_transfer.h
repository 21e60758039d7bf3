/*
 * A transfer's handler has four callbacks, of which only `piece` is needed. Each returns 0,
 * or a code that fails the call. Once `begin` has agreed, either `finish` or `abort` runs.
 *
 * An upload gives `piece` its bytes in order and once. RHO_PENDING from that or from
 * `begin` holds the sender back until rho_channel_resume(tx_id). A download asks `piece`
 * for *size bytes, perhaps again. It lowers *size at the end, or returns RHO_PENDING to
 * be asked later. RHO_PENDING from `finish` promises N_respond or N_fail.
 */
