/* Records a process and its descendants, on Linux, with whichever engine is allowed.
 *
 * While it does, it waits for all of this process's children, and SIGCHLD is blocked. No other
 * thread may be running. */
#pragma once

#include "collapse/load.h"
#include "record/options.h"
#include "record/runtimes.h"

typedef struct fk_recorder fk_recorder;

/* NULL if no engine is allowed, and the log says what to change. `options` must outlive it. */
fk_recorder *fk_recorder_new(const fk_record_options *options, fk_log *log);
void fk_recorder_free(fk_recorder *self);

/* Records for a moment. A child must have been let go first. False once the process has ended. */
bool fk_recorder_step(fk_recorder *self);

/* Call this before telling the program to end. The memory that it holds now is recorded as its
 * memory at exit. */
void fk_recorder_time_is_up(fk_recorder *self);

typedef struct fk_record_facts {
    int64_t period;                     /* between a thread's samples, in nanoseconds */
    const char *engine;                 /* completes "sampled with ..." */
    int64_t clock_time, processor_time; /* in nanoseconds */
    int64_t queued_time;                /* that threads spent waiting for a free processor */
    int64_t peak_memory;                /* of the largest process, in bytes */
    int64_t recorded_peak;              /* of all the processes together, if memory was recorded */
    size_t processes;                   /* how many held any of that */
    bool is_wrapper;                    /* another program than the first held most of it */
    bool has_samples;
    int status;          /* of a child, as wait() gives it */
    int helper_status;   /* the same for the helper, if that ended first */
    fk_buffer survivors; /* "NAME (PID), ..." for a child's descendants that still run */
    size_t runtime_maps; /* how many perf maps the runtimes wrote because we asked */
} fk_record_facts;

/* Ends the recording, and tidies up after `runtimes`, which may be NULL. The facts are the
 * recorder's. */
const fk_record_facts *fk_recorder_stop(fk_recorder *self, const rec_runtimes *runtimes);

/* As fk_load, once it has stopped. */
fk_loaded fk_recorder_load(fk_recorder *self, fk_profile *profile, const fk_load_options *options,
                           fk_log *log);
