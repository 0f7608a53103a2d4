#include "collapse/format.h"

const fk_format_row fk_formats[] = {
#define FORMAT(identifier, name, script) {name, &fk_##identifier##_format},
#include "collapse/formats.def"
#undef FORMAT
    {"folded", &fk_folded_format},
    {0},
};

const fk_format_row *fk_find_format(const char *name)
{
    for (const fk_format_row *row = fk_formats; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const fk_format_row *fk_detect_format(fk_text head)
{
    /* Folded text goes first, because its frames may be named like anything at all. */
    if (fk_folded_format.recognise(head))
        return fk_find_format("folded");
    for (const fk_format_row *row = fk_formats; row->name; row++)
        if (row->format->recognise && row->format->recognise(head))
            return row;
    return NULL;
}

void fk_put_format_names(fk_buffer *buffer)
{
    for (const fk_format_row *row = fk_formats; row->name; row++)
        fk_put_format(buffer, "%s%s", row == fk_formats ? "" : ", ", row->name);
}

bool fk_has_line(fk_text head, bool (*test)(fk_text line))
{
    while (head.length)
        if (test(fk_take_line(&head)))
            return true;
    return false;
}
