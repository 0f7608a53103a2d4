/* Keeps the log of a long recording from growing with it. A timeline has only so many buckets, so
 * the samples of one stack and thread that are close in time can be added up as they come. */
#pragma once

#include "profile/profile.h"

/* Pooling leaves a log this short, unless its timeline would be too coarse. */
enum { FK_POOLED_SAMPLES = 250000 };

/* Whether it is twice as long as pooling left it, or would. */
static inline bool fk_has_outgrown_pooling(const fk_sample_log *log)
{
    return log->count >= 2 * FK_MAX(log->pooled_count, (size_t)FK_POOLED_SAMPLES);
}

/* Notes the grain in `extent`, which must start at the file's first sample. The samples must be in
 * time order, and have no lengths. */
void fk_pool_samples(fk_sample_log *log, fk_extent *extent);

/* Keeps of each sample only what the files of a fleet have in common: its thread's name and its
 * tags. Those that are then alike are added up. Counters go too. */
void fk_forget_times(fk_profile *profile);

/* Adds up again the samples of a sum of such profiles, if they have doubled since the last time. */
void fk_pool_untimed_samples(fk_profile *profile);
