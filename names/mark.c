#include "names/mark.h"

static const char letters[] = "kwij01";

void fk_put_mark(fk_buffer *out, unsigned kinds)
{
    if (!(kinds & FK_ALL_MARKS))
        return;
    fk_put_string(out, "_[");
    fk_put_byte(out, letters[__builtin_ctz(kinds)]);
    fk_put_byte(out, ']');
}

unsigned fk_drop_mark(fk_text *name)
{
    fk_text rest = *name;
    if (!fk_drop_suffix(&rest, "]") || !rest.length)
        return 0;
    size_t bit = fk_find_byte(fk_text_of(letters), rest.data[--rest.length]);
    if (bit == FK_NOWHERE || !fk_drop_suffix(&rest, "_["))
        return 0;
    *name = rest;
    return 1U << bit;
}
