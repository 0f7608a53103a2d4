/* Decodes the fields of events and constants. */
#pragma once

#include "collapse/jfr/types.h"

/* One field of an event or a constant. It is all zeros if the type lacks the field. */
typedef struct jfr_value {
    const jfr_field *field;
    const char *start;
    uint64_t number; /* or a constant's id */
} jfr_value;

typedef struct jfr_record {
    jfr_value of[JFR_ROLE_COUNT];
} jfr_record;

/* Takes a value of `type`, and puts its fields into `record` unless that is NULL. What cannot be
 * read overruns the cursor. With a record, a list of frames at the end is left to the caller. */
void fk_jfr_take_value(fk_cursor *at, const jfr_type *type, jfr_record *record);

/* Takes a string, and appends it as UTF-8 unless `out` is NULL. One that is only the id of a
 * constant appends nothing. */
void fk_jfr_take_string(fk_cursor *at, fk_buffer *out);

/* From a place in the chunk to its end. */
fk_cursor fk_jfr_cursor(const jfr_chunk *chunk, const char *start);

/* The constant that `value` refers to, or NULL. */
static inline jfr_constant *fk_jfr_constant(jfr_value value)
{
    if (!value.field || !value.field->is_constant)
        return NULL;
    const jfr_type *type = value.field->type;
    size_t number = fk_find_id(&type->ids, value.number);
    return number == FK_NOWHERE ? NULL : &type->constants.items[number];
}

/* The fields of what `value` holds or refers to; none if there is no such constant. */
jfr_record fk_jfr_fields(const jfr_chunk *chunk, jfr_value value);

/* Appends the string that `value` holds or refers to, also through a type that only wraps one. */
void fk_jfr_put_text(fk_buffer *out, const jfr_chunk *chunk, jfr_value value);
