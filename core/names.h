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
    fk_index index; /* of the first so many; the rest join it when a text is next interned */
    fk_arena arena;
} fk_names;

fk_name fk_intern(fk_names *names, fk_text text);

/* Interning in two steps, so that the waits for memory of several texts overlap. */
uint32_t fk_intern_soon(const fk_names *names, fk_text text);
fk_name fk_intern_now(fk_names *names, fk_text text, uint32_t hash);

/* Adds what is new in `others` to `names`, empties it, and gives each one's number there, to be
 * released with free(). */
fk_name *fk_names_absorb(fk_names *names, fk_names *others);

/* A table with the same numbers. */
fk_names fk_names_copy(const fk_names *names);

/* Makes room, until a text is next interned. */
void fk_names_drop_index(fk_names *names);

/* FK_NO_NAME if `text` was never interned. Names that are not in the index are gone through. */
fk_name fk_names_find(const fk_names *names, fk_text text);

/* Followed by a NUL, and valid until the table is freed. */
static inline fk_text fk_name_text(const fk_names *names, fk_name name)
{
    return names->texts.items[name];
}

/* Finding a name's text takes two loads, each of which can be asked for ahead. */
FK_PREFETCHER fk_names_prefetch(const fk_names *names, fk_name later, fk_name sooner)
{
    __builtin_prefetch(&names->texts.items[later]);
    __builtin_prefetch(names->texts.items[sooner].data);
}

static inline size_t fk_names_count(const fk_names *names)
{
    return names->texts.count;
}

/* Leaves an empty table. */
void fk_names_free(fk_names *names);
