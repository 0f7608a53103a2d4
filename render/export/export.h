/* The formats of other tools. Each gives the same bytes however the profile was read. */
#pragma once

#include "core/io/output.h"
#include "profile/profile.h"

typedef struct fk_export_options {
    const char *title;
    long nodes;        /* the most that a call graph shows; 0 for all */
    bool is_by_thread; /* the user asked for stacks that start with their thread */
} fk_export_options;

/* Warns of what the format cannot hold. A failed write is the output's to report. */
typedef void fk_exporter(fk_output *output, const fk_profile *profile,
                         const fk_export_options *options, fk_log *log);

/* The saved form, with all that the profile holds. */
fk_exporter fk_put_pprof;

/* The main metric, as one sampled profile. */
fk_exporter fk_put_speedscope;

/* The main metric, as a call graph for Graphviz. */
fk_exporter fk_put_dot;
