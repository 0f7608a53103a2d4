/* Reads a file a chunk at a time, and a chunk an event at a time. */
#pragma once

#include "collapse/jfr/values.h"

#define JFR_MAGIC FK_TEXT("FLR\0")

/* Where the next chunk comes from. All zeros is the start of the file. */
typedef struct jfr_source {
    fk_buffer bytes;
    size_t used;
    uint64_t position; /* of the first unused byte */
    uint64_t time;     /* at which the last chunk ended */
} jfr_source;

/* False at the end of the file, and on failure. Otherwise the chunk is valid until the next call,
 * and is to be freed. One that is not finished may have no types. */
bool fk_jfr_next_chunk(fk_reader *reader, jfr_source *source, jfr_chunk *chunk);
void fk_jfr_chunk_free(jfr_chunk *chunk);

typedef struct jfr_event {
    uint64_t type_id;
    fk_text fields;
} jfr_event;

/* The chunk's events, to be given to fk_jfr_take_event. */
fk_text fk_jfr_events(const jfr_chunk *chunk);

/* False, leaving `events` as they are, unless they start with a whole event. */
bool fk_jfr_take_event(fk_text *events, jfr_event *event);

/* Takes events up to and including the next of `type`, which may be NULL, and decodes that. */
bool fk_jfr_find_event(const jfr_chunk *chunk, fk_text *events, const jfr_type *type,
                       jfr_record *found);
