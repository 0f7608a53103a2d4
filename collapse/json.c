#include "collapse/json.h"

static bool next_bytes(void *reader, size_t pending, fk_text *bytes)
{
    return fk_next_bytes(reader, pending, bytes);
}

void fk_read_json(fk_reader *reader, void (*read)(void *context, fk_json *json), void *context)
{
    fk_json json = {next_bytes, reader};
    while (!fk_has_failed(reader) && fk_json_peek(&json))
        read(context, &json);
    if (json.status)
        fk_reader_fail_at(reader, json.error_byte, "%s", json.error);
    fk_json_free(&json);
}

fk_key_search fk_find_json_key(fk_text head, bool (*matches)(void *context, fk_text key),
                               void *context)
{
    if (!fk_starts_with(fk_trim_start(head), "{"))
        return FK_KEY_ABSENT;
    fk_json json = {.unparsed = head};
    fk_buffer path = {0};
    size_t outer_length = 0, inner_depth = 0;
    bool is_found = false;
    for (fk_json_take(&json); json.depth && !json.status && !is_found;) {
        fk_json_kind kind = fk_json_peek(&json);
        fk_text key = fk_head(fk_json_take(&json), 100);
        if (kind != FK_JSON_KEY)
            continue;
        inner_depth = json.depth == 1 ? SIZE_MAX : FK_MIN(inner_depth, json.depth);
        if (json.depth > inner_depth)
            continue;
        path.length = json.depth == 1 ? 0 : outer_length;
        fk_put(&path, key);
        is_found = matches(context, fk_buffer_text(&path));
        fk_put_byte(&path, '.');
        outer_length = json.depth == 1 ? path.length : outer_length;
    }
    fk_key_search result = is_found                     ? FK_KEY_FOUND
                           : json.status == FK_JSON_CUT ? FK_KEY_MAY_FOLLOW
                                                        : FK_KEY_ABSENT;
    fk_json_free(&json);
    fk_buffer_free(&path);
    return result;
}
