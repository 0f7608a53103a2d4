#include "diff/check/report.h"

#include "profile/edit.h"
#include "profile/merge.h"
#include "render/report/amount.h"

#include <math.h>

/* To three significant digits, or else the nearest whole number. */
static fk_count count_of(double cost)
{
    double size = fmin(fabs(cost), 0x1p62);
    fk_count grain = FK_ONE;
    for (; size < 100 && size > 0 && grain > 1; grain /= 10)
        size *= 10;
    return (cost < 0 ? -grain : grain) * (int64_t)nearbyint(size);
}

static void put_cost(fk_buffer *out, const fk_verdict *verdict, double cost)
{
    fk_put_amount(out, &verdict->runs->info, count_of(cost));
}

static void put_signed_cost(fk_buffer *out, const fk_verdict *verdict, double cost)
{
    fk_put_string(out, cost > 0 ? "+" : "");
    put_cost(out, verdict, cost);
}

static void put_percent(fk_buffer *out, double percent)
{
    fk_put_short(out, percent, fabs(percent) < 1 ? 2 : fabs(percent) < 10 ? 1 : 0);
    fk_put_byte(out, '%');
}

static void put_relative(fk_buffer *out, double change, double before)
{
    if (before <= 0) {
        fk_put_string(out, change > 0 ? "new" : "0%");
        return;
    }
    fk_put_string(out, change > 0 ? "+" : "");
    put_percent(out, 100 * change / before);
}

/* "+12% (+3% to +22%)" */
static void put_relative_change(fk_buffer *out, const fk_estimate *estimate)
{
    put_relative(out, fk_change_of(estimate), estimate->before);
    if (estimate->high <= estimate->low || estimate->before <= 0)
        return;
    fk_put_string(out, " (");
    put_relative(out, estimate->low, estimate->before);
    fk_put_string(out, " to ");
    put_relative(out, estimate->high, estimate->before);
    fk_put_byte(out, ')');
}

static void put_interval(fk_buffer *out, const fk_estimate *estimate)
{
    fk_put_byte(out, '[');
    fk_put_count(out, count_of(estimate->low));
    fk_put_string(out, ", ");
    fk_put_count(out, count_of(estimate->high));
    fk_put_byte(out, ']');
}

static void add_row(fk_report_table *table, const fk_verdict *verdict, const fk_finding *finding)
{
    const fk_estimate *cost = &finding->cost;
    fk_put_string(fk_next_cell(table), finding->is_self ? "self" : "total");
    fk_add_amount(table, count_of(cost->before));
    fk_add_amount(table, count_of(cost->after));
    put_signed_cost(fk_next_cell(table), verdict, fk_change_of(cost));
    fk_add_amount(table, count_of(fk_change_of(cost)));
    put_relative(fk_next_cell(table), fk_change_of(cost), cost->before);

    fk_buffer *interval = fk_next_cell(table);
    if (cost->high > cost->low) {
        put_signed_cost(interval, verdict, cost->low);
        fk_put_string(interval, " to ");
        put_signed_cost(interval, verdict, cost->high);
    } else {
        fk_put_string(interval, "exact");
    }
    put_interval(fk_next_cell(table), cost);
    fk_put(fk_next_cell(table), finding->caller);
    fk_put(fk_next_cell(table), finding->mostly_in);

    fk_put_string(fk_next_cell(table), finding->is_self ? "self of " : "");
    fk_end_lead_in(table);
    fk_put(&table->text, finding->name);
}

static void add_note(fk_report_table *table, const char *lead_in, fk_text name)
{
    if (!name.length)
        return;
    for (const fk_table_column *column = table->columns; column->heading || column->key; column++)
        fk_next_cell(table);
    fk_put_string(&table->text, lead_in);
    fk_end_lead_in(table);
    fk_put(&table->text, name);
}

static void put_findings(fk_report *report, const fk_verdict *verdict, const fk_findings *findings,
                         size_t rows)
{
    bool have_grown = findings == &verdict->grown;
    const fk_table_column columns[] = {{NULL, "cost", FK_WORDS_CELL},
                                       {"Before", "before"},
                                       {"After", "after"},
                                       {"Change"},
                                       {NULL, "change"},
                                       {"%"},
                                       {"Interval"},
                                       {NULL, "interval"},
                                       {NULL, "caller", FK_OPTIONAL_CELL},
                                       {NULL, "mostly_in", FK_OPTIONAL_CELL},
                                       {have_grown ? "Grew" : "Shrank", "name", FK_NAME_CELL},
                                       {0}};
    size_t count = fk_rows_shown(findings->count, rows);
    fk_report_table table = {report, have_grown ? "regressions" : "improvements", columns,
                             findings->count - count};
    for (const fk_finding *finding = findings->items; count--; finding++) {
        add_row(&table, verdict, finding);
        if (have_grown && fk_is_for_people(report)) {
            add_note(&table, "  from ", finding->caller);
            add_note(&table, "  mostly in ", finding->mostly_in);
        }
    }
    fk_put_table(&table);
}

static void put_headline(fk_buffer *words, const fk_verdict *verdict)
{
    size_t count = verdict->grown.count;
    fk_put_string(words, verdict->is_regression ? "Regression: " : "No regression");
    if (count)
        fk_put_format(words, "%zu function%s grew", count, fk_plural(count));
    if (verdict->alike.direction > 0) {
        fk_put_string(words,
                      count ? ", and everything else alike, by " : "everything grew alike, by ");
        put_relative_change(words, &verdict->alike);
    } else if (verdict->is_regression && !count) {
        fk_put_string(words, "the total grew, though in no one function by enough to name it");
    }
}

static void put_totals(fk_buffer *words, const fk_verdict *verdict)
{
    const fk_runs *runs = verdict->runs;
    fk_put_string(words, "Total: ");
    put_cost(words, verdict, verdict->total.before);
    fk_put_string(words, " before and ");
    fk_put_named_amount(words, &runs->info, count_of(verdict->total.after));
    fk_put_string(words, " after, ");
    put_relative_change(words, &verdict->total);
    if (runs->counts[FK_BEFORE] == runs->counts[FK_AFTER])
        fk_put_format(words, ", in %zu run%s a side.", runs->counts[FK_AFTER],
                      fk_plural(runs->counts[FK_AFTER]));
    else
        fk_put_format(words, ", in %zu and %zu runs.", runs->counts[FK_BEFORE],
                      runs->counts[FK_AFTER]);
    if (!verdict->is_exact && (verdict->grown.count || verdict->shrunk.count))
        fk_put_string(words, " The functions' costs allow for each run's speed.");
}

static void put_detectable(fk_buffer *words, const fk_verdict *verdict)
{
    const fk_detectable *least = &verdict->detectable;
    fk_put_string(words, verdict->is_exact ? "The counts are exact, so any growth of "
                                           : "These runs could have shown growth of ");
    put_percent(words, least->small);
    if (verdict->is_exact) {
        fk_put_string(words, " of the total or more would have shown.");
        return;
    }
    fk_put_string(words, " of the total in a small function, ");
    put_percent(words, least->tenth);
    fk_put_string(words, " in one that is a tenth of the total, or ");
    put_percent(words, least->overall);
    fk_put_string(words, " in everything alike.");
}

static void put_overall_fields(fk_report *report, const char *key, const fk_estimate *estimate)
{
    fk_open_group(report, key, "{}", false);
    fk_put_count_field(report, "before", count_of(estimate->before));
    fk_put_count_field(report, "after", count_of(estimate->after));
    fk_put_count_field(report, "change", count_of(fk_change_of(estimate)));
    if (!fk_is_for_people(report))
        put_interval(fk_start_field(report, "interval"), estimate);
    fk_put_flag_field(report, "grew", estimate->direction > 0);
    fk_close_group(report);
}

void fk_put_verdict(fk_report *report, const fk_verdict *verdict, size_t rows)
{
    fk_start_report(report, &verdict->runs->info);
    fk_put_flag_field(report, "regression", verdict->is_regression);
    fk_put_flag_field(report, "exact", verdict->is_exact);
    fk_open_group(report, "runs", "[]", false);
    for (int side = FK_BEFORE; side < FK_SIDES; side++)
        fk_put_count_field(report, NULL, fk_whole(verdict->runs->counts[side]));
    fk_close_group(report);
    put_overall_fields(report, "total", &verdict->total);
    put_overall_fields(report, "alike", &verdict->alike);

    fk_buffer words = {0};
    put_headline(&words, verdict);
    fk_put_heading(report, &words);
    put_findings(report, verdict, &verdict->grown, rows);
    put_findings(report, verdict, &verdict->shrunk, rows);
    put_totals(&words, verdict);
    fk_put_byte(&words, report->style == FK_AS_TEXT && !report->width ? '\n' : ' ');
    put_detectable(&words, verdict);
    fk_put_gap(report);
    fk_put_paragraph(report, &words);
    fk_buffer_free(&words);

    fk_put_count_field(report, "min_change_percent", count_of(verdict->min_change));
    fk_open_group(report, "detectable_percent", "{}", false);
    fk_put_count_field(report, "small", count_of(verdict->detectable.small));
    fk_put_count_field(report, "tenth", count_of(verdict->detectable.tenth));
    fk_put_count_field(report, "alike", count_of(verdict->detectable.overall));
    fk_close_group(report);
    fk_end_report(report);
}

fk_profile *fk_verdict_profile(const fk_verdict *verdict)
{
    fk_profile *profile = fk_profile_copy(verdict->runs->all); /* with its stacks in order */
    while (profile->metrics.count > 1)
        fk_profile_drop_metric(profile, 1);
    fk_metric *metric = fk_main_metric(profile);
    metric->info = verdict->runs->info;
    metric->column.counts.count = 0;
    metric->column.total = 0;
    for (uint32_t stack = 0; stack < fk_stack_count(profile); stack++) {
        fk_column_add(&profile->before, stack, count_of(verdict->stack_costs[FK_BEFORE][stack]));
        fk_column_add(&metric->column, stack, count_of(verdict->stack_costs[FK_AFTER][stack]));
    }
    profile->is_differential = true;
    fk_profile_drop_empty_stacks(profile);
    return profile;
}
