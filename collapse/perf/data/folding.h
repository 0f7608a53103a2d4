/* Adds batches of samples to the reader's profile. While there are more to come, nothing else may
 * touch that. */
#pragma once

#include "collapse/perf/data/batch.h"
#include "collapse/perf/data/health.h"

extern const fk_metric_info fk_off_cpu_metric;

/* A thread, as a profile has it. */
typedef struct pd_identity {
    const fk_thread *thread;
    fk_name root; /* or FK_NO_NAME */
    bool is_java;
} pd_identity;

pd_identity fk_perf_identify(fk_reader *reader, const pd_who *who);

/* Pushes the frames of the functions at a location. */
void fk_perf_push_location(fk_reader *reader, const pd_spelt_location *spelt, bool is_java);

typedef struct pd_folder pd_folder;

/* `health` is filled in as samples are added. */
pd_folder *fk_perf_folder_new(fk_reader *reader, pd_health *health);

/* For fk_relay_start: takes over a pd_batch. */
void fk_perf_fold_batch(void *context, void *item);

void fk_perf_folder_free(pd_folder *self);
