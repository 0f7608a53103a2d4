/* Writes the locations, functions and mappings of a pprof file, each when it is first used. */
#pragma once

#include "core/map.h"
#include "profile/walk.h"
#include "render/export/pprof/stream.h"

typedef struct pprof_locations {
    const fk_profile *profile;
    pprof_stream *stream;
    fk_map functions, mappings, locations; /* from a message, without its id, to that id */
    fk_map known_functions; /* from an fk_function, whose texts are interned, to its id */
    uint32_t *location_at;  /* for each node, the id of the location that ends there, or 0 */
    fk_buffer libraries; /* their mappings go last, since pprof takes the first for the program */
    fk_buffer location, line, entry;
} pprof_locations;

pprof_locations fk_pprof_locations_start(const fk_profile *profile, pprof_stream *stream);

/* Appends the ids of the locations in the walk's stack, leaf first, without its first `skipped`
 * frames. */
void fk_pprof_put_stack(pprof_locations *self, fk_buffer *ids, const fk_walk *walk, size_t skipped);

void fk_pprof_locations_finish(pprof_locations *self);
