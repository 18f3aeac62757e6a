#include "base/bell.h"

#include "base/thread.h"

#include <math.h>
#include <sched.h>

#define MOMENT 200e-6 /* seconds, as are the others */

/* A listener yields its core, and where others want it that can be for a whole time slice, while a
 * sleeper would have been woken at once. So after hearing this late, nobody listens for a while. */
#define LATE 500e-6
#define LONGEST_DEAFNESS 1.0
enum { DEAFNESS_PER_LATENESS = 16 };

void ferry_bell_listen(ferry_bell *bell, pthread_mutex_t *lock)
{
    double start = ferry_clock();
    if (start < bell->deaf_until)
        return;
    unsigned rings = bell->rings;
    bell->listeners++;
    pthread_mutex_unlock(lock);
    while (bell->rings == rings && ferry_clock() - start < MOMENT)
        sched_yield();
    ferry_lock(lock);
    if (bell->rings == rings) {
        bell->listeners--;
        return;
    }
    double now = ferry_clock(), lateness = now - bell->rung_at;
    if (lateness > LATE)
        bell->deaf_until = now + fmin(DEAFNESS_PER_LATENESS * lateness, LONGEST_DEAFNESS);
}

void ferry_bell_ring(ferry_bell *bell)
{
    if (!bell->listeners)
        return;
    bell->listeners = 0;
    bell->rung_at = ferry_clock();
    bell->rings++;
}
