#include "core/relay.h"

#include "core/memory.h"
#include "core/thread.h"

enum { SLOTS = 32 };

struct fk_relay {
    void (*consume)(void *context, void *item);
    void *context;
    fk_task consumer;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t passed, taken;
    void *slots[SLOTS];
};

static void *take(fk_relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->taken == relay->passed)
        pthread_cond_wait(&relay->changed, &relay->lock);
    void *item = relay->slots[relay->taken++ % SLOTS];
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    return item;
}

static void put(fk_relay *relay, void *item)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->passed - relay->taken == SLOTS)
        pthread_cond_wait(&relay->changed, &relay->lock);
    relay->slots[relay->passed++ % SLOTS] = item;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
}

static void consume_all(void *argument)
{
    fk_relay *relay = argument;
    for (void *item; (item = take(relay));)
        relay->consume(relay->context, item);
}

fk_relay *fk_relay_start(void (*consume)(void *context, void *item), void *context,
                         bool uses_thread)
{
    fk_relay *relay = fk_alloc(1, sizeof *relay);
    *relay = (fk_relay){consume, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    if (uses_thread)
        fk_task_start(&relay->consumer, consume_all, relay);
    return relay;
}

void fk_relay_pass(fk_relay *relay, void *item)
{
    if (relay->consumer.is_running)
        put(relay, item);
    else
        relay->consume(relay->context, item);
}

void fk_relay_finish(fk_relay *relay)
{
    if (relay->consumer.is_running)
        put(relay, NULL);
    fk_task_finish(&relay->consumer);
    pthread_mutex_destroy(&relay->lock);
    pthread_cond_destroy(&relay->changed);
    free(relay);
}
