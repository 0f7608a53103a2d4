/* UTF-8, for the places that must know characters from bytes. */
#pragma once

#include "core/buffer.h"

#define FK_REPLACEMENT_CHARACTER 0xFFFDU
#define FK_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Takes one character from `text`, which is not empty. A byte that starts no valid sequence is
 * taken alone and read as U+FFFD. */
uint32_t fk_take_any_character(fk_text *text);

/* The same, and quick for ASCII. */
static inline uint32_t fk_take_character(fk_text *text)
{
    if ((unsigned char)text->data[0] >= 0x80)
        return fk_take_any_character(text);
    text->length--;
    return (uint32_t)*text->data++;
}

void fk_put_character(fk_buffer *buffer, uint32_t character);

/* The length in bytes of the first `count` characters, or of all if there are fewer. */
size_t fk_utf8_prefix(fk_text text, size_t count);

/* Text for a terminal or a table cell: control characters and bad UTF-8 become U+FFFD. */
void fk_put_printable(fk_buffer *buffer, fk_text text);
