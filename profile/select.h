/* A request says which part of an input is wanted, and in how much detail. What is not asked for is
 * not kept, so that folding text costs no more than it must. */
#pragma once

#include "core/pattern.h"
#include "profile/profile.h"

/* A moment, counted from a file's first sample. All zeros was not given. */
typedef struct fk_instant {
    const char *text; /* as it was given */
    fk_count amount;  /* nanoseconds, or percent of the file's length */
    bool is_percent;
} fk_instant;

typedef enum fk_metrics_kept {
    FK_MAIN_METRIC,
    FK_OTHER_METRICS_TOO,
    FK_ALL_METRICS, /* the caller uses them alike, so no remark says which is the main one */
} fk_metrics_kept;

typedef enum fk_samples_kept {
    FK_NO_SAMPLES,
    FK_SAMPLES_FOR_TIMELINE, /* those that are close in time may be added up */
    FK_ALL_SAMPLES,
    FK_UNTIMED_SAMPLES, /* see fk_forget_times */
} fk_samples_kept;

/* What is known of a frame. These can be combined with |. */
typedef enum fk_detail {
    FK_DETAIL_TEXT = 0,
    FK_DETAIL_LABELS = 1, /* whether it is a thread or another label, rather than a function */
    FK_DETAIL_FILES = 2 | FK_DETAIL_LABELS,  /* its source file */
    FK_DETAIL_MODULES = 4 | FK_DETAIL_FILES, /* its program or library, and its kinds */
    FK_DETAIL_LINES = 8 | FK_DETAIL_FILES,   /* its line in the source file */
    /* Also its address, its function's linker name and first line, and the samples' tags. */
    FK_DETAIL_ALL = 16 | FK_DETAIL_MODULES | FK_DETAIL_LINES,
} fk_detail;

/* All zeros takes the counts of the default metric, and the frames' text. */
typedef struct fk_request {
    const char *metric;
    fk_instant since, until;
    fk_patterns threads, processes;
    bool by_thread;

    fk_metrics_kept metrics;
    fk_samples_kept samples;
    fk_detail detail;
} fk_request;

extern const fk_option fk_request_option_table[];

static inline bool fk_selects_time(const fk_request *request)
{
    return request->since.text || request->until.text;
}

static inline bool fk_leaves_threads_out(const fk_request *request)
{
    return fk_has_patterns(&request->threads) || fk_has_patterns(&request->processes);
}

static inline bool fk_selects_threads(const fk_request *request)
{
    return request->by_thread || fk_leaves_threads_out(request);
}

/* Whether `request` asks for a metric of this name. Letter case does not matter. */
bool fk_asks_for_metric(const fk_request *request, const char *name);

/* Applies the request to one file's profile, as its reader left it: makes the wanted metric the
 * main one, keeps the range of time, and frees what was not asked for. Threads were selected
 * while reading. The error does not name the file. */
bool fk_select(fk_profile *profile, const fk_request *request, fk_log *log);

/* Fails, naming some that exist, if the request has left out all the threads of `profile`. */
bool fk_check_selected_threads(const fk_profile *profile, const fk_request *request, fk_log *log);

void fk_request_free(fk_request *request);
