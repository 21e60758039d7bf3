/*
 * Publishes a failed call. Any detail is already in out, after room for the header.
 * For RHO_PENDING it is empty, which tells a link that an answer will follow.
 */
static RoboHubError rho_fail_with(uint16_t tx_id, int code, uint8_t *out, size_t detail_size)
{
    const uint32_t bits = (uint32_t)code;
    out[0] = 1;
    for (unsigned i = 0; i < 4; i++) out[1 + i] = (uint8_t)(bits >> 8 * i);
    const size_t size = code == RHO_PENDING ? 0 : RHO_FAILURE_HEADER_SIZE + detail_size;
    return robohub_core_event_publish_with_tx(RHO_FAILURE_EVENT_ID, tx_id, out, (rh_size)size);
}

static RoboHubError rho_fail(uint16_t tx_id, int code)
{
    uint8_t out[RHO_FAILURE_HEADER_SIZE];
    return rho_fail_with(tx_id, code, out, 0);
}
