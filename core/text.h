/* Text is a slice of bytes that someone else owns. Nothing here depends on the locale.
 *
 * The fk_take_* functions consume from the front of a slice, and fk_drop_* from its back. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct fk_text {
    const char *data;
    size_t length;
} fk_text;

#define FK_TEXT(literal) ((fk_text){"" literal, sizeof(literal) - 1})

/* The two arguments of printf's "%.*s". */
#define FK_SHOW(text) (int)(text).length, (text).data

/* What the fk_find_* functions return when there is no match. */
#define FK_NOWHERE SIZE_MAX

static inline bool fk_is_blank(char c)
{
    return (unsigned char)c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r'));
}

static inline bool fk_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool fk_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* A hex digit's value, and for any other byte 16 or more. */
static inline unsigned fk_hex_value(char c)
{
    static const unsigned char values_plus_one[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    return values_plus_one[(unsigned char)c] - 1U;
}

static inline bool fk_is_hex_digit(char c)
{
    return fk_hex_value(c) < 16;
}

static inline bool fk_is_word_byte(char c)
{
    return fk_is_letter(c) || fk_is_digit(c) || c == '_';
}

static inline fk_text fk_text_of(const char *string)
{
    return (fk_text){string, strlen(string)};
}

/* The first `length` bytes, or all if there are fewer. */
static inline fk_text fk_head(fk_text text, size_t length)
{
    return (fk_text){text.data, length < text.length ? length : text.length};
}

/* What follows the first `start` bytes, of which there must be that many. */
static inline fk_text fk_tail(fk_text text, size_t start)
{
    return (fk_text){text.data + start, text.length - start};
}

static inline bool fk_equal(fk_text a, fk_text b)
{
    return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool fk_is(fk_text text, const char *string)
{
    return fk_equal(text, fk_text_of(string));
}

/* The same, whatever the case of ASCII letters. */
bool fk_is_in_any_case(fk_text text, const char *string);

static inline bool fk_starts_with(fk_text text, const char *prefix)
{
    return fk_is(fk_head(text, strlen(prefix)), prefix);
}

static inline bool fk_ends_with(fk_text text, const char *suffix)
{
    size_t length = strlen(suffix);
    return length <= text.length && fk_is(fk_tail(text, text.length - length), suffix);
}

static inline size_t fk_find_byte(fk_text text, char byte)
{
    const char *found = text.length ? memchr(text.data, byte, text.length) : NULL;
    return found ? (size_t)(found - text.data) : FK_NOWHERE;
}

static inline bool fk_has_byte(fk_text text, char byte)
{
    return fk_find_byte(text, byte) != FK_NOWHERE;
}

size_t fk_find_last_byte(fk_text text, char byte);
size_t fk_find_text(fk_text text, fk_text needle);
size_t fk_find_last(fk_text text, const char *needle);

static inline size_t fk_find(fk_text text, const char *needle)
{
    return fk_find_text(text, fk_text_of(needle));
}

static inline bool fk_contains(fk_text text, const char *needle)
{
    return fk_find(text, needle) != FK_NOWHERE;
}

/* Whether `test(text, string)` holds for a string of the NULL-terminated list. */
bool fk_any(bool (*test)(fk_text, const char *), fk_text text, const char *const *strings);

/* Bytewise order: negative, zero or positive. */
int fk_compare(fk_text a, fk_text b);

size_t fk_count_byte(fk_text text, char byte);

static inline fk_text fk_take(fk_text *text, size_t length)
{
    fk_text taken = fk_head(*text, length);
    *text = fk_tail(*text, taken.length);
    return taken;
}

static inline fk_text fk_take_while(fk_text *text, bool (*test)(char))
{
    size_t length = 0;
    while (length < text->length && test(text->data[length]))
        length++;
    return fk_take(text, length);
}

static inline fk_text fk_drop_while(fk_text *text, bool (*test)(char))
{
    fk_text whole = *text;
    while (text->length && test(text->data[text->length - 1]))
        text->length--;
    return fk_tail(whole, text->length);
}

static inline bool fk_take_prefix(fk_text *text, const char *prefix)
{
    if (!fk_starts_with(*text, prefix))
        return false;
    fk_take(text, strlen(prefix));
    return true;
}

static inline bool fk_drop_suffix(fk_text *text, const char *suffix)
{
    if (!fk_ends_with(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

/* Takes what comes before the first `separator` (everything, if there is none), and skips it. */
static inline fk_text fk_take_until(fk_text *text, char separator)
{
    fk_text taken = fk_take(text, fk_find_byte(*text, separator));
    fk_take(text, 1);
    return taken;
}

/* Takes a line, and returns it without its LF or CRLF. */
static inline fk_text fk_take_line(fk_text *text)
{
    fk_text line = fk_take_until(text, '\n');
    while (line.length && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

/* Removes the last line from `text`, and returns it as fk_take_line would. */
fk_text fk_drop_line(fk_text *text);

static inline fk_text fk_trim_start(fk_text text)
{
    fk_take_while(&text, fk_is_blank);
    return text;
}

static inline fk_text fk_trim_end(fk_text text)
{
    fk_drop_while(&text, fk_is_blank);
    return text;
}

static inline fk_text fk_trim(fk_text text)
{
    return fk_trim_end(fk_trim_start(text));
}

static inline bool fk_is_not_blank(char c)
{
    return !fk_is_blank(c);
}

/* Skips blanks, then takes what comes before the next one. */
static inline fk_text fk_take_word(fk_text *text)
{
    *text = fk_trim_start(*text);
    return fk_take_while(text, fk_is_not_blank);
}

/* Whether `text` is not empty and all of it passes `test`. */
static inline bool fk_is_all(fk_text text, bool (*test)(char))
{
    return fk_take_while(&text, test).length && !text.length;
}

/* What follows the last slash. */
fk_text fk_base_name(fk_text path);

/* Up to and including the last slash. */
static inline fk_text fk_folder_of(fk_text path)
{
    return fk_head(path, path.length - fk_base_name(path).length);
}

/* These fail unless all of `text` is a number that fits. Hex may start with 0x. */
bool fk_parse_decimal(fk_text text, uint64_t *value);
bool fk_parse_hex(fk_text text, uint64_t *value);

/* A copy that ends in NUL, to be released with free(). */
char *fk_copy_string(fk_text text);
