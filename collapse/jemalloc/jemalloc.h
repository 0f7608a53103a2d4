/* A jemalloc heap dump in memory. */
#pragma once

#include "collapse/jemalloc/memory_map.h"
#include "collapse/reader.h"
#include "core/map.h"

/* In the order of the --cost choices. */
typedef enum je_cost {
    JE_INUSE_SPACE,
    JE_INUSE_OBJECTS,
    JE_ALLOC_SPACE,
    JE_ALLOC_OBJECTS,
    JE_COST_COUNT
} je_cost;

/* What one thread, or all of them, allocated at one stack. */
typedef struct je_record {
    size_t first, count;         /* of the dump's addresses, leaf first */
    const fk_thread *thread;     /* NULL for all of them */
    double costs[JE_COST_COUNT]; /* unsampled */
} je_record;

typedef struct je_dump {
    FK_ARRAY(uint64_t) addresses; /* all but a record's first point into the call instruction */
    FK_ARRAY(je_record) records;
    size_t metrics[JE_COST_COUNT]; /* FK_NOWHERE for a cost that is absent or not wanted */
    je_memory_map map;

    /* Only in `jeprof --raw` files: from an address to its functions, outermost first, joined by
     * "--". */
    fk_map symbols; /* of fk_text */
    fk_arena arena;
    bool is_symbolized;
} je_dump;

/* stacks.c: names the records' addresses, drops the allocator's, and adds the stacks. */
void fk_jemalloc_add_stacks(fk_reader *reader, je_dump *dump);
