/* Reads any number of inputs, in any formats, into one profile. */
#pragma once

#include "collapse/feed.h"

/* The values of a "yes|no" choice. */
enum { FK_AUTO, FK_YES, FK_NO };

/* All zeros detects each input's format and reads it with its defaults. */
typedef struct fk_collapse_options {
    const char *format;   /* its name, or NULL to go by content */
    fk_settings settings; /* options of the formats */
    bool compat;
    long threads;
    bool runs_perf; /* to read perf.data, which is otherwise refused */

    /* Whether the result may be a differential, and whether folded lines end in two counts. */
    bool allows_two_counts;
    int differential;

    /* Where a format puts what was asked for in place of stacks. NULL if only stacks will do. */
    fk_buffer *table;

    fk_progress *progress;
    size_t block_size; /* for tests; 0 for the usual */
} fk_collapse_options;

typedef enum fk_collapsed {
    FK_COLLAPSED,
    FK_NOTHING_READABLE, /* the input was not empty, but held no stacks; the log says more */
    FK_COLLAPSE_FAILED,  /* the log names the file, the line and the cause */
} fk_collapsed;

/* Adds the stacks in the files to `profile`. No paths at all means standard input, as does "-". */
fk_collapsed fk_collapse_files(fk_profile *profile, const char *const *paths, size_t count,
                               const fk_collapse_options *options, fk_log *log);

/* The same for one input that is already open. */
fk_collapsed fk_collapse(fk_profile *profile, fk_input *input, const fk_collapse_options *options,
                         fk_log *log);
