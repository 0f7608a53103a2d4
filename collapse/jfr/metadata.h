/* A chunk's types, as its metadata event describes them. */
#pragma once

#include "collapse/jfr/types.h"

void fk_jfr_read_metadata(jfr_chunk *chunk, fk_text event);

/* These give NULL if there is no such type. */
jfr_type *fk_jfr_type(const jfr_chunk *chunk, uint64_t id);
jfr_type *fk_jfr_type_named(const jfr_chunk *chunk, const char *name);
