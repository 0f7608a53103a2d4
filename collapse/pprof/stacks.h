/* Names a profile's locations when they are first used, and joins them into stacks. */
#pragma once

#include "collapse/pprof/tables.h"

typedef struct pprof_stacks pprof_stacks;

pprof_stacks *fk_pprof_stacks_new(const pprof_file *file);
void fk_pprof_stacks_free(pprof_stacks *self);

/* Pushes the frames of the `count` locations, leaf first, that `sample` has. */
void fk_pprof_push_stack(pprof_stacks *self, fk_text sample, const uint64_t *ids, size_t count);
