/* Follows the records in time order, and turns the samples among them into batches. */
#pragma once

#include "collapse/perf/data/batch.h"
#include "collapse/perf/data/records.h"
#include "core/relay.h"

/* All but the first four start as zeros. */
typedef struct pd_sampler {
    pd_recording *recording;
    pd_locator *locator;
    fk_relay *relay; /* takes over each pd_batch */
    bool wants_waits;

    pd_stack stack;
    fk_map totals; /* of uint64_t, by id and thread: each counter's at its last sample */
    pd_batch *batch;
    size_t batches, locations_sent;
    uint64_t last_time;

    uint64_t samples, samples_of_no_event, throttles;
    uint64_t lost_records, lost_samples; /* two counts of much the same losses */
} pd_sampler;

/* A pd_record_handler, whose context is the sampler. */
bool fk_perf_handle_record(void *context, pd_record record, fk_log *log);

/* Passes on what is left, and frees all but the counts. */
void fk_perf_sampler_finish(pd_sampler *self);

/* Whether the recording has what it takes to tell how long threads waited, and where. */
bool fk_perf_has_waits(pd_recording *recording);
