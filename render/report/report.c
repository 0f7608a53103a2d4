#include "render/report/report.h"

#include "core/utf8.h"
#include "render/report/amount.h"
#include "render/report/quote.h"
#include "render/report/terminal.h"

void fk_start_report(fk_report *report, const fk_metric_info *info)
{
    report->info = info;
    fk_open_group(report, NULL, "{}", true);
    fk_put_count_field(report, "version", FK_ONE);
    fk_put_text_field(report, "metric", fk_text_of(fk_metric_name(info)));
    fk_put_text_field(report, "unit", fk_text_of(fk_count_name(info)));
}

void fk_end_report(fk_report *report)
{
    fk_close_group(report);
    fk_put_string(&report->output->buffer, fk_is_for_people(report) ? "" : "\n");
}

static void put_wrapped(fk_report *report, const char *color, fk_text words)
{
    fk_buffer *out = &report->output->buffer;
    size_t width = report->style == FK_AS_TEXT && report->width ? report->width : SIZE_MAX;
    while (words.length) {
        size_t length = FK_MAX(fk_bytes_within(words, width), fk_utf8_prefix(words, 1));
        size_t space = fk_find_last_byte(fk_head(words, length + 1), ' '), start = out->length;
        bool breaks_at_space = length < words.length && space && space != FK_NOWHERE;
        fk_put_colored(out, report->has_color ? color : NULL,
                       fk_take(&words, breaks_at_space ? space : length));
        fk_take_prefix(&words, " ");
        fk_end_line(out, start);
    }
}

void fk_put_heading(fk_report *report, fk_buffer *words)
{
    if (report->style == FK_AS_MARKDOWN)
        fk_put_format(&report->output->buffer, "### %s\n", fk_buffer_string(words));
    else if (report->style == FK_AS_TEXT)
        put_wrapped(report, FK_BOLD, fk_buffer_text(words));
    words->length = 0;
}

void fk_put_paragraph(fk_report *report, fk_buffer *words)
{
    if (fk_is_for_people(report))
        put_wrapped(report, NULL, fk_buffer_text(words));
    words->length = 0;
}

void fk_put_gap(fk_report *report)
{
    fk_put_string(&report->output->buffer, fk_is_for_people(report) ? "\n" : "");
}

void fk_put_quoted_name(fk_buffer *words, const fk_report *report, fk_text name)
{
    if (report->style == FK_AS_MARKDOWN)
        fk_put_short_markdown_name(words, name);
    else
        fk_put_name_within(words, name,
                           report->width ? FK_MAX(report->width * 2 / 3, FK_SHORTEST_NAME)
                                         : SIZE_MAX);
}

void fk_put_quoted_text(fk_buffer *words, const fk_report *report, fk_text text)
{
    (report->style == FK_AS_MARKDOWN ? fk_put_markdown_name : fk_put_printable)(words, text);
}

static void start_line(fk_buffer *out, size_t depth)
{
    fk_put_byte(out, '\n');
    fk_put_spaces(out, 2 * depth);
}

fk_buffer *fk_start_field(fk_report *report, const char *key)
{
    if (fk_is_for_people(report))
        return NULL;
    fk_output_pace(report->output);
    fk_buffer *out = &report->output->buffer;
    if (report->depth) {
        struct fk_group *group = &report->groups[report->depth - 1];
        if (group->has_items)
            fk_put_string(out, group->is_spread ? "," : ", ");
        if (group->is_spread)
            start_line(out, report->depth);
        group->has_items = true;
    }
    if (key) {
        fk_put_json_string(out, fk_text_of(key));
        fk_put_string(out, ": ");
    }
    return out;
}

void fk_put_count_field(fk_report *report, const char *key, fk_count count)
{
    fk_buffer *out = fk_start_field(report, key);
    if (out)
        fk_put_count(out, count);
}

static void put_literal_field(fk_report *report, const char *key, const char *literal)
{
    fk_buffer *out = fk_start_field(report, key);
    if (out)
        fk_put_string(out, literal);
}

void fk_put_flag_field(fk_report *report, const char *key, bool flag)
{
    put_literal_field(report, key, flag ? "true" : "false");
}

void fk_put_null_field(fk_report *report, const char *key)
{
    put_literal_field(report, key, "null");
}

void fk_put_text_field(fk_report *report, const char *key, fk_text text)
{
    fk_buffer *out = fk_start_field(report, key);
    if (out)
        fk_put_json_string(out, text);
}

void fk_open_group(fk_report *report, const char *key, const char *brackets, bool is_spread)
{
    fk_buffer *out = fk_start_field(report, key);
    if (!out)
        return;
    fk_put_byte(out, brackets[0]);
    report->groups[report->depth++] = (struct fk_group){brackets[1], is_spread};
}

void fk_close_group(fk_report *report)
{
    if (fk_is_for_people(report))
        return;
    struct fk_group group = report->groups[--report->depth];
    if (group.is_spread && group.has_items)
        start_line(&report->output->buffer, report->depth);
    fk_put_byte(&report->output->buffer, group.closer);
}
