/* Sorting for lists that may have millions of items, where qsort spends its time on cache misses.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct fk_keyed {
    uint64_t key;
    size_t item;
} fk_keyed;

/* By rising key. Equal keys keep their order. */
void fk_sort_keyed(fk_keyed *list, size_t count);

/* A key that sorts heavier weights first. `weight` is not negative. */
uint64_t fk_heaviest_first(double weight);
