static uint8_t rho_store_for_buffers[sizeof(rho_first_for_buffers) + sizeof(rho_second_for_buffers) + rho_spare_for_buffers] __attribute__((__aligned__(8)));

/* Returns null unless there is room for that capacity, and then for that length. */
static void *rho_take_for_buffers(size_t capacity, size_t length)
{
    if (RHO_VALUE_OF_ROOM(capacity) + RHO_VALUE_OF_ROOM(length) > sizeof rho_store_for_buffers - rho_used_for_buffers) return NULL;
    rho_used_for_buffers += RHO_VALUE_OF_ROOM(capacity);
    return rho_store_for_buffers + rho_used_for_buffers - RHO_VALUE_OF_ROOM(capacity);
}
