#include "collapse/line_cache.h"

#include "core/hash.h"
#include "core/scan.h"

enum { MAX_WORDS = (8 << 20) / sizeof(uint32_t), MAX_ENTRIES = 1 << 16, REST_FACTOR = 8 };

/* A hint depends on this many bytes of a line. */
enum { HINT_BITS = 14, ENTRIES_WORTH_HINTS = 16, HINTED_LENGTH = FK_ADDRESS_COLUMN + 8 };

/* A line is COLUMN stem OFFSET rest, where the two in capitals do not matter. */
typedef struct key {
    uint32_t column; /* its length, or 0 if there is none */
    bool has_offset; /* then the stem ends in "+0x" */
    fk_text stem, rest;
} key;

/* An entry's words. Its names come next, and then its stem and rest. Keeping them together makes a
 * hit cost one miss in the processor's cache, and a run of new lines none when they come again. */
enum { NEXT, COLUMN, HAS_OFFSET, STEM_LENGTH, REST_LENGTH, NAME_COUNT, NAMES };

static key key_of_entry(const uint32_t *entry)
{
    const char *text = (const char *)(entry + NAMES + entry[NAME_COUNT]);
    return (key){entry[COLUMN],
                 entry[HAS_OFFSET],
                 {text, entry[STEM_LENGTH]},
                 {text + entry[STEM_LENGTH], entry[REST_LENGTH]}};
}

static inline bool has_address_column(fk_text line)
{
    return line.length >= FK_ADDRESS_COLUMN && fk_is_address_column(line.data);
}

static key key_of_line(const fk_line_cache *cache, fk_text line)
{
    key k = {.column = cache->ignores_address && has_address_column(line) ? FK_ADDRESS_COLUMN : 0};
    k.stem = fk_tail(line, k.column);
    k.rest = FK_TEXT("");
    size_t plus = cache->ignores_offset ? fk_find(k.stem, "+0x") : FK_NOWHERE;
    if (plus != FK_NOWHERE) {
        fk_text rest = fk_tail(k.stem, plus + 3);
        if ((k.has_offset = fk_take_while(&rest, fk_is_hex_digit).length > 0)) {
            k.stem.length = plus + 3;
            k.rest = rest;
        }
    }
    return k;
}

static uint32_t hash_of(key k)
{
    return fk_hash(k.stem) + 31 * fk_hash(k.rest);
}

static uint32_t find(const fk_line_cache *cache, key k, uint32_t hash)
{
    fk_probe probe = fk_index_probe(&cache->index, hash);
    for (uint32_t id; fk_probe_next(&probe, &id);) {
        key known = key_of_entry(cache->words.items + id);
        if (known.column == k.column && known.has_offset == k.has_offset &&
            fk_equal(known.stem, k.stem) && fk_equal(known.rest, k.rest))
            return id;
    }
    return 0;
}

static void follow(fk_line_cache *cache, uint32_t id)
{
    if (cache->last)
        cache->words.items[cache->last + NEXT] = id;
    cache->last = id;
}

/* Where the line at `at` ends, past its newline, if it is that of `k`; otherwise NULL. */
static inline const char *end_of_match(key k, const char *at, const char *end)
{
    if ((size_t)(end - at) <= k.column + k.stem.length + FK_VECTOR + k.rest.length ||
        (k.column && !fk_is_address_column(at)) ||
        memcmp(at + k.column, k.stem.data, k.stem.length) != 0)
        return NULL;
    at += k.column + k.stem.length;
    size_t digits = k.has_offset ? fk_hex_length(at) : 0;
    at += digits;
    bool matches = (digits || !k.has_offset) && at[k.rest.length] == '\n' &&
                   memcmp(at, k.rest.data, k.rest.length) == 0;
    return matches ? at + k.rest.length + 1 : NULL;
}

static inline void push_entry(fk_reader *reader, const uint32_t *entry)
{
    for (uint32_t i = 0; i < entry[NAME_COUNT]; i++)
        fk_push_name(&reader->stacks, entry[NAMES + i]);
}

/* The entry that was last met with a symbol that starts as this line's, within 256 bytes of its
 * address. */
static inline uint32_t *hint_for(const fk_line_cache *cache, const char *line)
{
    uint64_t high = fk_big_endian(line + 1), low = fk_big_endian(line + 9) >> 16,
             symbol = fk_big_endian(line + FK_ADDRESS_COLUMN);
    uint64_t mix = high * 0xD6E8FEB86659FD93U + low * 0xC2B2AE3D27D4EB4FU + symbol;
    return &cache->hints[(mix ^ mix >> 32) * 0x9E3779B97F4A7C15U >> (64 - HINT_BITS)];
}

static inline bool take_if_same(fk_line_cache *cache, fk_reader *reader, uint32_t id)
{
    fk_text *unread = &reader->source.unread;
    const uint32_t *entry = cache->words.items + id;
    const char *end = unread->data + unread->length;
    const char *next = id ? end_of_match(key_of_entry(entry), unread->data, end) : NULL;
    if (!next)
        return false;
    *unread = (fk_text){next, (size_t)(end - next)};
    reader->source.place.line++;
    push_entry(reader, entry);
    cache->hits++;
    return true;
}

/* Takes lines for as long as each can be guessed, from the one before or from its start. */
static void take_guessed(fk_line_cache *cache, fk_reader *reader)
{
    const uint32_t *words = cache->words.items;
    const fk_text *unread = &reader->source.unread;
    while (cache->last && unread->length >= HINTED_LENGTH && unread->data[0] != '\n' &&
           !fk_has_failed(reader)) {
        uint32_t id = words[cache->last + NEXT];
        const uint32_t *hint = cache->hints ? hint_for(cache, unread->data) : NULL;
        uint32_t hinted = hint ? *hint : 0;
        __builtin_prefetch(words + words[id + NEXT]);
        __builtin_prefetch(words + hinted);
        if (take_if_same(cache, reader, id))
            cache->last = id;
        else if (take_if_same(cache, reader, hinted))
            follow(cache, hinted);
        else
            return;
    }
}

static void note_hint(fk_line_cache *cache, fk_text line, uint32_t id)
{
    if (cache->hints && line.length >= HINTED_LENGTH)
        *hint_for(cache, line.data) = id;
}

bool fk_cache_recall(fk_line_cache *cache, fk_reader *reader, fk_text line)
{
    if (!line.length || cache->resting)
        return false;
    key k = key_of_line(cache, line);
    uint32_t id = find(cache, k, hash_of(k));
    if (id) {
        note_hint(cache, line, id);
        follow(cache, id);
        push_entry(reader, cache->words.items + id);
        cache->hits++;
    }
    return id != 0;
}

bool fk_next_new_line(fk_line_cache *cache, fk_reader *reader, fk_text *line)
{
    for (;;) {
        take_guessed(cache, reader);
        if (!fk_next_line(reader, line))
            return false;
        if (!fk_cache_recall(cache, reader, *line))
            return true;
    }
}

/* What looks like an offset may be part of a name after all, and then it does matter. */
static bool has_offset_in_name(const fk_reader *reader, size_t first)
{
    for (size_t i = first; i < reader->stacks.frames.count; i++)
        if (fk_contains(fk_frame_text(reader->stacks.profile, reader->stacks.frames.items[i]),
                        "+0x"))
            return true;
    return false;
}

/* It is judged when it is full, and more leniently at an eighth of that. */
static bool is_failing_early(const fk_line_cache *cache)
{
    return cache->index.count == MAX_ENTRIES / 8 && cache->hits < cache->index.count / 8;
}

static void start_again(fk_line_cache *cache)
{
    cache->resting = cache->hits < cache->index.count / 2 ? REST_FACTOR * MAX_ENTRIES : 0;
    cache->hits = cache->last = 0;
    cache->words.count = 1; /* so that no entry is number 0 */
    fk_index_free(&cache->index);
    free(cache->hints);
    cache->hints = NULL;
}

void fk_cache_remember(fk_line_cache *cache, const fk_reader *reader, fk_text line, size_t first)
{
    if (cache->resting) {
        cache->resting--;
        return;
    }
    key k = key_of_line(cache, line);
    size_t name_count = reader->stacks.frames.count - first;
    size_t size = NAMES + name_count + (k.stem.length + k.rest.length) / sizeof(uint32_t) + 1;
    uint32_t hash = hash_of(k);
    if (size > MAX_WORDS / 16 || (k.has_offset && has_offset_in_name(reader, first)) ||
        find(cache, k, hash))
        return;
    if (!cache->words.count || cache->words.count + size > MAX_WORDS ||
        cache->index.count == MAX_ENTRIES || is_failing_early(cache))
        start_again(cache);

    uint32_t id = (uint32_t)cache->words.count;
    FK_RESERVE(cache->words, id + size);
    cache->words.items[NEXT] = 0; /* after no entry comes none */
    cache->words.count += size;
    uint32_t *entry = cache->words.items + id;
    entry[NEXT] = 0;
    entry[COLUMN] = k.column;
    entry[HAS_OFFSET] = k.has_offset;
    entry[STEM_LENGTH] = (uint32_t)k.stem.length;
    entry[REST_LENGTH] = (uint32_t)k.rest.length;
    entry[NAME_COUNT] = (uint32_t)name_count;
    for (size_t i = 0; i < name_count; i++)
        entry[NAMES + i] = reader->stacks.frames.items[first + i];
    char *text = (char *)(entry + NAMES + name_count);
    memcpy(text, k.stem.data, k.stem.length);
    memcpy(text + k.stem.length, k.rest.data, k.rest.length);
    fk_index_insert(&cache->index, hash, id);
    if (k.column && !cache->hints && cache->index.count >= ENTRIES_WORTH_HINTS)
        cache->hints = fk_alloc_zeroed(1 << HINT_BITS, sizeof *cache->hints);
    note_hint(cache, line, id);
    follow(cache, id);
}

void fk_cache_free(fk_line_cache *cache)
{
    free(cache->words.items);
    free(cache->hints);
    fk_index_free(&cache->index);
}
