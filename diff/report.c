#include "diff/report.h"

#include "render/report/quote.h"
#include "render/report/table.h"

static void put_number(fk_buffer *out, const fk_summary *summary, fk_count count)
{
    if (summary->info.unit)
        fk_put_quantity(out, fk_count_to_double(count), summary->info.unit);
    else
        fk_put_grouped_count(out, fk_round_for_report(summary, count));
}

/* It may come from an SVG, so only what is harmless in Markdown is kept. */
static void put_count_name(fk_buffer *out, const fk_metric_info *info)
{
    fk_put_byte(out, ' ');
    fk_put_plain_words(out, info->countname);
}

void fk_put_report_amount(fk_buffer *out, const fk_summary *summary, fk_count count)
{
    put_number(out, summary, count);
    if (!summary->info.unit && summary->info.countname[0])
        put_count_name(out, &summary->info);
}

static void put_percent(fk_buffer *out, fk_count part, fk_count whole)
{
    if (!whole) {
        fk_put_byte(out, '-');
        return;
    }
    fk_put_string(out, part > 0 ? "+" : "");
    fk_put_fixed(out, fk_percent(part, whole), 2);
    fk_put_byte(out, '%');
}

static void add_numbers(fk_report_table *table, const fk_summary *summary,
                        const fk_function_row *function, fk_change change)
{
    fk_count growth = fk_growth(change);
    put_number(fk_next_cell(table), summary, change.before);
    put_number(fk_next_cell(table), summary, change.after);
    fk_put_string(fk_next_cell(table), growth > 0 ? "+" : "");
    put_number(&table->text, summary, growth);

    if (function->is_new || function->is_removed)
        fk_put_string(fk_next_cell(table), function->is_new ? "new" : "removed");
    else
        put_percent(fk_next_cell(table), growth, change.before);
    put_percent(fk_next_cell(table), growth, summary->overall.before);
}

static void add_pair(fk_report_table *table, const fk_summary *summary, fk_change change)
{
    fk_put_byte(fk_next_cell(table), '[');
    fk_put_count(&table->text, fk_round_for_report(summary, change.before));
    fk_put_string(&table->text, ", ");
    fk_put_count(&table->text, change.after);
    fk_put_byte(&table->text, ']');
}

static const char *status_of(const fk_function_row *function)
{
    if (function->is_new || function->is_removed)
        return function->is_new ? "new" : "removed";
    return fk_growth(function->self) || fk_growth(function->total) ? "changed" : "unchanged";
}

static void put_exact(fk_buffer *out, const fk_summary *summary, fk_count count)
{
    const fk_metric_info *info = &summary->info;
    fk_put_grouped_count(out, count);
    if (info->unit) {
        fk_put_format(out, " %s (", fk_unit_name(info->unit));
        put_number(out, summary, count);
        fk_put_byte(out, ')');
    } else if (info->countname[0]) {
        put_count_name(out, info);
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

/* People are shown only the functions that changed. Gives the number of rows. */
static size_t put_ranking(fk_report *report, fk_summary *summary, fk_ranking ranking, size_t top)
{
    static const fk_table_column columns[] = {{"Before"},
                                              {"After"},
                                              {"Change"},
                                              {"Relative"},
                                              {"Of total"},
                                              {NULL, "self"},
                                              {NULL, "total"},
                                              {NULL, "status", FK_WORDS_CELL},
                                              {"Function", "name", FK_NAME_CELL},
                                              {0}};
    fk_report_table table = {report, ranking == FK_BY_SELF ? "functions" : "functions_by_total",
                             columns, .is_comparison = true};
    fk_rank_functions(summary, ranking);

    size_t rows = 0;
    for (; rows < fk_rows_shown(summary->functions.count, top); rows++) {
        const fk_function_row *function = &summary->functions.items[rows];
        if (fk_is_for_people(report) && !fk_growth(fk_function_change(function, ranking)))
            break;
        add_numbers(&table, summary, function, fk_function_change(function, ranking));
        add_pair(&table, summary, function->self);
        add_pair(&table, summary, function->total);
        fk_put_string(fk_next_cell(&table), status_of(function));
        fk_put(fk_next_cell(&table), function->name);
    }
    if (rows && fk_is_for_people(report))
        fk_put_format(&report->output->buffer,
                      report->style == FK_AS_MARKDOWN ? "\n#### %s\n" : "\n%s:\n",
                      ranking == FK_BY_SELF ? "By self count"
                                            : "By total count, with all that a function calls");
    fk_put_table(&table);
    return rows;
}

static void put_fields(fk_report *report, const fk_summary *summary)
{
    const fk_metric_info *info = &summary->info;
    fk_put_count_field(report, "version", FK_ONE);
    if (info->measure[0])
        fk_put_text_field(report, "unit",
                          fk_text_of(info->counts_samples ? "samples" : info->measure));
    else
        fk_put_null_field(report, "unit");
    fk_put_count_field(report, "before", summary->overall.before);
    fk_put_count_field(report, "after", summary->overall.after);
    fk_put_count_field(report, "recorded_before", summary->recorded_before);
}

void fk_put_diff_report(fk_output *output, fk_summary *summary, fk_report_style style, size_t top)
{
    fk_report report = {output, style == FK_REPORT_JSON       ? FK_AS_JSON
                                : style == FK_REPORT_MARKDOWN ? FK_AS_MARKDOWN
                                                              : FK_AS_TEXT};
    fk_open_group(&report, NULL, "{}", true);
    put_fields(&report, summary);
    if (style == FK_REPORT_MARKDOWN)
        fk_put_string(&output->buffer, "### Profile comparison\n\n");
    if (fk_is_for_people(&report))
        put_totals(&output->buffer, summary, style == FK_REPORT_MARKDOWN ? "- " : "");

    size_t rows = put_ranking(&report, summary, FK_BY_SELF, top);
    rows += put_ranking(&report, summary, FK_BY_TOTAL, top);
    if (!rows && fk_is_for_people(&report))
        fk_put_string(&output->buffer, "\nNo function changed.\n");
    fk_end_report(&report);
}
