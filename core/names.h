/* Interned text: each distinct string gets the next number, from 0. */
#pragma once

#include "core/arena.h"
#include "core/index.h"
#include "core/memory.h"

typedef uint32_t fk_name;

#define FK_NO_NAME UINT32_MAX

/* All zeros is an empty table. */
typedef struct fk_names {
    FK_ARRAY(fk_text) texts;
    fk_index index;
    fk_arena arena;
} fk_names;

fk_name fk_intern(fk_names *names, fk_text text);

/* For each of `others`, its number in `names`. To be released with free(). */
fk_name *fk_intern_all(fk_names *names, const fk_names *others);

/* FK_NO_NAME if `text` was never interned. */
fk_name fk_names_find(const fk_names *names, fk_text text);

/* Followed by a NUL, and valid until the table is freed. */
static inline fk_text fk_name_text(const fk_names *names, fk_name name)
{
    return names->texts.items[name];
}

static inline size_t fk_names_count(const fk_names *names)
{
    return names->texts.count;
}

/* Leaves an empty table. */
void fk_names_free(fk_names *names);
