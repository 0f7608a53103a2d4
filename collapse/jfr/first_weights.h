/* An allocation sample weighs all that its thread has allocated since its last one. So a thread's
 * first has all that it allocated before the recording began, which may be many times the rest. */
#pragma once

#include "collapse/jfr/events.h"
#include "core/map.h"

/* All zeros is the start of a file. */
typedef struct jfr_first_weights {
    fk_map threads; /* of the current recording */
} jfr_first_weights;

/* For each chunk, before its events are weighed. */
void fk_jfr_find_first_weights(jfr_first_weights *self, const jfr_chunk *chunk);

/* The part of an allocation sample's weight that falls within the recording. */
uint64_t fk_jfr_weight_within(const jfr_first_weights *self, const jfr_record *sample);
