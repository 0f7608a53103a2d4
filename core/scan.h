/* Scans that look at sixteen bytes at a time.
 *
 * They use the compilers' generic vectors, which become SSE2 or NEON, so they need no flags and no
 * choice at run time. Each has a plain twin, which says what it means and which it is tested
 * against. Searches for one byte are left to memchr, where libc does choose at run time. */
#pragma once

#include "core/text.h"

enum { FK_VECTOR = 16 };
typedef unsigned char fk_vector __attribute__((vector_size(FK_VECTOR)));
typedef signed char fk_mask __attribute__((vector_size(FK_VECTOR)));

static inline fk_vector fk_load(const char *bytes)
{
    fk_vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

static inline bool fk_all(fk_mask mask)
{
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
}

/* Whether 18 bytes are what perf prints before a symbol: a tab, a right-aligned address, a space.
 */
enum { FK_ADDRESS_COLUMN = 18 };

static inline bool fk_is_address_column_plain(const char *bytes)
{
    fk_text places = {bytes + 1, FK_VECTOR};
    while (fk_take_prefix(&places, " ")) {
    }
    for (size_t i = 0; i < places.length; i++)
        if (!fk_is_digit(places.data[i]) && (places.data[i] < 'a' || places.data[i] > 'f'))
            return false;
    return bytes[0] == '\t' && places.length && bytes[FK_ADDRESS_COLUMN - 1] == ' ';
}

static inline bool fk_is_address_column(const char *bytes)
{
    fk_vector places = fk_load(bytes + 1), previous = fk_load(bytes);
    fk_mask fits = (places - '0' < 10) | (places - 'a' < 6) | ((places == ' ') & (previous <= ' '));
    return fk_all(fits) && bytes[0] == '\t' && bytes[FK_VECTOR] != ' ' &&
           bytes[FK_ADDRESS_COLUMN - 1] == ' ';
}

/* The length of the run at the start of `text` that is printable ASCII, and none of &<> or `also`.
 */

static inline size_t fk_unmarked_length_plain(fk_text text, char also)
{
    size_t length = 0;
    for (; length < text.length; length++) {
        char c = text.data[length];
        if (c < ' ' || c > '~' || c == '&' || c == '<' || c == '>' || c == also)
            break;
    }
    return length;
}

static inline size_t fk_unmarked_length(fk_text text, char also)
{
    size_t length = 0;
    for (; length + FK_VECTOR <= text.length; length += FK_VECTOR) {
        fk_vector c = fk_load(text.data + length);
        if (!fk_all((c - ' ' <= '~' - ' ') & (c != '&') & (c != '<') & (c != '>') &
                    (c != (unsigned char)also)))
            break;
    }
    return length + fk_unmarked_length_plain(fk_tail(text, length), also);
}
