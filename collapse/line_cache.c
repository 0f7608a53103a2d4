#include "collapse/line_cache.h"

enum { MAX_BYTES = 16 << 20, MAX_LINES = 1 << 17 };

typedef struct span {
    uint32_t first, count;
} span;

bool fk_cache_recall(fk_line_cache *cache, fk_reader *reader, fk_text line)
{
    const span *known = FK_MAP_FIND(&cache->lines, line, span);
    for (size_t i = 0; known && i < known->count; i++)
        fk_push_name(reader, cache->names.items[known->first + i]);
    return known != NULL;
}

void fk_cache_remember(fk_line_cache *cache, const fk_reader *reader, fk_text line, size_t first)
{
    if (cache->lines.keys.arena.used > MAX_BYTES || fk_map_count(&cache->lines) >= MAX_LINES)
        fk_cache_free(cache);
    *FK_MAP_ENTRY(&cache->lines, line, span) =
        (span){(uint32_t)cache->names.count, (uint32_t)(reader->frames.count - first)};
    for (size_t i = first; i < reader->frames.count; i++)
        FK_PUSH(cache->names, reader->frames.items[i]);
}

void fk_cache_free(fk_line_cache *cache)
{
    fk_map_free(&cache->lines);
    free(cache->names.items);
    *cache = (fk_line_cache){0};
}
