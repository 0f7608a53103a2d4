#include "core/thread.h"

#include "core/memory.h"

#include <sched.h>
#include <unistd.h>

enum {
    /* Reading is serial, so more threads than this mostly wait, and each holds a profile. */
    USUAL_MAX_THREADS = 8,
    MAX_THREADS = 256,
    STACK_SIZE = 256 << 10,
};

static size_t processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t fk_thread_count(size_t asked)
{
    size_t count = asked ? asked : processor_count();
    return FK_MIN(count, asked ? MAX_THREADS : USUAL_MAX_THREADS);
}

bool fk_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
