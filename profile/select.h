/* Which part of an input is wanted: the metric, the range of time and the threads. */
#pragma once

#include "core/pattern.h"
#include "profile/profile.h"

/* A moment, counted from a file's first sample. All zeros was not given. */
typedef struct fk_instant {
    const char *text; /* as it was given */
    fk_count amount;  /* nanoseconds, or percent of the file's length */
    bool is_percent;
} fk_instant;

/* What a profile keeps beyond the counts of one metric. */
enum { FK_KEEP_METRICS = 1, FK_KEEP_SAMPLES = 2, FK_KEEP_ORIGINS = 4 };

/* All zeros takes all of the default metric. */
typedef struct fk_selection {
    const char *metric;
    fk_instant since, until;
    fk_patterns threads;
    bool by_thread;
    unsigned keeps;
    bool is_for_timeline;      /* the samples are kept only to be put in buckets */
    bool treats_metrics_alike; /* the caller uses all, so no warning says which is the main one */
} fk_selection;

extern const fk_option fk_selection_option_table[];

static inline bool fk_selects_time(const fk_selection *selection)
{
    return selection->since.text || selection->until.text;
}

static inline bool fk_selects_threads(const fk_selection *selection)
{
    return selection->by_thread || fk_has_patterns(&selection->threads);
}

/* Whether `selection` asks for a metric of this name. Letter case does not matter. */
bool fk_asks_for_metric(const fk_selection *selection, const char *name);

/* Applies the selection to one file's profile, as its reader left it: makes the wanted metric the
 * main one, keeps the range of time, and frees what was not asked for. Threads were selected
 * while reading. The error does not name the file. */
bool fk_select(fk_profile *profile, const fk_selection *selection, fk_log *log);

/* Fails, naming some that exist, if --only-thread has left out all the threads of `profile`. */
bool fk_check_selected_threads(const fk_profile *profile, fk_log *log);

void fk_selection_free(fk_selection *selection);
