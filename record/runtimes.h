/* Node, Python and the JVM name their code in /tmp/perf-PID.map, if their environment asks. */
#pragma once

#include "record/tasks.h"

enum { REC_RUNTIME_COUNT = 3 };

typedef struct rec_runtimes {
    fk_setting variables[REC_RUNTIME_COUNT + 1]; /* for the program; the list ends with zeros */
    fk_buffer values[REC_RUNTIME_COUNT];
    bool are_maps_ours; /* the user's own environment asks for none */
} rec_runtimes;

void fk_ask_runtimes(rec_runtimes *self);

/* Removes the maps and logs that the recorded processes wrote at our asking, unless they still run.
 * `started` is in seconds since 1970. Gives how many maps there were. */
size_t fk_tidy_after_runtimes(const rec_runtimes *self, const rec_tasks *tasks, int64_t started);

void fk_runtimes_free(rec_runtimes *self);
