#include "collapse/pprof/change.h"

#include "profile/edit.h"

fk_metric_info fk_pprof_decrease_of(const fk_metric_info *info)
{
    fk_metric_info decrease = *info;
    snprintf(decrease.name, sizeof decrease.name, "%.100s" PPROF_DECREASE, info->name);
    decrease.is_default = decrease.is_asked_for = false;
    return decrease;
}

/* NULL if it has none. */
static fk_metric *decrease_in(const fk_profile *profile, const fk_metric *grown)
{
    fk_metric_info wanted = fk_pprof_decrease_of(&grown->info);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        fk_metric *metric = &profile->metrics.items[i];
        if (metric != grown && strcmp(metric->info.name, wanted.name) == 0)
            return metric;
    }
    return NULL;
}

/* -diff_base keeps both profiles' samples, so a stack may have a value of each sign. */
static void cancel_out(fk_metric *grown, fk_metric *shrunk)
{
    fk_count *a = grown->column.counts.items, *b = shrunk->column.counts.items, cancelled = 0;
    for (size_t stack = 0; stack < FK_MIN(grown->column.counts.count, shrunk->column.counts.count);
         stack++) {
        fk_count common = FK_MIN(a[stack], b[stack]);
        a[stack] -= common;
        b[stack] -= common;
        cancelled += common;
    }
    grown->column.total -= cancelled;
    shrunk->column.total -= cancelled;
    if (cancelled) {
        fk_sample_log_free(&grown->samples);
        fk_sample_log_free(&shrunk->samples);
    }
}

void fk_pprof_show_change(fk_reader *reader)
{
    fk_profile *profile = reader->stacks.profile;
    const fk_request *request = reader->stacks.request;
    bool has_changes = false;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        fk_metric *grown = &profile->metrics.items[i], *shrunk = decrease_in(profile, grown);
        if (!shrunk)
            continue;
        has_changes = true;
        cancel_out(grown, shrunk);
        if (!(request->metric ? fk_asks_for_metric(request, grown->info.name)
                              : grown->info.is_default))
            continue;
        fk_reader_remark(reader, "it is a change: %s is what grew, and --metric %s what shrank",
                         grown->info.name, shrunk->info.name);
        profile->is_differential = profile->is_change = reader->options->allows_two_counts;
        for (uint32_t stack = 0; profile->is_change && stack < shrunk->column.counts.count; stack++)
            fk_column_add(&profile->before, stack, shrunk->column.counts.items[stack]);
    }
    if (has_changes)
        fk_profile_drop_empty_stacks(profile);
}
