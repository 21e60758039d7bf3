/*
 * Messages lie in one static buffer in place of the stack. A function that takes from it holds
 * the bus's lock until it returns, so the buffer is freed in the order in which it was taken.
 */
#ifdef __cplusplus
extern "C" {
#endif
void rho_lock_for_buffers(void);
void rho_unlock_for_buffers(void);
#ifdef __cplusplus
}
#endif

/* It has room for a handler or listener that publishes. This adds room for a longer chain of them. */
#ifndef RHPROTO_SPARE_BUFFER
#define RHPROTO_SPARE_BUFFER 0
#endif
enum { rho_spare_for_buffers = RHPROTO_SPARE_BUFFER };
#undef RHPROTO_SPARE_BUFFER

#define RHO_VALUE_OF_ROOM(size) (((size) + (size_t)7) / 8 * 8)

static size_t rho_used_for_buffers;

static size_t rho_enter_for_buffers(void)
{
    rho_lock_for_buffers();
    return rho_used_for_buffers;
}

static void rho_leave_for_buffers(const size_t *size)
{
    /* The same bytes are next used as another type. */
    __asm__ volatile("" ::: "memory");
    rho_used_for_buffers = *size;
    rho_unlock_for_buffers();
}
