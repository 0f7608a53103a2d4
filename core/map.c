#include "core/map.h"

void *fk_map_entry(fk_map *map, fk_text key, size_t value_size)
{
    size_t offset = fk_intern(&map->keys, key) * value_size;
    if (offset == map->values.length) {
        memset(fk_buffer_room(&map->values, value_size), 0, value_size);
        map->values.length += value_size;
    }
    return map->values.data + offset;
}

void *fk_map_find(const fk_map *map, fk_text key, size_t value_size)
{
    fk_name index = fk_names_find(&map->keys, key);
    return index == FK_NO_NAME ? NULL : map->values.data + index * value_size;
}

typedef struct numbered_key {
    fk_text key;
    size_t index;
} numbered_key;

static int by_key(const void *a, const void *b)
{
    return fk_compare(((const numbered_key *)a)->key, ((const numbered_key *)b)->key);
}

size_t *fk_map_sorted(const fk_map *map)
{
    size_t count = fk_map_count(map);
    numbered_key *keys = fk_alloc(count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = (numbered_key){fk_map_key(map, i), i};
    qsort(keys, count, sizeof *keys, by_key);

    size_t *order = fk_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = keys[i].index;
    free(keys);
    return order;
}

void fk_map_free(fk_map *map)
{
    fk_names_free(&map->keys);
    fk_buffer_free(&map->values);
}
