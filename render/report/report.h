/* A report is written once, and comes out as text, Markdown or JSON.
 *
 * It has three kinds of parts. Headings and paragraphs are for people, and JSON leaves them out.
 * Fields are for programs, and only JSON has them. Tables, in render/report/table.h, are for both.
 */
#pragma once

#include "core/count.h"
#include "core/io/output.h"
#include "profile/metric.h"

typedef enum fk_style { FK_AS_TEXT, FK_AS_MARKDOWN, FK_AS_JSON } fk_style;

/* The first five fields are the caller's to set, and the rest start as zeros. */
typedef struct fk_report {
    fk_output *output;
    fk_style style;
    size_t width; /* in a terminal's columns, which text keeps within; 0 for any */
    bool has_color;
    const fk_metric_info *info; /* of the amounts in it */

    /* The JSON objects and lists that are open. */
    struct fk_group {
        char closer;
        bool is_spread, has_items;
    } groups[6];
    size_t depth;
} fk_report;

static inline bool fk_is_for_people(const fk_report *report)
{
    return report->style != FK_AS_JSON;
}

/* These frame a whole report. In JSON it starts with the fields "version", "metric" and "unit". */
void fk_start_report(fk_report *report, const fk_metric_info *info);
void fk_end_report(fk_report *report);

/* For people. These take our own words, which need no quoting, and empty them. */
void fk_put_heading(fk_report *report, fk_buffer *words);
void fk_put_paragraph(fk_report *report, fk_buffer *words);

void fk_put_gap(fk_report *report);

/* These append text from the input to such words: a name, which is shortened to fit, or a path or
 * a sentence, which is kept whole. */
void fk_put_quoted_name(fk_buffer *words, const fk_report *report, fk_text name);
void fk_put_quoted_text(fk_buffer *words, const fk_report *report, fk_text text);

/* For programs. `key` is NULL for an item of a list, and for the outermost object. */

/* Starts a field, and gives the buffer to append its JSON to; or NULL in a report for people. */
fk_buffer *fk_start_field(fk_report *report, const char *key);

void fk_put_count_field(fk_report *report, const char *key, fk_count count);
void fk_put_flag_field(fk_report *report, const char *key, bool flag);
void fk_put_null_field(fk_report *report, const char *key);
void fk_put_text_field(fk_report *report, const char *key, fk_text text);

/* `brackets` is "{}" or "[]". If it `is_spread`, each item has a line of its own. */
void fk_open_group(fk_report *report, const char *key, const char *brackets, bool is_spread);
void fk_close_group(fk_report *report);
