#include "core/sort.h"

#include "core/memory.h"

#include <string.h>

enum { FEW = 48 };

static void insertion_sort(fk_keyed *list, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        fk_keyed next = list[i];
        size_t at = i;
        for (; at && list[at - 1].key > next.key; at--)
            list[at] = list[at - 1];
        list[at] = next;
    }
}

static void sort_by_byte(const fk_keyed *from, fk_keyed *to, size_t count, int shift)
{
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift & 0xFF) + 1]++;
    for (size_t byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & 0xFF]++] = from[i];
}

void fk_sort_keyed(fk_keyed *list, size_t count)
{
    if (count <= FEW) {
        insertion_sort(list, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= list[i].key ^ list[0].key;

    fk_keyed *spare = fk_alloc(count, sizeof *spare), *from = list, *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        if (varying >> shift & 0xFF) {
            sort_by_byte(from, to, count, shift);
            fk_keyed *sorted = to;
            to = from;
            from = sorted;
        }
    }
    if (from != list)
        memcpy(list, from, count * sizeof *list);
    free(spare);
}

uint64_t fk_heaviest_first(double weight)
{
    uint64_t bits; /* which for numbers that are not negative rise as they do */
    memcpy(&bits, &weight, sizeof bits);
    return ~bits;
}
