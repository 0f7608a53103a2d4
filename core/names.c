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

fk_name fk_intern(fk_names *names, fk_text text)
{
    uint32_t hash = fk_hash(text);
    fk_name name = find(names, text, hash);
    if (name != FK_NO_NAME)
        return name;
    fk_index_insert(&names->index, hash, names->texts.count);
    FK_PUSH(names->texts, fk_arena_copy(&names->arena, text));
    return (fk_name)(names->texts.count - 1);
}

void fk_names_free(fk_names *names)
{
    free(names->texts.items);
    fk_index_free(&names->index);
    fk_arena_free(&names->arena);
    *names = (fk_names){0};
}
