static inline void rho_clear_slots(void *slots, size_t used, size_t bound, size_t size)
{
    __builtin_memset((uint8_t *)slots + used * size, 0, (bound - used) * size);
}
