#include "core/utf8.h"

static size_t sequence_length(unsigned char first)
{
    if (first < 0xC2 || first > 0xF4)
        return 0;
    return first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
}

uint32_t fk_take_any_character(fk_text *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text->data;
    size_t available = text->length, length = sequence_length(bytes[0]);

    fk_take(text, 1);
    if (bytes[0] < 0x80)
        return bytes[0];
    if (!length || length > available)
        return FK_REPLACEMENT_CHARACTER;

    uint32_t character = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return FK_REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = character >= 0xD800 && character < 0xE000;
    if (character < smallest[length] || character > 0x10FFFF || is_surrogate)
        return FK_REPLACEMENT_CHARACTER;
    fk_take(text, length - 1);
    return character;
}

void fk_put_character(fk_buffer *buffer, uint32_t character)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    fk_put_byte(buffer, (char)(leads[more] | character >> 6 * more));
    while (more-- > 0)
        fk_put_byte(buffer, (char)(0x80 | (character >> 6 * more & 0x3F)));
}

size_t fk_utf8_prefix(fk_text text, size_t count)
{
    fk_text rest = text;
    for (; count && rest.length; count--)
        fk_take_character(&rest);
    return text.length - rest.length;
}

void fk_put_printable(fk_buffer *buffer, fk_text text)
{
    while (text.length) {
        if (fk_starts_with(text, "##[")) { /* GitHub Actions obeys that anywhere in a line */
            fk_put(buffer, fk_take(&text, 2));
            fk_put_byte(buffer, ' ');
        }
        uint32_t character = fk_take_character(&text);
        bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0);
        fk_put_character(buffer, is_control ? FK_REPLACEMENT_CHARACTER : character);
    }
}
