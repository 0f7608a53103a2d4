/* Reads a list of events on several threads.
 *
 * The text is cut into parts where an event seems to end. If a part starts between two events, and
 * reads as nothing but whole events, the next part starts between two events as well. From the
 * first part that does not, the text goes to the one parser that deals with every oddity and fault.
 * So a wrong guess costs only time. */
#include "collapse/chrome/trace.h"
#include "core/in_order.h"
#include "core/thread.h"

enum { PARTS_IN_BLOCK = 8, SHORT_EVENT = 80, LONGEST_OPENING = 32 };

/* The length up to the first "}," from `start` on that `opening` follows, or 0 if there is none. */
static size_t find_cut(fk_text text, size_t start, fk_text opening)
{
    for (size_t skip; (skip = fk_find(fk_tail(text, start), "},")) != FK_NOWHERE;) {
        start += skip + 2;
        if (fk_equal(fk_head(fk_trim_start(fk_tail(text, start)), opening.length), opening))
            return start;
    }
    return 0;
}

typedef struct plan {
    trace_ahead *ahead;
    FK_ARRAY(fk_text) texts; /* of the parts */
    uint64_t first_byte;
} plan;

typedef struct part {
    size_t length;
    fk_json json;
    trace_parser parser;
    FK_ARRAY(trace_event) events;
} part;

static void read_part(void *context, void *item, size_t number)
{
    const plan *all = context;
    part *self = item;
    fk_text text = all->texts.items[number];
    self->length = text.length;
    self->json = (fk_json){.is_lenient = true, .depth = all->ahead->list_depth};
    self->parser = fk_trace_parser(NULL, &self->json);
    fk_json_leave_out(&self->json,
                      all->first_byte + (uint64_t)(text.data - all->texts.items[0].data), 0);
    fk_json_restart(&self->json.scanner, "]");
    fk_json_add_bytes(&self->json.scanner, text);
    FK_RESERVE(self->events, text.length / SHORT_EVENT);
    while (fk_json_peek(&self->json) == FK_JSON_OBJECT) {
        FK_RESERVE(self->events, self->events.count + 1);
        fk_trace_read_event(&self->parser, &self->events.items[self->events.count++], 0);
    }
}

static bool give_part(void *context, void *item)
{
    const plan *all = context;
    trace_ahead *ahead = all->ahead;
    const part *self = item;
    if (self->json.status != FK_JSON_CUT || self->json.depth != ahead->list_depth ||
        !fk_json_awaits_item(&self->json.scanner))
        return false;
    for (size_t i = 0; i < self->events.count && !fk_has_failed(ahead->source.reader); i++)
        if (self->events.items[i].phase)
            ahead->listener->event(ahead->listener->context, &self->events.items[i]);
    fk_take(&ahead->rest, self->length);
    fk_json_leave_out(ahead->json, self->length, self->json.scanner.line_breaks);
    return true;
}

static void free_part(void *context, void *item, size_t lane)
{
    (void)context, (void)lane;
    part *self = item;
    fk_json_free(&self->json);
    fk_trace_parser_free(&self->parser);
    free(self->events.items);
}

static void read_parts(trace_ahead *self)
{
    plan all = {self, .first_byte = self->json->bytes_before};
    size_t size = self->source.reader->source.feed->block_size / PARTS_IN_BLOCK;
    /* A writer's events start with the same key, which the objects within them mostly do not. */
    fk_text rest = self->rest, opening = fk_head(fk_trim_start(rest), LONGEST_OPENING);
    opening = fk_head(opening, fk_find_byte(opening, ':'));
    for (size_t cut; rest.length > size && (cut = find_cut(rest, size, opening));)
        FK_PUSH(all.texts, fk_take(&rest, cut));
    if (all.texts.count > PARTS_IN_BLOCK) {
        fk_task fetching = {0};
        fk_task_start(&fetching, fk_trace_fetch, &self->source);
        fk_run_in_order(&(fk_stages){sizeof(part), &all, read_part, give_part, free_part},
                        all.texts.count, FK_MIN(self->threads, all.texts.count));
        fk_task_finish(&fetching);
    }
    free(all.texts.items);
}

bool fk_trace_read_ahead(void *ahead, size_t pending, fk_text *bytes)
{
    trace_ahead *self = ahead;
    if (self->threads == 1)
        return fk_trace_next_bytes(&self->source, pending, bytes);
    if (!self->rest.length && !fk_trace_next_bytes(&self->source, pending, &self->rest))
        return false;
    size_t cut = 0;
    if (self->list_depth && fk_json_awaits_item(&self->json->scanner))
        read_parts(self);
    else /* small steps, until the parser is between two events */
        cut = find_cut(self->rest, FK_MIN(pending, self->rest.length), FK_TEXT("{"));
    *bytes = fk_take(&self->rest, cut ? cut : self->rest.length);
    return !fk_has_failed(self->source.reader);
}
