/* `perf script` text: a header line for each sample, then its frames, leaf first. */
#pragma once

#include "collapse/perf/inline.h"

typedef struct fk_perf_state {
    fk_perf_options options;
    fk_inliner inliner;
} fk_perf_state;

/* These are the fk_format's `recognise`, `read`, `cut` and `end_file`. */
bool fk_recognise_perf_text(fk_text head);
void fk_read_perf_text(fk_reader *reader);
size_t fk_cut_perf_text(fk_text lines);
void fk_end_perf_text(fk_reader *reader);
