/* Takes out of a bare list of events those that were torn by the start of another run. */
#include "collapse/chrome/trace.h"

enum { LONGEST_TORN_LINE = 4096 };
enum { MORE_BLOCKS = 15 }; /* so that there is enough to start threads for */

/* A writer that is killed in mid-event leaves half a line, to which the next run adds "[ {...},".
 * Gives the length of that half, or 0 if `line` is not so. */
static size_t torn_length(fk_text line)
{
    size_t next_run =
        line.length ? fk_find(fk_tail(line, 1), "[ {") + 1 : 0; /* FK_NOWHERE wraps to 0 */
    fk_text half = fk_head(line, next_run), whole = fk_trim(fk_tail(line, next_run));
    fk_take_prefix(&half, "[ ");
    bool is_torn =
        fk_starts_with(half, "{") && fk_count_byte(half, '{') > fk_count_byte(half, '}') &&
        fk_count_byte(whole, '{') == fk_count_byte(whole, '}') && fk_ends_with(whole, "},") &&
        fk_contains(whole, "\"ph\"") && !fk_contains(half, "traceEvents");
    return is_torn ? next_run : 0;
}

static void read_more(const trace_source *self, fk_buffer *buffer)
{
    fk_read_bytes(self->reader, buffer, MORE_BLOCKS * self->reader->source.feed->block_size);
}

void fk_trace_fetch(void *source)
{
    trace_source *self = source;
    fk_text waiting = fk_tail(fk_buffer_text(&self->held), self->used);
    if (self->fetched.length || self->has_ended)
        return;
    fk_put(&self->fetched, waiting);
    read_more(self, &self->fetched);
    if (self->fetched.length == waiting.length)
        self->fetched.length = 0;
}

static void refill(trace_source *self, size_t pending)
{
    if (self->fetched.length) {
        FK_SWAP(self->held, self->fetched);
        self->fetched.length = 0;
        return;
    }
    fk_buffer_skip(&self->held, self->used);
    fk_text bytes;
    self->has_ended = !fk_next_bytes(self->reader, pending, &bytes);
    if (!self->has_ended) {
        fk_put(&self->held, bytes);
        read_more(self, &self->held);
    }
}

static void read_lines(trace_source *self, size_t pending)
{
    refill(self, pending);

    /* The last line waits for its ending, if it is short enough to be a torn one. */
    fk_text all = fk_buffer_text(&self->held);
    size_t whole = fk_find_last_byte(all, '\n') + 1; /* FK_NOWHERE wraps to 0 */
    self->used = self->has_ended || all.length - whole > LONGEST_TORN_LINE ? all.length : whole;
    self->lines = fk_head(all, self->used);
}

bool fk_trace_next_bytes(void *source, size_t pending, fk_text *bytes)
{
    trace_source *self = source;
    if (!self->lines.length && !self->has_ended)
        read_lines(self, pending);
    if (fk_has_failed(self->reader) || (self->has_ended && !self->lines.length))
        return false;

    /* A line with a run's start is given by itself, once all before it has been understood. */
    size_t run = fk_find(self->lines, "[ {");
    size_t before =
        run == FK_NOWHERE ? run : fk_find_last_byte(fk_head(self->lines, run), '\n') + 1;
    *bytes = fk_take(&self->lines, before ? before : fk_find_byte(self->lines, '\n'));
    if (!before && *self->is_between_events)
        self->torn_events += fk_take(bytes, torn_length(*bytes)).length > 0;
    return true;
}
