#include "names/naming.h"

static bool is_in_part(char c)
{
    return c != '/' && c != '\\';
}

fk_text fk_last_parts(fk_text path, size_t count)
{
    fk_drop_suffix(&path, "/");
    fk_text before = path;
    fk_drop_while(&before, is_in_part);
    while (--count && before.length) {
        before.length--;
        fk_drop_while(&before, is_in_part);
    }
    return fk_tail(path, before.length);
}

void fk_put_place(fk_buffer *out, fk_text path, uint32_t line)
{
    fk_put_string(out, " (");
    fk_put(out, fk_last_parts(path, 1));
    if (line) {
        fk_put_byte(out, ':');
        fk_put_unsigned(out, line);
    }
    fk_put_byte(out, ')');
}
