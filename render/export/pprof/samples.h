/* Writes the samples of a pprof file. */
#pragma once

#include "profile/profile.h"
#include "render/export/pprof/stream.h"

/* The main metric is the last column, which tools take if they read no default_sample_type. */
static inline const fk_metric *fk_pprof_column(const fk_profile *profile, size_t column)
{
    return &profile->metrics.items[column + 1 < profile->metrics.count ? column + 1 : 0];
}

/* Each column's counts are multiplied by its scale. Returns whether some had to be rounded. */
bool fk_pprof_put_samples(pprof_stream *stream, const fk_profile *profile, const int64_t *scales,
                          bool is_by_thread);
