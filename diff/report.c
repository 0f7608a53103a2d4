/* The reports for people: plain text and Markdown. */
#include "diff/report.h"

#include "core/utf8.h"

enum { BEFORE, AFTER, CHANGE, RELATIVE, SHARE, NUMBER_COLUMNS };
static const char *const headings[NUMBER_COLUMNS] = {"Before", "After", "Change", "Relative",
                                                     "Of total"};
static const char *const titles[] = {[FK_BY_SELF] = "By self count",
                                     [FK_BY_TOTAL] =
                                         "By total count, with all that a function calls"};

/* A pull request comment holds 65,536 characters, and one C++ name can have thousands. */
enum { MARKDOWN_NAME_LIMIT = 1000 };

fk_count fk_reported(const fk_summary *summary, fk_count count)
{
    if (summary->recorded_before == summary->overall.before)
        return count;
    fk_count size = fk_count_abs(count);
    size = size < fk_whole(100) ? fk_count_round(size * 100) / 100 : fk_count_round(size);
    return count < 0 ? -size : size;
}

static void put_number(fk_buffer *out, const fk_summary *summary, fk_count count)
{
    if (summary->about.unit)
        fk_put_quantity(out, fk_count_to_double(count), summary->about.unit);
    else
        fk_put_grouped_count(out, fk_reported(summary, count));
}

/* It may come from an SVG, so only what is harmless in Markdown is kept. */
static void put_count_name(fk_buffer *out, const fk_about *about)
{
    fk_put_byte(out, ' ');
    for (const char *c = about->countname; *c; c++)
        fk_put_byte(out, (char)(fk_is_letter(*c) || fk_is_digit(*c) ? *c : ' '));
}

void fk_put_reported_amount(fk_buffer *out, const fk_summary *summary, fk_count count)
{
    put_number(out, summary, count);
    if (!summary->about.unit && summary->about.countname[0])
        put_count_name(out, &summary->about);
}

static void put_percent(fk_buffer *out, fk_count part, fk_count whole)
{
    fk_put_string(out, part > 0 ? "+" : "");
    fk_put_fixed(out, fk_percent(part, whole), 2);
    fk_put_byte(out, '%');
}

static void put_cell(fk_buffer *out, const fk_summary *summary, const fk_function *function,
                     fk_measure measure, int column)
{
    fk_change change = fk_function_change(function, measure);
    fk_count growth = fk_growth(change);
    if (column == BEFORE || column == AFTER) {
        put_number(out, summary, column == BEFORE ? change.before : change.after);
    } else if (column == CHANGE) {
        fk_put_string(out, growth > 0 ? "+" : "");
        put_number(out, summary, growth);
    } else if (column == SHARE && summary->overall.before) {
        put_percent(out, growth, summary->overall.before);
    } else if (column == RELATIVE && (function->is_new || function->is_removed)) {
        fk_put_string(out, function->is_new ? "new" : "removed");
    } else if (column == RELATIVE && change.before) {
        put_percent(out, growth, change.before);
    } else {
        fk_put_string(out, "-");
    }
}

static void put_exact(fk_buffer *out, const fk_summary *summary, fk_count count)
{
    const fk_about *about = &summary->about;
    fk_put_grouped_count(out, count);
    if (about->unit) {
        fk_put_format(out, " %s (", fk_unit_name(about->unit));
        put_number(out, summary, count);
        fk_put_byte(out, ')');
    } else if (about->countname[0]) {
        put_count_name(out, about);
    }
}

static void put_totals(fk_buffer *out, const fk_summary *summary, const char *bullet)
{
    fk_count before = summary->recorded_before, after = summary->overall.after;
    fk_put_format(out, "%sBefore: ", bullet);
    put_exact(out, summary, before);
    fk_put_format(out, "\n%sAfter:  ", bullet);
    put_exact(out, summary, after);
    fk_put_format(out, "\n%sChange: %s", bullet, after > before ? "+" : "");
    put_exact(out, summary, after - before);
    if (before) {
        fk_put_string(out, ", ");
        put_percent(out, after - before, before);
    }
    fk_put_byte(out, '\n');
    if (before != summary->overall.before)
        fk_put_string(out, "\nBelow, the counts before are scaled to the total after.\n");
}

static void put_text_table(fk_output *output, const fk_summary *summary, fk_measure measure,
                           size_t rows)
{
    fk_buffer *out = &output->buffer, cell = {0};
    size_t widths[NUMBER_COLUMNS];
    fk_put_format(out, "\n%s:\n", titles[measure]);
    for (int column = 0; column < NUMBER_COLUMNS; column++) {
        widths[column] = strlen(headings[column]);
        for (size_t row = 0; row < rows; row++) {
            put_cell(fk_cleared(&cell), summary, &summary->functions.items[row], measure, column);
            widths[column] = FK_MAX(widths[column], cell.length);
        }
        fk_put_format(out, "  %*s", (int)widths[column], headings[column]);
    }
    fk_put_string(out, "  Function\n");

    for (size_t row = 0; row < rows; row++) {
        for (int column = 0; column < NUMBER_COLUMNS; column++) {
            put_cell(fk_cleared(&cell), summary, &summary->functions.items[row], measure, column);
            fk_put_format(out, "  %*s", (int)widths[column], fk_buffer_string(&cell));
        }
        fk_put_string(out, "  ");
        fk_put_printable(out, summary->functions.items[row].name);
        fk_put_byte(out, '\n');
        fk_output_pace(output);
    }
    fk_buffer_free(&cell);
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

static void put_markdown_name(fk_buffer *out, fk_text name)
{
    fk_text shown = fk_head(name, fk_utf8_prefix(name, MARKDOWN_NAME_LIMIT));
    if (fk_contains(shown, "\\|"))
        put_code_element(out, shown);
    else
        put_code_span(out, shown.length ? shown : FK_TEXT(" "));
    if (shown.length < name.length)
        fk_put_string(out, " (cut)");
}

static void put_markdown_table(fk_output *output, const fk_summary *summary, fk_measure measure,
                               size_t rows)
{
    fk_buffer *out = &output->buffer;
    fk_put_format(out, "\n#### %s\n\n| Function |", titles[measure]);
    for (int column = 0; column < NUMBER_COLUMNS; column++)
        fk_put_format(out, " %s |", headings[column]);
    fk_put_string(out, "\n|:--|");
    for (int column = 0; column < NUMBER_COLUMNS; column++)
        fk_put_string(out, "--:|");
    fk_put_byte(out, '\n');

    for (size_t row = 0; row < rows; row++) {
        fk_put_string(out, "| ");
        put_markdown_name(out, summary->functions.items[row].name);
        for (int column = 0; column < NUMBER_COLUMNS; column++) {
            fk_put_string(out, " | ");
            put_cell(out, summary, &summary->functions.items[row], measure, column);
        }
        fk_put_string(out, " |\n");
        fk_output_pace(output);
    }
}

static size_t count_rows(const fk_summary *summary, fk_measure measure, size_t top)
{
    size_t rows = 0;
    while (rows < summary->functions.count && (!top || rows < top) &&
           fk_growth(fk_function_change(&summary->functions.items[rows], measure)))
        rows++;
    return rows;
}

void fk_put_report(fk_output *output, fk_summary *summary, fk_report_style style, size_t top)
{
    if (style == FK_REPORT_JSON) {
        fk_put_json_report(output, summary, top);
        return;
    }
    bool is_markdown = style == FK_REPORT_MARKDOWN;
    if (is_markdown)
        fk_put_string(&output->buffer, "### Profile comparison\n\n");
    put_totals(&output->buffer, summary, is_markdown ? "- " : "");

    size_t all_rows = 0;
    for (fk_measure measure = FK_BY_SELF; measure <= FK_BY_TOTAL; measure++) {
        fk_rank_functions(summary, measure);
        size_t rows = count_rows(summary, measure, top);
        if (rows)
            (is_markdown ? put_markdown_table : put_text_table)(output, summary, measure, rows);
        all_rows += rows;
    }
    if (!all_rows)
        fk_put_string(&output->buffer, "\nNo function changed.\n");
}
