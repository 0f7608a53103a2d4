/* Samples on their way through three threads: one finds their stacks, the next spells the functions
 * at their locations, and the last folds them. A batch points to nothing that an earlier thread
 * goes on changing. */
#pragma once

#include "collapse/perf/data/stacks.h"

typedef struct pd_entry {
    pd_who who;
    fk_text event; /* its name */
    uint64_t time, weight;
    uint32_t depth; /* how many of the batch's frames are its own */
    pd_flaw flaw;
    bool is_tracepoint, has_time;
    bool is_wait; /* it is no event's sample, but the time for which its thread then did not run */
} pd_entry;

/* Some frames, leaf first, among a folder's names. */
typedef struct pd_named {
    uint32_t first, count;
    bool is_named;
} pd_named;

/* A line of a function, which many locations may share. */
typedef struct pd_function {
    fk_location at;     /* its name is nothing if it is unknown */
    bool is_final;      /* it is to be a frame's name as it is */
    pd_named frames[2]; /* the folder's to fill in; Java's threads have names of their own */
} pd_function;

typedef struct pd_spelt_location {
    pd_location location;
    pd_function **functions; /* innermost first; at least one, once it is spelt */
    uint32_t count;
} pd_spelt_location;

typedef struct pd_batch {
    FK_ARRAY(pd_entry) entries;
    pd_frames frames;
    FK_ARRAY(pd_spelt_location) locations; /* those that no earlier batch had, by their numbers */
    fk_kernel_identity kernel;
} pd_batch;

static inline void fk_perf_batch_free(pd_batch *batch)
{
    free(batch->entries.items);
    free(batch->frames.items);
    free(batch->locations.items);
    free(batch);
}
