/* A pprof file as it is written: field by field, in gzip, with each string where it is first used.
 */
#pragma once

#include "core/io/output.h"
#include "core/names.h"
#include "profile/pprof_schema.h"

#define ZLIB_CONST
#include <zlib.h>

typedef struct pprof_stream {
    fk_buffer fields; /* of the profile, and not yet compressed */
    fk_names strings;
    fk_output *output;
    z_stream gzip;
} pprof_stream;

void fk_pprof_start(pprof_stream *self, fk_output *output);

/* Compresses the fields so far, if there are enough. */
void fk_pprof_pace(pprof_stream *self);

/* Writes the rest, and frees the stream. */
void fk_pprof_finish(pprof_stream *self);

void fk_put_varint(fk_buffer *out, uint64_t value);

/* These append a field to a message. A 0 and an empty string are left out. */
void fk_pprof_put_number(fk_buffer *out, unsigned field, uint64_t value);
void fk_pprof_put_string(pprof_stream *self, fk_buffer *out, unsigned field, fk_text text);

/* Empties `message`, which may also be any bytes. */
void fk_pprof_put_message(fk_buffer *out, unsigned field, fk_buffer *message);
