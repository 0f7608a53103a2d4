#include "render/report/terminal.h"

#include "core/utf8.h"
#include "names/shorten.h"

#include <utf8proc.h>

/* A control character is shown as U+FFFD. */
static size_t take_width(fk_text *text)
{
    uint32_t character = fk_take_character(text);
    return character < 0xA0 ? 1 : (size_t)utf8proc_charwidth((utf8proc_int32_t)character);
}

size_t fk_text_width(fk_text text)
{
    size_t width = 0;
    while (text.length)
        width += take_width(&text);
    return width;
}

size_t fk_bytes_within(fk_text text, size_t columns)
{
    size_t width = 0, length = 0;
    for (fk_text rest = text; rest.length && (width += take_width(&rest)) <= columns;)
        length = text.length - rest.length;
    return length;
}

/* Shortening counts characters, so wide ones take several tries. */
void fk_put_name_within(fk_buffer *out, fk_text name, size_t columns)
{
    fk_buffer shortened = {0};
    size_t width = fk_text_width(name);
    for (size_t room = columns; width > columns; room -= FK_MIN(room, (width - columns + 1) / 2)) {
        fk_put_shortened(fk_cleared(&shortened), name, room);
        width = room ? fk_text_width(fk_buffer_text(&shortened)) : 0;
        if (width <= columns) {
            name = fk_buffer_text(&shortened);
            break;
        }
    }
    fk_put_printable(out, name);
    fk_buffer_free(&shortened);
}

void fk_put_colored(fk_buffer *out, const char *color, fk_text text)
{
    bool is_colored = color && text.length;
    fk_put_string(out, is_colored ? color : "");
    fk_put(out, text);
    fk_put_string(out, is_colored ? "\033[0m" : "");
}

void fk_end_line(fk_buffer *out, size_t start)
{
    while (out->length > start && out->data[out->length - 1] == ' ')
        out->length--;
    fk_put_byte(out, '\n');
    if (!fk_starts_with(fk_trim_start(fk_tail(fk_buffer_text(out), start)), "::"))
        return;
    fk_put_byte(out, '\n');
    memmove(out->data + start + 1, out->data + start, out->length - start - 1);
    out->data[start] = '\'';
}
