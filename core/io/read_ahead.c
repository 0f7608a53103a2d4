/* Runs a stream on a thread of its own, so that decompressing overlaps with parsing. */
#include "core/io/stream.h"
#include "core/thread.h"

enum { SLOTS = 8, SLOT_SIZE = 128 << 10 };

typedef struct slot {
    ssize_t length; /* or the stream's ending */
    char bytes[SLOT_SIZE];
} slot;

typedef struct read_ahead {
    fk_stream stream;
    fk_stream *below;
    fk_log log; /* the cause of a bad ending */
    fk_task filler;
    size_t offset; /* in the slot that is being emptied */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, emptied; /* slots, ever */
    bool is_closing;
    slot slots[SLOTS];
} read_ahead;

static void fill_slots(void *argument)
{
    read_ahead *self = argument;
    pthread_mutex_lock(&self->lock);
    for (ssize_t length = 1; length > 0 && !self->is_closing;) {
        if (self->filled - self->emptied == SLOTS) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        slot *next = &self->slots[self->filled % SLOTS];
        pthread_mutex_unlock(&self->lock);
        length = next->length = self->below->read(self->below, next->bytes, SLOT_SIZE, &self->log);
        pthread_mutex_lock(&self->lock);
        self->filled++;
        pthread_cond_signal(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
}

static ssize_t read_slots(fk_stream *stream, char *into, size_t size, fk_log *log)
{
    read_ahead *self = (read_ahead *)stream;
    pthread_mutex_lock(&self->lock);
    while (self->emptied == self->filled)
        pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);

    const slot *next = &self->slots[self->emptied % SLOTS];
    if (next->length < 0)
        fk_set_error(log, "%s", self->log.error);
    if (next->length <= 0)
        return next->length;
    size = FK_MIN(size, (size_t)next->length - self->offset);
    memcpy(into, next->bytes + self->offset, size);
    if ((self->offset += size) == (size_t)next->length) {
        self->offset = 0;
        pthread_mutex_lock(&self->lock);
        if (self->filled - ++self->emptied == SLOTS / 2) /* each waking costs the reader */
            pthread_cond_signal(&self->changed);
        pthread_mutex_unlock(&self->lock);
    }
    return (ssize_t)size;
}

static void close_read_ahead(fk_stream *stream)
{
    read_ahead *self = (read_ahead *)stream;
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    fk_task_finish(&self->filler);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->changed);
    self->below->close(self->below);
    free(self);
}

fk_stream *fk_read_ahead_stream(fk_stream *below)
{
    read_ahead *self = fk_alloc_zeroed(1, sizeof *self);
    self->stream = (fk_stream){read_slots, close_read_ahead};
    self->below = below;
    if (pthread_mutex_init(&self->lock, NULL) || pthread_cond_init(&self->changed, NULL))
        fk_out_of_memory();
    if (fk_task_start(&self->filler, fill_slots, self))
        return &self->stream;
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->changed);
    free(self);
    return below;
}
