/* Listening for news for a moment, before sleeping on a condition. Waking a thread takes tens of
 * microseconds, which is more than many tasks do. One lock guards a bell and what it tells of. */
#ifndef FERRY_BASE_BELL_H
#define FERRY_BASE_BELL_H

#include <pthread.h>
#include <stdatomic.h>

/* Zeroed, it is ready. */
typedef struct {
    atomic_uint rings;
    unsigned listeners; /* who have not been rung for */
    double rung_at, deaf_until;
} ferry_bell;

/* Releases the lock until the bell rings or the moment is over, which may be at once. */
void ferry_bell_listen(ferry_bell *bell, pthread_mutex_t *lock);

void ferry_bell_ring(ferry_bell *bell);

#endif
