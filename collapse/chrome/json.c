/* Finds the events in Trace Event JSON: a list of them, or an object with one under "traceEvents".
 *
 * Tracers append to the list and are killed, so it may end anywhere, have a comma too many, or be
 * followed by the '[' of another run. To the scanner, that '[' opens a list within the list. */
#include "collapse/chrome/trace.h"
#include "core/thread.h"

typedef struct parser {
    fk_reader *reader;
    fk_json *json;
    const trace_listener *listener;
    bool is_in_object; /* the one around the list */
    bool is_in_event, is_between_events, has_list;
    trace_parser events;
    trace_ahead ahead;
} parser;

static void read_event(parser *self, char phase)
{
    trace_event event;
    self->is_between_events = false;
    fk_trace_read_event(&self->events, &event, phase);
    self->is_in_event = self->json->status != FK_JSON_SOUND;
    self->is_between_events = !self->is_in_object;
    if (event.phase && !self->is_in_event)
        self->listener->event(self->listener->context, &event);
    if (event.profile)
        fk_v8_free(&self->events.profile);
    if (self->events.arena.used)
        fk_arena_free(&self->events.arena);
}

static void read_events(parser *self)
{
    fk_json *json = self->json;
    size_t outside = json->depth, open = 1;
    self->has_list = true;
    fk_json_take(json);
    while (open && !fk_has_failed(self->reader)) {
        self->ahead.list_depth = outside + 1;
        fk_json_kind kind = fk_json_peek(json);
        self->ahead.list_depth = 0;
        if (kind == FK_JSON_OBJECT) {
            json->depth = outside + 1; /* runs do not nest, however many there are */
            read_event(self, 0);
        } else if (kind != FK_JSON_NOTHING) {
            fk_json_take(json);
            open += (size_t)((kind == FK_JSON_LIST) - (kind == FK_JSON_CLOSE));
            json->depth = FK_MAX(json->depth, outside + (open > 0));
            if (kind == FK_JSON_LIST)
                self->listener->end_run(self->listener->context);
        } else if (!self->is_in_event && /* "},]" and "}[" are not JSON */
                   fk_json_resume(json, "[]", self->is_in_object ? "}]" : "]")) {
            open = 1;
        } else {
            return;
        }
    }
    json->depth = outside;
}

static void read_object(parser *self)
{
    fk_json *json = self->json;
    self->is_in_object = true;
    self->is_between_events = false;
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "stackFrames")) {
            self->listener->stack_frames(self->listener->context);
        } else if (fk_is(key, "samples")) {
            FK_EACH_ITEM(i, json)
                read_event(self, 'P');
        } else if (fk_is(key, "traceEvents") && fk_json_peek(json) == FK_JSON_LIST) {
            read_events(self);
        }
    }
    self->is_in_object = json->status != FK_JSON_SOUND;
    self->is_between_events = true;
}

/* A bare list may end anywhere, but an object that does has lost something. */
static void warn_of_cuts(const parser *self, size_t torn_events)
{
    fk_reader *reader = self->reader;
    if (torn_events)
        fk_reader_warn(reader, FK_CUT_EVENT,
                       "dropped %zu event%s cut short by the start of another run", torn_events,
                       fk_plural(torn_events));
    const char *cause = self->is_in_event ? "it is cut short inside an event, which is dropped"
                                          : "it is cut short; using the events that it holds";
    if (self->is_in_object || self->is_in_event)
        fk_reader_warn(reader, self->is_in_object ? FK_CUT_SHORT : FK_CUT_EVENT, "%s", cause);
}

static void check(fk_reader *reader, const fk_json *json)
{
    if (json->status == FK_JSON_SOUND || json->status == FK_JSON_CUT || fk_has_failed(reader))
        return;
    reader->source.is_at_end = false; /* it may be, as the last line was held back */
    reader->source.place.line = json->error_line;
    fk_reader_fail(reader, "%s", json->error);
}

void fk_trace_read_json(fk_reader *reader, fk_json *json, const trace_listener *listener)
{
    parser self = {reader, json, listener, .is_between_events = true,
                   .events = fk_trace_parser(reader, json)};
    self.ahead = (trace_ahead){{reader, &self.is_between_events},
                               json,
                               listener,
                               fk_thread_count((size_t)reader->options->threads)};
    *json = (fk_json){fk_trace_read_ahead, &self.ahead, .is_lenient = true};
    for (fk_json_kind kind; !fk_has_failed(reader) && (kind = fk_json_peek(json));) {
        if (kind == FK_JSON_OBJECT)
            read_object(&self);
        else if (kind == FK_JSON_LIST)
            read_events(&self);
        else
            fk_json_take(json);
        check(reader, json);
        listener->end_run(listener->context);
    }
    check(reader, json);
    if (!self.has_list && !reader->records && !reader->options->format)
        fk_reader_fail(reader,
                       "this is JSON, but %s a Chrome trace or a profile from V8, speedscope, "
                       "the Firefox Profiler or GHC",
                       json->status ? "cut short before any sign of" : "not");
    if (!fk_has_failed(reader))
        warn_of_cuts(&self, self.ahead.source.torn_events);

    fk_json_free(json);
    fk_buffer_free(&self.ahead.source.held);
    fk_buffer_free(&self.ahead.source.fetched);
    fk_trace_parser_free(&self.events);
}
