#include "render/report/top.h"

#include "profile/calls.h"
#include "profile/edit.h"
#include "render/report/amount.h"
#include "render/report/tree.h"

void fk_add_cost(fk_report_table *table, fk_cost cost, fk_count whole)
{
    fk_add_amount(table, cost.self);
    fk_put_share(fk_next_cell(table), cost.self, whole);
    fk_add_amount(table, cost.total);
    fk_put_share(fk_next_cell(table), cost.total, whole);
}

static void put_functions(fk_report *report, const fk_top_list *functions, fk_count whole,
                          size_t count, size_t left_out)
{
    static const fk_table_column columns[] = {
        FK_COST_COLUMNS, {"Function", "name", FK_NAME_CELL}, {0}};
    fk_report_table table = {report, "functions", columns, left_out};
    for (size_t i = 0; i < count; i++) {
        fk_add_cost(&table, functions->rows.items[i].cost, whole);
        fk_put(fk_next_cell(&table), functions->rows.items[i].name);
    }
    fk_put_table(&table);
}

void fk_put_hot_spots(fk_report *report, const fk_profile *profile, const fk_metric *metric,
                      size_t rows)
{
    fk_top_list functions = fk_rank_by_cost(profile, &metric->column, false);
    size_t count = fk_rows_shown(functions.rows.count, rows);
    while (count && !functions.rows.items[count - 1].cost.self)
        count--;
    report->info = &metric->info;
    put_functions(report, &functions, metric->column.total, count, 0);
    fk_top_list_free(&functions);
}

void fk_start_top_report(fk_report *report, const fk_profile *profile, const fk_top_list *functions,
                         size_t rows)
{
    fk_start_report(report, &fk_main_metric(profile)->info);
    fk_put_count_field(report, "total", fk_total(profile));
    if (!fk_is_for_people(report))
        put_functions(report, functions, fk_total(profile),
                      fk_rows_shown(functions->rows.count, rows), 0);
}

/* A function's callers or its callees. */
typedef struct relation {
    const char *key, *title, *column, *remainder;
    void (*keep)(fk_profile *profile, fk_name function);
} relation;

static const relation callers = {"callers", "Callers of ", "Caller", "(none)", fk_keep_callers};
static const relation callees = {"callees", "Callees of ", "Callee", "(itself)", fk_keep_callees};

static fk_buffer *add_relative(fk_report_table *table, fk_count count, fk_count part,
                               fk_count whole)
{
    fk_add_amount(table, count);
    fk_put_share(fk_next_cell(table), count, part);
    fk_put_share(fk_next_cell(table), count, whole);
    return fk_next_cell(table);
}

static void put_relative_table(fk_report *report, const fk_profile *part, fk_count whole,
                               const relation *kind, size_t rows)
{
    const fk_table_column columns[] = {{"Cost", "total"},
                                       {"Of it", NULL, FK_SHARE_CELL},
                                       {"Of all"},
                                       {kind->column, "name", FK_NAME_CELL},
                                       {0}};
    fk_branches branches = fk_find_branches(part, 0, 2); /* the first is the function itself */
    size_t count = fk_rows_shown(branches.count - 1, rows);
    fk_report_table table = {report, kind->key, columns, branches.count - 1 - count};
    if (branches.items[0].self && fk_is_for_people(report)) {
        fk_put_string(add_relative(&table, branches.items[0].self, fk_total(part), whole),
                      kind->remainder);
        fk_end_lead_in(&table);
    }
    for (size_t i = 1; i <= count; i++)
        fk_put(add_relative(&table, branches.items[i].total, fk_total(part), whole),
               branches.items[i].name);
    fk_put_table(&table);
    free(branches.items);
}

static void put_relatives(fk_report *report, const fk_profile *profile, const relation *kind,
                          fk_text name, const fk_top_options *options)
{
    fk_profile *part = fk_profile_copy(profile);
    kind->keep(part, fk_names_find(&part->names, name));

    fk_buffer words = {0};
    fk_put_string(&words, kind->title);
    fk_put_quoted_name(&words, report, name);
    fk_put_string(&words, ": ");
    fk_put_named_amount(&words, report->info, fk_total(part));
    fk_put_string(&words, ", ");
    fk_put_share(&words, fk_total(part), fk_total(profile));
    fk_put_string(&words, " of all");
    fk_put_heading(report, &words);
    fk_buffer_free(&words);

    if (options->is_tree)
        fk_put_tree(report, kind->key, part, options->min_share, options->own_code_rules);
    else
        put_relative_table(report, part, fk_total(profile), kind, options->rows);
    fk_profile_free(part);
}

/* Leaves only the functions whose callers or callees are wanted. */
static void narrow(fk_top_list *functions, const fk_top_options *options)
{
    size_t kept = 0;
    for (size_t i = 0; i < functions->rows.count; i++) {
        fk_text name = functions->rows.items[i].name;
        if ((options->callers.data && fk_equal(name, options->callers)) ||
            (options->callees.data && fk_equal(name, options->callees)))
            functions->rows.items[kept++] = functions->rows.items[i];
    }
    functions->rows.count = kept;
}

static void put_overview(fk_report *report, const fk_profile *profile, const fk_top_list *functions,
                         const fk_top_options *options)
{
    size_t all = functions->rows.count, count = fk_rows_shown(all, options->rows);
    fk_buffer words = {0};
    fk_put_metric_total(&words, fk_main_metric(profile));
    fk_put_format(&words, " in %zu function%s", all, fk_plural(all));
    fk_put_heading(report, &words);
    fk_buffer_free(&words);

    if (options->is_tree)
        fk_put_tree(report, "tree", profile, options->min_share, options->own_code_rules);
    else if (fk_is_for_people(report))
        put_functions(report, functions, fk_total(profile), count, all - count);
}

void fk_put_top(fk_report *report, const fk_profile *profile, const fk_top_options *options)
{
    fk_top_list functions = fk_rank_by_cost(profile, &fk_main_metric(profile)->column,
                                            options->sort == FK_SORT_BY_TOTAL);
    bool has_relatives = options->callers.data || options->callees.data;
    if (has_relatives)
        narrow(&functions, options);
    fk_start_top_report(report, profile, &functions, options->rows);

    if (!has_relatives)
        put_overview(report, profile, &functions, options);
    if (options->callers.data)
        put_relatives(report, profile, &callers, options->callers, options);
    if (options->callers.data && options->callees.data)
        fk_put_gap(report);
    if (options->callees.data)
        put_relatives(report, profile, &callees, options->callees, options);
    fk_end_report(report);
    fk_top_list_free(&functions);
}
