#include "core/memory.h"

#include <stdint.h>

static void (*out_of_memory_handler)(void);

void fk_on_out_of_memory(void (*handler)(void))
{
    out_of_memory_handler = handler;
}

void fk_out_of_memory(void)
{
    if (out_of_memory_handler)
        out_of_memory_handler();
    abort();
}

void *fk_alloc(size_t count, size_t size)
{
    return fk_resize(NULL, count, size);
}

void *fk_alloc_zeroed(size_t count, size_t size)
{
    void *items = calloc(FK_MAX(count, 1), size);
    if (!items)
        fk_out_of_memory();
    return items;
}

void *fk_resize(void *items, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        fk_out_of_memory();
    items = realloc(items, FK_MAX(count, 1) * size);
    if (!items)
        fk_out_of_memory();
    return items;
}

void *fk_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    *capacity = FK_MAX(needed, *capacity * 2 + 8);
    return fk_resize(items, *capacity, size);
}
