#include "core/names.h"

#include "core/hash.h"

static fk_name find(const fk_names *names, fk_text text, uint32_t hash)
{
    fk_probe probe = fk_index_probe(&names->index, hash);
    for (fk_name name; fk_probe_next(&probe, &name);)
        if (fk_equal(fk_name_text(names, name), text))
            return name;
    return FK_NO_NAME;
}

fk_name fk_names_find(const fk_names *names, fk_text text)
{
    return find(names, text, fk_hash(text));
}

static fk_name intern(fk_names *names, fk_text text, uint32_t hash)
{
    fk_name name = find(names, text, hash);
    if (name != FK_NO_NAME)
        return name;
    fk_index_insert(&names->index, hash, names->texts.count);
    FK_PUSH(names->texts, fk_arena_copy(&names->arena, text));
    return (fk_name)(names->texts.count - 1);
}

fk_name fk_intern(fk_names *names, fk_text text)
{
    return intern(names, text, fk_hash(text));
}

fk_name *fk_intern_all(fk_names *names, const fk_names *others)
{
    /* Each number is first the hash, so that its slot can be fetched ahead of its turn. */
    enum { AHEAD = 8 };
    size_t count = fk_names_count(others);
    fk_name *numbers = fk_alloc(count, sizeof *numbers);
    for (fk_name i = 0; i < count; i++)
        numbers[i] = fk_hash(fk_name_text(others, i));
    for (fk_name i = 0; i < count; i++) {
        if (i + AHEAD < count && names->index.slots)
            __builtin_prefetch(&names->index.slots[numbers[i + AHEAD] & names->index.mask]);
        numbers[i] = intern(names, fk_name_text(others, i), numbers[i]);
    }
    return numbers;
}

void fk_names_free(fk_names *names)
{
    free(names->texts.items);
    fk_index_free(&names->index);
    fk_arena_free(&names->arena);
    *names = (fk_names){0};
}
