#include "diff/check/runs.h"

#include "profile/edit.h"
#include "profile/homonyms.h"
#include "profile/lines.h"
#include "profile/overview.h"

/* Folded text does not say whether it counts samples or periods, but no two runs of one program
 * differ by this much. */
enum { OTHER_UNIT_RATIO = 10000 };

enum { MOST_LOST = 10 }; /* percent */

/* Each side is a metric of `all`, and the one after is the main one. Its log has a sample for each
 * stack of each run, with the run's number for a time. So the runs follow their stacks through
 * every merge, and take room only for the stacks that they have. */
static const fk_metric_info sides[FK_SIDES] = {{"before"}, {"after"}};

static bool check_diagnostic(const fk_profile *run, const fk_diagnostic *diagnostic,
                             bool allows_cut, fk_log *log)
{
    /* In our own recordings only heaptrack's part can be cut, and a lost sample loses no time. */
    bool is_ours = run->facts.clock_time > 0;
    if (diagnostic->fault == FK_CUT_SHORT && !allows_cut &&
        !fk_is_resident(&fk_main_metric(run)->info))
        return fk_fail(log, "it is cut short or mostly unreadable, so it cannot be checked");
    if (diagnostic->fault == FK_CUT_EVENT && !allows_cut)
        return fk_fail(log, "it is cut short inside an event, so it cannot be checked; if all "
                            "the runs lose only a little, as Comet's do, give --allow-cut");
    bool has_lost_many =
        diagnostic->share ? diagnostic->share >= (is_ours ? 50 : MOST_LOST) : !diagnostic->is_minor;
    return diagnostic->fault != FK_LOST_SAMPLES || !has_lost_many ||
           fk_fail(log, "%s, so it cannot be checked", diagnostic->cause);
}

bool fk_check_whole(const fk_profile *run, bool allows_cut, fk_log *log)
{
    for (size_t i = 0; i < run->diagnostics.count; i++)
        if (!check_diagnostic(run, &run->diagnostics.items[i], allows_cut, log))
            return false;
    return !run->is_differential ||
           fk_fail(log, "its lines end in two counts, so it is not one run");
}

static bool check_like_others(const fk_runs *runs, const fk_metric *metric, fk_log *log)
{
    if ((metric->info.measure[0] && runs->info.measure[0]) || !runs->has_sampled)
        return true;
    double first = runs->totals.of[runs->counts[FK_BEFORE] ? FK_BEFORE : FK_AFTER].items[0];
    double total = fk_count_to_double(metric->column.total);
    return FK_MAX(first, total) / OTHER_UNIT_RATIO <= FK_MIN(first, total) ||
           fk_fail(log,
                   "its total and the first run's are %d times apart, so they cannot be counting "
                   "the same thing",
                   OTHER_UNIT_RATIO);
}

bool fk_runs_add(fk_runs *runs, int side, fk_profile *run, fk_log *log)
{
    fk_metric *metric = fk_main_metric(run);
    if (!check_like_others(runs, metric, log) ||
        !fk_metric_info_add(&runs->info, &metric->info, FK_TO_CHECK, log)) {
        fk_profile_free(run);
        return false;
    }
    double total = fk_count_to_double(metric->column.total);
    uint64_t samples = fk_sample_count(run);
    if (samples)
        runs->sample_size = FK_MAX(runs->sample_size, total / (double)samples);
    runs->has_sampled |= !metric->info.is_exact;
    FK_PUSH(runs->totals.of[side], total);

    while (run->metrics.count > 1)
        fk_profile_drop_metric(run, 1);
    fk_counters_free(&run->counters);
    fk_sample_log_free(&metric->samples);
    for (uint32_t stack = 0; stack < metric->column.counts.count; stack++) {
        fk_count count = metric->column.counts.items[stack];
        runs->has_fractions |= count % FK_ONE != 0;
        if (count)
            fk_log_sample(&metric->samples,
                          &(fk_sample){count, (int64_t)runs->counts[side], stack});
    }
    metric->info = sides[side];
    if (!runs->all) {
        runs->all = fk_profile_new();
        fk_profile_metric(runs->all, &sides[FK_AFTER]);
        fk_profile_metric(runs->all, &sides[FK_BEFORE]);
    }
    runs->counts[side]++;
    return fk_profile_absorb(runs->all, run) || fk_fail(log, FK_TOTAL_TOO_LARGE);
}

typedef struct known_lines {
    struct known_line {
        fk_name file;
        uint32_t number;
    } of[2]; /* by total, and by self */
} known_lines;

static void note_lines(fk_runs *runs, bool is_self)
{
    fk_line_costs ranked = fk_rank_lines(runs->all, !is_self, NULL);
    for (size_t i = 0; i < ranked.count; i++) {
        const fk_line_cost *line = &ranked.items[i];
        struct known_line *known =
            &FK_MAP_ENTRY(&runs->lines, line->name, known_lines)->of[is_self];
        if (!known->number)
            *known = (struct known_line){fk_intern(&runs->files, line->file), line->line};
    }
    free(ranked.items);
}

fk_source_line fk_line_of(const fk_runs *runs, fk_text function, bool is_self)
{
    const known_lines *known = FK_MAP_FIND(&runs->lines, function, known_lines);
    if (!known || !known->of[is_self].number)
        return (fk_source_line){0};
    return (fk_source_line){fk_name_text(&runs->files, known->of[is_self].file),
                            known->of[is_self].number};
}

void fk_runs_finish(fk_runs *runs)
{
    if (!runs->all)
        return;
    fk_spell_homonyms_alike(runs->all);
    fk_name_by_function(runs->all);
    if (fk_has_lines(runs->all)) {
        note_lines(runs, false);
        note_lines(runs, true);
    }
    fk_merge_locations(runs->all);
    runs->costs = fk_alloc_zeroed(fk_run_count(runs), sizeof *runs->costs);
    for (int side = FK_BEFORE; side < FK_SIDES; side++) {
        fk_sample_log *log = &fk_find_metric(runs->all, sides[side].name)->samples;
        fk_run_costs *first = runs->costs + (side == FK_AFTER ? runs->counts[FK_BEFORE] : 0);
        for (fk_sample_cursor at = fk_first_sample(log); fk_next_sample(&at);)
            FK_PUSH(first[at.sample.time],
                    (fk_stack_cost){at.sample.stack, fk_count_to_double(at.sample.value)});
        fk_sample_log_free(log);
    }
}

fk_count fk_side_total(const fk_runs *runs, int side)
{
    return fk_find_metric(runs->all, sides[side].name)->column.total;
}

double *fk_mean_costs(const fk_runs *runs, int side, const double *slowness)
{
    double *means = fk_alloc_zeroed(fk_stack_count(runs->all), sizeof *means);
    for (size_t run = 0; run < fk_run_count(runs); run++) {
        const fk_run_costs *costs = &runs->costs[run];
        double divisor = (slowness ? slowness[run] : 1) * (double)runs->counts[side];
        for (size_t i = 0; fk_side_of(runs, run) == side && i < costs->count; i++)
            means[costs->items[i].stack] += costs->items[i].cost / divisor;
    }
    return means;
}

void fk_runs_free(fk_runs *runs)
{
    for (size_t run = 0; runs->costs && run < fk_run_count(runs); run++)
        free(runs->costs[run].items);
    free(runs->costs);
    free(runs->totals.of[FK_BEFORE].items);
    free(runs->totals.of[FK_AFTER].items);
    fk_map_free(&runs->lines);
    fk_names_free(&runs->files);
    fk_profile_free(runs->all);
}
