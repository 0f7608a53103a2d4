/* Trace events, and how their spans fold to self time. Times are in nanoseconds. */
#pragma once

#include "collapse/v8/profile.h"
#include "core/map.h"

/* Packed, since an arena does not align for a count. */
typedef struct __attribute__((packed)) trace_counter {
    fk_text series; /* the key in `args` */
    fk_count value;
} trace_counter;

/* One event of the file. Its text is valid only during the call that is given it. */
typedef struct trace_event {
    char phase; /* 0 if it has none, or one of more than a letter */
    fk_text name, category, pid, tid, id;
    int64_t time, duration;
    bool has_time, has_duration;

    /* Of a sample, whose phase is 'P' even if it comes from the list "samples". */
    fk_text frame; /* its key in "stackFrames" */
    fk_text stack; /* or its own frames, root first, each followed by a NUL */
    fk_count weight;
    uint64_t byte; /* where the weight is in the file */

    /* From `args`. */
    fk_text label; /* its "name" */
    bool has_average;
    const trace_counter *counters;
    size_t counter_count;
    const v8_profile *profile; /* what `data` has of one, or NULL */
} trace_event;

typedef struct trace_listener {
    void (*event)(void *context, const trace_event *event);
    void (*stack_frames)(void *context); /* may take the value of that member */
    void (*end_run)(void *context);      /* clocks and thread ids start again after this */
    void *context;
} trace_listener;

typedef enum trace_text {
    TRACE_NAME,
    TRACE_CATEGORY,
    TRACE_PID,
    TRACE_TID,
    TRACE_ID,
    TRACE_FRAME,
    TRACE_LABEL,
    TRACE_TEXT_COUNT
} trace_text;

/* event.c. A parser without a reader is for reading ahead: its JSON is all in the scanner, so texts
 * need no copies and every event lasts. It refuses an event that has part of a profile. */
typedef struct trace_parser {
    fk_reader *reader;
    fk_json *json;
    trace_event blank; /* copying this is quicker than clearing an event */
    fk_buffer texts[TRACE_TEXT_COUNT], stack;
    fk_buffer numbers; /* in `args`: a key, a NUL, a number and a NUL for each */

    /* These hold parts of the events, until the caller frees them. */
    fk_arena arena;
    v8_profile profile;
} trace_parser;

trace_parser fk_trace_parser(fk_reader *reader, fk_json *json);
void fk_trace_parser_free(trace_parser *self);

/* `phase` is the one that the event has unless it says otherwise. */
void fk_trace_read_event(trace_parser *self, trace_event *event, char phase);

/* json.c: streams the reader's input through `json`, which starts as zeros. */
void fk_trace_read_json(fk_reader *reader, fk_json *json, const trace_listener *listener);

/* torn.c: the input, less the events that a killed writer left half written. */
typedef struct trace_source {
    fk_reader *reader;
    const bool *is_between_events; /* of a bare list */
    fk_buffer held;
    fk_text lines;     /* of `held`, that are yet to be given */
    size_t used;       /* of `held`, with those */
    fk_buffer fetched; /* what `held` is to be next, or nothing */
    bool has_ended;
    size_t torn_events;
} trace_source;

/* An fk_json_source. */
bool fk_trace_next_bytes(void *source, size_t pending, fk_text *bytes);

/* Reads further input, to be given later. It may run on another thread while the bytes that were
 * given last are in use. */
void fk_trace_fetch(void *source);

/* ahead.c: the same input, less the events that several threads could read and give to the
 * listener before `json` got to them. */
typedef struct trace_ahead {
    trace_source source;
    fk_json *json;
    const trace_listener *listener;
    size_t threads;
    size_t list_depth; /* the caller sets this while it is between two events, and otherwise 0 */
    fk_text rest;      /* of what the source gave last */
} trace_ahead;

/* An fk_json_source. */
bool fk_trace_read_ahead(void *ahead, size_t pending, fk_text *bytes);

/* samples.c: the sampled profiles of one run. All zeros has none. */
typedef struct trace_frames {
    fk_names keys;
    FK_ARRAY(struct trace_frame) list;
} trace_frames;

typedef struct trace_sample {
    fk_count weight;
    int64_t time;
    fk_name key; /* among the frames'; or FK_NO_NAME if it has its node already */
    fk_node_id node;
    uint64_t byte;
} trace_sample;

void fk_trace_read_frames(trace_frames *frames, fk_reader *reader, fk_json *json);
trace_sample fk_trace_sample(trace_frames *frames, fk_builder *stacks, const trace_event *event);

/* Makes the frames the rows of `calls`, and leaves none. */
void fk_trace_link_frames(trace_frames *frames, fk_call_table *calls);

void fk_trace_fold_samples(fk_call_table *calls, const trace_sample *samples, size_t count);

/* counters.c. `maxima` gathers what the table shows, or is NULL. */
void fk_trace_add_counters(fk_reader *reader, const trace_event *event, fk_table *maxima);

/* For the end of a file: leaves a counter's process in its name only where several have one of that
 * name. The table's values are of `size` bytes. */
void fk_trace_settle_counter_names(fk_table *counters, size_t size);
void fk_trace_settle_maxima(fk_table *maxima);

void fk_trace_merge_counters(fk_table *maxima, const fk_table *later);
void fk_trace_tabulate_counters(fk_table *maxima, fk_buffer *table);

/* Appends a name with a space for each control character. */
void fk_trace_put_on_one_line(fk_buffer *out, fk_text text);

/* A B, E or X event, as it waits for the end of its run: files are not in time order. */
typedef struct trace_mark {
    int64_t start;
    int64_t end;  /* of an X; otherwise TRACE_BEGIN or TRACE_END */
    fk_name name; /* FK_NO_NAME for an E without one */
    union {
        uint32_t position; /* among its thread's marks */
        fk_node_id node;   /* once it is a span */
    };
} trace_mark;

#define TRACE_BEGIN INT64_MIN
#define TRACE_END (INT64_MIN + 1)

/* What had to be made good in a broken trace. */
typedef struct trace_repairs {
    uint64_t ignored, force_closed, unclosed, cut;
} trace_repairs;

/* spans.c: one thread's spans, in time order, with a tree of their own. */
typedef struct trace_spans {
    trace_mark *marks;
    size_t count;
    fk_tree tree;
    FK_ARRAY(uint64_t) self_times; /* by node; the root's means nothing */
    size_t depth;
    trace_repairs repairs;
} trace_spans;

/* Takes over the marks. It needs no reader, and so can run on any thread. */
trace_spans fk_trace_find_spans(trace_mark *marks, size_t count);
void fk_trace_spans_free(trace_spans *spans);

/* Adds their self times. */
void fk_trace_fold_spans(fk_builder *stacks, const trace_spans *spans);

/* Counts are in microseconds. */
#define TRACE_NANOSECOND (FK_ONE / 1000)
