#include "collapse/line_cache.h"

#include "core/hash.h"

enum { MAX_WORDS = (8 << 20) / sizeof(uint32_t) };

/* An entry's words. Its names come next, and then its text. Keeping them together makes a hit cost
 * one miss in the processor's cache, and a run of new lines none when they come again. */
enum { NEXT, LENGTH, NAME_COUNT, NAMES };

static fk_text text_of(const uint32_t *entry)
{
    return (fk_text){(const char *)(entry + NAMES + entry[NAME_COUNT]), entry[LENGTH]};
}

static uint32_t find(const fk_line_cache *cache, fk_text line, uint32_t hash)
{
    fk_probe probe = fk_index_probe(&cache->index, hash);
    for (uint32_t id; fk_probe_next(&probe, &id);)
        if (fk_equal(text_of(cache->words.items + id), line))
            return id;
    return 0;
}

static void follow(fk_line_cache *cache, uint32_t id)
{
    if (cache->last)
        cache->words.items[cache->last + NEXT] = id;
    cache->last = id;
}

/* Takes the next line and gives its entry, if it is the one that followed last time. */
static uint32_t take_expected(const fk_line_cache *cache, fk_reader *reader)
{
    uint32_t id = cache->last ? cache->words.items[cache->last + NEXT] : 0;
    if (!id)
        return 0;
    fk_text expected = text_of(cache->words.items + id), unread = reader->unread;
    if (unread.length <= expected.length || unread.data[expected.length] != '\n' ||
        memcmp(unread.data, expected.data, expected.length) != 0)
        return 0;
    reader->unread = fk_tail(unread, expected.length + 1);
    reader->place.line++;
    return id;
}

bool fk_next_new_line(fk_line_cache *cache, fk_reader *reader, fk_text *line)
{
    while (!reader->failed) {
        uint32_t id = take_expected(cache, reader);
        if (!id && !fk_next_line(reader, line))
            break;
        if (!id && (!line->length || !(id = find(cache, *line, fk_hash(*line)))))
            return true;
        follow(cache, id);
        const uint32_t *entry = cache->words.items + id;
        for (uint32_t i = 0; i < entry[NAME_COUNT]; i++)
            fk_push_name(reader, entry[NAMES + i]);
    }
    return false;
}

void fk_cache_remember(fk_line_cache *cache, const fk_reader *reader, fk_text line, size_t first)
{
    size_t name_count = reader->frames.count - first;
    size_t size = NAMES + name_count + line.length / sizeof(uint32_t) + 1;
    uint32_t hash = fk_hash(line);
    if (size > MAX_WORDS / 16 || find(cache, line, hash))
        return;
    if (!cache->words.count || cache->words.count + size > MAX_WORDS) {
        fk_index_free(&cache->index);
        cache->words.count = 1;
        cache->last = 0;
    }

    uint32_t id = (uint32_t)cache->words.count;
    FK_RESERVE(cache->words, id + size);
    cache->words.count += size;
    uint32_t *entry = cache->words.items + id;
    entry[NEXT] = 0;
    entry[LENGTH] = (uint32_t)line.length;
    entry[NAME_COUNT] = (uint32_t)name_count;
    for (size_t i = 0; i < name_count; i++)
        entry[NAMES + i] = reader->frames.items[first + i];
    memcpy(entry + NAMES + name_count, line.data, line.length);
    fk_index_insert(&cache->index, hash, id);
    follow(cache, id);
}

void fk_cache_free(fk_line_cache *cache)
{
    free(cache->words.items);
    fk_index_free(&cache->index);
}
