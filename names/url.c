#include "names/url.h"

static size_t find_data_url(fk_text text)
{
    return FK_MIN(fk_find(text, "data:text/"), fk_find(text, "data:application/"));
}

bool fk_has_url(fk_text text)
{
    return fk_contains(text, "://") || find_data_url(text) != FK_NOWHERE;
}

static bool is_of_host(char c)
{
    return c != '/' && c != '?' && c != '#';
}

static bool is_of_path(char c)
{
    return c != '?' && c != '#';
}

/* Leaves `url` without the ":12:3)" that ends a frame's name, and gives that. */
static fk_text drop_place(fk_text *url)
{
    fk_text whole = *url;
    fk_drop_suffix(url, ")");
    for (int numbers = 0; numbers < 2; numbers++) {
        fk_text rest = *url;
        if (fk_drop_while(&rest, fk_is_digit).length && fk_drop_suffix(&rest, ":"))
            *url = rest;
    }
    return fk_tail(whole, url->length);
}

void fk_put_without_secrets(fk_buffer *out, fk_text text)
{
    while (fk_has_url(text)) {
        size_t data = find_data_url(text), slashes = fk_find(text, "://");
        bool is_data = data < slashes;
        fk_put(out, fk_take(&text, is_data ? data + strlen("data:") : slashes + strlen("://")));
        fk_text url = is_data ? fk_take(&text, text.length) : fk_take_while(&text, fk_is_not_blank);
        fk_text place = drop_place(&url);
        if (!is_data) {
            fk_text host = fk_take_while(&url, is_of_host);
            fk_put(out,
                   fk_tail(host, fk_find_last_byte(host, '@') + 1)); /* FK_NOWHERE wraps to 0 */
            fk_put(out, fk_take_while(&url, is_of_path));
        }
        fk_put(out, place);
    }
    fk_put(out, text);
}
