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

/* Both do nothing when there is no lock. */
static inline void rho_lock_acquire(const rho_lock *lock) {
    if (lock) {
        lock->acquire(lock->mutex);
    }
}

static inline void rho_lock_release(const rho_lock *lock) {
    if (lock) {
        lock->release(lock->mutex);
    }
}

#ifdef __cplusplus
}
#endif

#endif
