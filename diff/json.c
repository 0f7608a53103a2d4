/* The report for programs. Keys may be added in later releases, but none changes or goes. */
#include "core/utf8.h"
#include "diff/report.h"

/* Bad UTF-8 becomes U+FFFD, since JSON cannot hold it. */
static void put_string(fk_buffer *out, fk_text text)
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

static void put_change(fk_buffer *out, const fk_summary *summary, const char *key, fk_change change)
{
    fk_put_format(out, ", \"%s\": [", key);
    fk_put_count(out, fk_reported(summary, change.before));
    fk_put_string(out, ", ");
    fk_put_count(out, change.after);
    fk_put_byte(out, ']');
}

static const char *status_of(const fk_function *function)
{
    if (function->is_new || function->is_removed)
        return function->is_new ? "new" : "removed";
    return fk_growth(function->self) || fk_growth(function->total) ? "changed" : "unchanged";
}

static void put_functions(fk_output *output, fk_summary *summary, const char *key,
                          fk_measure measure, size_t top)
{
    fk_buffer *out = &output->buffer;
    size_t count = top ? FK_MIN(top, summary->functions.count) : summary->functions.count;
    fk_rank_functions(summary, measure);
    fk_put_format(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        const fk_function *function = &summary->functions.items[i];
        fk_put_string(out, i ? ",\n    {\"name\": " : "\n    {\"name\": ");
        put_string(out, function->name);
        put_change(out, summary, "self", function->self);
        put_change(out, summary, "total", function->total);
        fk_put_format(out, ", \"status\": \"%s\"}", status_of(function));
        fk_output_pace(output);
    }
    fk_put_string(out, count ? "\n  ]" : "]");
}

void fk_put_json_report(fk_output *output, fk_summary *summary, size_t top)
{
    fk_buffer *out = &output->buffer;
    fk_put_string(out, "{\n  \"version\": 1,\n  \"unit\": ");
    if (summary->about.measure[0])
        put_string(out, fk_text_of(summary->about.measure));
    else
        fk_put_string(out, "null");
    fk_put_string(out, ",\n  \"before\": ");
    fk_put_count(out, summary->overall.before);
    fk_put_string(out, ",\n  \"after\": ");
    fk_put_count(out, summary->overall.after);
    fk_put_string(out, ",\n  \"recorded_before\": ");
    fk_put_count(out, summary->recorded_before);
    put_functions(output, summary, "functions", FK_BY_SELF, top);
    put_functions(output, summary, "functions_by_total", FK_BY_TOTAL, top);
    fk_put_string(out, "\n}\n");
}
