/* The hooks through which the bus and the link use an RTOS mutex. */
#ifndef RHO_LOCK_H
#define RHO_LOCK_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void (*acquire)(void *mutex);
    void (*release)(void *mutex);
    void *mutex;
} rho_lock;

#if defined(__GNUC__) && (defined(__ELF__) || defined(__APPLE__))
#define RHO_WEAK __attribute__((__weak__))
#endif

/* Weak functions let the runtime's own files share one copy. */
#if defined(RHO_WEAK) && defined(RHO_RUNTIME_SOURCE)
#define RHO_LOCK_FUNCTION RHO_WEAK
void rho_lock_acquire(const rho_lock *rho_hooks);
void rho_lock_release(const rho_lock *rho_hooks);
#else
#define RHO_LOCK_FUNCTION static inline
#endif

/* Both do nothing when there is no lock. */
RHO_LOCK_FUNCTION void rho_lock_acquire(const rho_lock *rho_hooks) {
    if (rho_hooks) {
        rho_hooks->acquire(rho_hooks->mutex);
    }
}

RHO_LOCK_FUNCTION void rho_lock_release(const rho_lock *rho_hooks) {
    if (rho_hooks) {
        rho_hooks->release(rho_hooks->mutex);
    }
}

#ifdef __cplusplus
}
#endif

#endif
