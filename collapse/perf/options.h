/* What perf's text and its binary recordings have in common. */
#pragma once

#include "collapse/perf/events.h"
#include "symbols/symbolizer.h"

/* The format's state starts with these. */
typedef struct fk_perf_options {
    fk_perf_events events;
    bool pid, tid, no_comm;
    bool kernel, jit, all, addrs;
    bool adds_inlines, drops_inlines; /* --inline and --no-inline */
    bool context, srcline;
    fk_symbolizer_options symbols;
} fk_perf_options;

/* For fk_format's `end_file`. */
static inline void fk_end_perf_file(fk_reader *reader)
{
    fk_describe_events(reader, &((fk_perf_options *)reader->state)->events);
}
