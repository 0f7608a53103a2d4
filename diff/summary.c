#include "diff/summary.h"

#include "diff/normalize.h"

void fk_summarise(fk_summary *summary, const fk_profile *profile, bool normalize)
{
    const fk_metric *metric = fk_main_metric(profile);
    fk_count before = profile->before.total, after = metric->column.total;
    fk_scaler scaler = {FK_ROUND_NOTHING, before, normalize ? after : before};
    *summary = (fk_summary){.overall = {fk_scale(&scaler, before), after},
                            .recorded_before = before,
                            .info = metric->info,
                            .all = fk_find_functions(profile)};

    fk_cost *befores = fk_function_costs(profile, &summary->all, &profile->before);
    fk_cost *afters = fk_function_costs(profile, &summary->all, &metric->column);
    for (fk_name name = 0; name < fk_names_count(&summary->all.names); name++) {
        fk_cost old = befores[name], now = afters[name];
        if (old.total || now.total)
            FK_PUSH(summary->functions, (fk_function_row){fk_name_text(&summary->all.names, name),
                                                          {fk_scale(&scaler, old.self), now.self},
                                                          {fk_scale(&scaler, old.total), now.total},
                                                          !old.total,
                                                          !now.total});
    }
    free(befores);
    free(afters);
}

void fk_summary_free(fk_summary *summary)
{
    free(summary->functions.items);
    fk_functions_free(&summary->all);
}

/* The greater change first, and of two that are equal, growth. */
static int compare_changes(fk_change a, fk_change b)
{
    fk_count x = fk_growth(a), y = fk_growth(b);
    return fk_count_abs(x) != fk_count_abs(y) ? FK_COMPARE(fk_count_abs(y), fk_count_abs(x))
                                              : FK_COMPARE(y, x);
}

static int compare_functions(const fk_function_row *a, const fk_function_row *b, fk_ranking first,
                             fk_ranking second)
{
    int order = compare_changes(fk_function_change(a, first), fk_function_change(b, first));
    if (!order)
        order = compare_changes(fk_function_change(a, second), fk_function_change(b, second));
    return order ? order : fk_compare(a->name, b->name);
}

static int by_self(const void *a, const void *b)
{
    return compare_functions(a, b, FK_BY_SELF, FK_BY_TOTAL);
}

static int by_total(const void *a, const void *b)
{
    return compare_functions(a, b, FK_BY_TOTAL, FK_BY_SELF);
}

void fk_rank_functions(fk_summary *summary, fk_ranking ranking)
{
    FK_SORT(summary->functions, ranking == FK_BY_SELF ? by_self : by_total);
}

fk_count fk_round_for_report(const fk_summary *summary, fk_count count)
{
    if (summary->recorded_before == summary->overall.before)
        return count;
    fk_count size = fk_count_abs(count);
    size = size < fk_whole(100) ? fk_count_round(size * 100) / 100 : fk_count_round(size);
    return count < 0 ? -size : size;
}
