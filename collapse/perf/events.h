/* A recording's events, as metrics. Counts of different events cannot be added up, so one is kept:
 * the one that is asked for, or else the first. Tracepoints are kept along with the first. */
#pragma once

#include "collapse/reader.h"

/* The events that one file has, or all the files that were kept. All zeros has none. */
typedef struct fk_perf_seen {
    char *first; /* the name of the first; it never changes once it is set */
    fk_table tallies;
    bool is_quiet; /* nothing is to be said of those that were left out */
} fk_perf_seen;

/* One for a run, which starts as zeros but for the options. Readers only look at it: they note what
 * they meet in the file's. */
typedef struct fk_perf_events {
    const char *filter;  /* --event-filter, or NULL */
    bool counts_samples; /* --samples */
    bool is_asked_for;   /* by --metric */
    fk_perf_seen seen;
} fk_perf_events;

/* One for each reader, which starts as zeros but for the first two. */
typedef struct fk_perf_event_chooser {
    fk_reader *reader;
    const fk_perf_events *shared;
    fk_table seen;
    struct fk_perf_event *last;
    bool was_kept; /* the last sample, and not only read for another metric */
} fk_perf_event_chooser;

/* Counts a sample of the event that perf spells so, or of an unknown one for nothing. Gives the
 * number of its metric, or FK_NOWHERE if it is not to be read. */
size_t fk_choose_event(fk_perf_event_chooser *self, fk_text spelling, bool is_tracepoint,
                       bool has_period);

/* Adds the chooser's tallies to the file's, and frees it. */
void fk_share_events(fk_perf_event_chooser *self);

/* At the end of a file: says what each metric counts, and makes the kept events the default. */
void fk_describe_events(fk_reader *reader, const fk_perf_events *events);

/* Adds what a file had to the run's. Of one that is not counted, only the first event matters.
 * Returns whether it is now settled which event is kept. */
bool fk_keep_events(fk_perf_events *events, const fk_perf_seen *file, bool is_counted);

/* At the end of the run: warns if any samples were left out, or tracepoints added to
 * another event. */
void fk_report_events(fk_perf_events *events, fk_log *log);

void fk_perf_seen_free(fk_perf_seen *seen);
