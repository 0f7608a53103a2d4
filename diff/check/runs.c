#include "diff/check/runs.h"

#include "profile/functions.h"
#include "profile/homonyms.h"
#include "profile/merge.h"
#include "profile/overview.h"

/* Folded text does not say whether it counts samples or periods, but no two runs of one program
 * differ by this much. */
enum { OTHER_UNIT_RATIO = 10000 };

static bool check_like_others(const fk_runs *runs, const fk_metric *metric, fk_log *log)
{
    const fk_metric_info *info = &metric->info;
    fk_count first = fk_run_column(runs, 0)->total, total = metric->column.total;
    bool is_known = info->measure[0] && runs->info.measure[0];
    if (!is_known && runs->has_sampled &&
        FK_MAX(first, total) / OTHER_UNIT_RATIO > FK_MIN(first, total))
        return fk_fail(log,
                       "its total and the first run's are %d times apart, so they cannot be "
                       "counting the same thing",
                       OTHER_UNIT_RATIO);
    return true;
}

static bool check_run(const fk_runs *runs, const fk_profile *run, fk_log *log)
{
    const fk_metric *metric = fk_main_metric(run);
    if (fk_is_partial(run)) /* or what is missing would look like an improvement */
        return fk_fail(log, "it is cut short or mostly unreadable, so it cannot be checked");
    if (run->is_differential)
        return fk_fail(log, "its lines end in two counts, so it is not one run");
    if (!metric->column.total &&
        !(metric->info.is_exact && run->format[0])) /* as when nothing leaks */
        return fk_fail(log, "there are no counts to compare");
    return !runs->all || check_like_others(runs, metric, log);
}

static void take_note(fk_runs *runs, const fk_profile *run)
{
    const fk_metric *metric = fk_main_metric(run);
    uint64_t samples = fk_sample_count(run);
    if (samples)
        runs->sample_size =
            FK_MAX(runs->sample_size, fk_count_to_double(metric->column.total) / (double)samples);
    runs->has_sampled |= !metric->info.is_exact;
    for (size_t i = 0; i < metric->column.counts.count; i++)
        runs->has_fractions |= metric->column.counts.items[i] % FK_ONE != 0;
}

bool fk_runs_add(fk_runs *runs, int side, fk_profile *run, fk_log *log)
{
    fk_metric *metric = fk_main_metric(run);
    if (!check_run(runs, run, log) ||
        !fk_metric_info_add(&runs->info, &metric->info, FK_TO_CHECK, log)) {
        fk_profile_free(run);
        return false;
    }
    take_note(runs, run);
    while (run->metrics.count > 1)
        fk_profile_drop_metric(run, 1);
    fk_sample_log_free(&metric->samples);
    snprintf(metric->info.name, sizeof metric->info.name, "run %zu", fk_run_count(runs));

    if (!runs->all)
        runs->all = fk_profile_new();
    runs->counts[side]++;
    return fk_profile_absorb(runs->all, run);
}

void fk_runs_finish(fk_runs *runs)
{
    fk_spell_homonyms_alike(runs->all);
    fk_reduce_to_functions(runs->all);
}

void fk_runs_free(fk_runs *runs)
{
    fk_profile_free(runs->all);
}
