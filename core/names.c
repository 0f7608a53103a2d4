#include "core/names.h"

#include "core/hash.h"

/* `text` is not looked at unless a name has its hash. */
static fk_name find(const fk_names *names, const fk_text *text, uint32_t hash)
{
    fk_probe probe = fk_index_probe(&names->index, hash);
    for (fk_name name; fk_probe_next(&probe, &name);)
        if (fk_equal(fk_name_text(names, name), *text))
            return name;
    return FK_NO_NAME;
}

fk_name fk_names_find(const fk_names *names, fk_text text)
{
    for (fk_name name = (fk_name)names->index.count; name < fk_names_count(names); name++)
        if (fk_equal(fk_name_text(names, name), text))
            return name;
    return find(names, &text, fk_hash(text));
}

static void complete_index(fk_names *names)
{
    for (fk_name name = (fk_name)names->index.count; name < fk_names_count(names); name++)
        fk_index_insert(&names->index, fk_hash(fk_name_text(names, name)), name);
}

/* Leaves the index to the caller. */
static fk_name add(fk_names *names, fk_text copy)
{
    if (names->texts.count > INT32_MAX)
        fk_out_of_memory();
    FK_PUSH(names->texts, copy);
    return (fk_name)(names->texts.count - 1);
}

uint32_t fk_intern_soon(const fk_names *names, fk_text text)
{
    uint32_t hash = fk_hash(text);
    fk_index_prefetch(&names->index, hash);
    return hash;
}

fk_name fk_intern_now(fk_names *names, fk_text text, uint32_t hash)
{
    if (names->index.count < fk_names_count(names))
        complete_index(names);
    fk_name name = find(names, &text, hash);
    if (name == FK_NO_NAME) {
        name = add(names, fk_arena_copy(&names->arena, text));
        fk_index_insert(&names->index, hash, name);
    }
    return name;
}

fk_name fk_intern(fk_names *names, fk_text text)
{
    return fk_intern_now(names, text, fk_hash(text));
}

/* Gives for each of `others` its number in `names`, or FK_NO_NAME. Going by the slots needs no
 * hashing, and runs through both indexes from end to end. */
static fk_name *find_all(const fk_names *names, const fk_names *others)
{
    fk_name *numbers = fk_alloc(fk_names_count(others), sizeof *numbers);
    for (size_t at = 0; others->index.slots && at <= others->index.mask; at++) {
        fk_slot slot = others->index.slots[at];
        fk_name other = slot.id_plus_one - 1;
        if (slot.id_plus_one)
            numbers[other] = find(names, &others->texts.items[other], slot.hash);
    }
    return numbers;
}

fk_name *fk_names_absorb(fk_names *names, fk_names *others)
{
    enum { WORTH_KEEPING = 64 << 10 };
    complete_index(names);
    complete_index(others);
    fk_name *numbers = find_all(names, others);
    fk_names_drop_index(others);
    size_t missing = 0;
    for (fk_name i = 0; i < fk_names_count(others); i++)
        missing += numbers[i] == FK_NO_NAME ? fk_name_text(others, i).length : 0;
    bool keeps_texts = missing >= WORTH_KEEPING && missing > others->arena.used / 2;
    if (keeps_texts)
        fk_arena_adopt(&names->arena, &others->arena);
    for (fk_name i = 0; i < fk_names_count(others); i++) {
        fk_text text = fk_name_text(others, i);
        if (numbers[i] == FK_NO_NAME)
            numbers[i] = add(names, keeps_texts ? text : fk_arena_copy(&names->arena, text));
    }
    fk_names_free(others);
    return numbers;
}

fk_names fk_names_copy(const fk_names *names)
{
    fk_names copy = {0};
    for (fk_name i = 0; i < fk_names_count(names); i++)
        add(&copy, fk_arena_copy(&copy.arena, fk_name_text(names, i)));
    return copy;
}

void fk_names_drop_index(fk_names *names)
{
    fk_index_free(&names->index);
}

void fk_names_free(fk_names *names)
{
    free(names->texts.items);
    fk_index_free(&names->index);
    fk_arena_free(&names->arena);
    *names = (fk_names){0};
}
