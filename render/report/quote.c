#include "render/report/quote.h"

#include "core/utf8.h"
#include "names/shorten.h"

/* A pull request comment holds 65,536 characters, and one C++ name can have thousands. */
enum { MARKDOWN_NAME_LIMIT = 1000, SHORT_MARKDOWN_NAME = 160 };

void fk_put_json_string(fk_buffer *out, fk_text text)
{
    fk_put_byte(out, '"');
    while (text.length) {
        uint32_t character = fk_take_character(&text);
        if (character == '"' || character == '\\')
            fk_put_format(out, "\\%c", (char)character);
        else if (character < ' ' || character == 0x7F)
            fk_put_format(out, "\\u%04x", (unsigned)character);
        else
            fk_put_character(out, character);
    }
    fk_put_byte(out, '"');
}

static bool is_backquote(char c)
{
    return c == '`';
}

static size_t longest_backquote_run(fk_text text)
{
    size_t longest = 0;
    for (; text.length; fk_take(&text, 1)) {
        size_t run = fk_take_while(&text, is_backquote).length;
        longest = FK_MAX(longest, run);
    }
    return longest;
}

/* In a code span nothing is markup, and no @name or #123 is a link, but a table's '|' still ends
 * the cell. */
static void put_code_span(fk_buffer *out, fk_text name)
{
    size_t fence = longest_backquote_run(name) + 1;
    const char *padding = fence > 1 || name.data[0] == ' ' ? " " : "";
    for (size_t i = 0; i < fence; i++)
        fk_put_byte(out, '`');
    fk_put_string(out, padding);
    for (size_t bar; (bar = fk_find_byte(name, '|')) != FK_NOWHERE; fk_take(&name, 1)) {
        fk_put_printable(out, fk_take(&name, bar));
        fk_put_string(out, "\\|");
    }
    fk_put_printable(out, name);
    fk_put_string(out, padding);
    for (size_t i = 0; i < fence; i++)
        fk_put_byte(out, '`');
}

/* Markdown parsers disagree on a backslash before a bar, but not on character references. */
static void put_code_element(fk_buffer *out, fk_text name)
{
    fk_put_string(out, "<code>");
    while (name.length) {
        char c = name.data[0];
        fk_text character = fk_take(&name, fk_utf8_prefix(name, 1));
        if (c > ' ' && c <= '~' && !fk_is_letter(c) && !fk_is_digit(c))
            fk_put_format(out, "&#%d;", c);
        else
            fk_put_printable(out, character);
    }
    fk_put_string(out, "</code>");
}

void fk_put_markdown_name(fk_buffer *out, fk_text name)
{
    fk_text shown = fk_head(name, fk_utf8_prefix(name, MARKDOWN_NAME_LIMIT));
    if (fk_contains(shown, "\\|"))
        put_code_element(out, shown);
    else
        put_code_span(out, shown.length ? shown : FK_TEXT(" "));
    if (shown.length < name.length)
        fk_put_string(out, " (cut)");
}

void fk_put_short_markdown_name(fk_buffer *out, fk_text name)
{
    fk_buffer shortened = {0};
    fk_put_shortened(&shortened, name, SHORT_MARKDOWN_NAME);
    fk_put_markdown_name(out, fk_buffer_text(&shortened));
    fk_buffer_free(&shortened);
}

static bool is_alphanumeric(char c)
{
    return fk_is_letter(c) || fk_is_digit(c);
}

/* Markdown takes '_' for emphasis only at the edge of a word. */
static bool is_harmless(const char *words, const char *c)
{
    return is_alphanumeric(*c) || *c == '-' ||
           (strchr("_:/+", *c) && c > words && is_alphanumeric(c[-1]) && is_alphanumeric(c[1]));
}

void fk_put_plain_words(fk_buffer *out, const char *words)
{
    for (const char *c = words; *c; c++)
        fk_put_byte(out, (char)(is_harmless(words, c) ? *c : ' '));
}
