#include "diff/check/trial.h"

#include "diff/check/blame.h"
#include "diff/check/check.h"
#include "diff/check/series.h"
#include "profile/merge.h"

/* The risk of a false alarm from one test. Judging by function takes three tests, and each other
 * metric takes one, so that together they stay under 1%. */
#define RISK_ALONE 0.002
#define RISK_AMONG_OTHERS 0.0012

/* The least changes that matter, in nanoseconds, bytes and percent. Resident memory differs by a
 * few percent between runs, which a single run cannot show. */
#define LEAST_TIME 5e6
#define LEAST_MEMORY 0x1p21
enum { USUAL_CHANGE = 1, MEMORY_CHANGE = 3, MEMORY_CHANGE_OF_FEW_RUNS = 10 };

/* With less processor time in a run, only its total is judged. */
#define LEAST_SAMPLED_TIME 20e6

static const fk_metric_info figure_infos[FK_ASPECT_COUNT] = {
    {"cpu", "cpu-clock", FK_RUNNING, .unit = FK_NANOSECONDS},
    {"wall", "wall", FK_RUNNING_OR_WAITING, .unit = FK_NANOSECONDS},
    {"resident", "bytes", FK_RESIDENT_AT_PEAK, .unit = FK_BYTES}};

static bool names(const char *metric, fk_aspect aspect)
{
    return metric && fk_is_in_any_case(fk_text_of(metric), figure_infos[aspect].name);
}

bool fk_is_figure(const char *metric)
{
    return names(metric, FK_CLOCK) || names(metric, FK_MEMORY);
}

static bool is_watching(const fk_trial *self)
{
    return fk_has_patterns(&self->options->check.watch);
}

static bool may_judge_figures(const fk_trial *self)
{
    return !self->options->is_narrowed && !is_watching(self);
}

static bool make_main(fk_profile *run, const char *name)
{
    for (size_t i = 0; i < run->metrics.count; i++) {
        if (fk_is_in_any_case(fk_text_of(run->metrics.items[i].info.name), name)) {
            FK_SWAP(run->metrics.items[0], run->metrics.items[i]);
            return true;
        }
    }
    return false;
}

/* For a recording of time that flamekit record made of a whole command. */
static bool add_with_figures(fk_trial *self, int side, fk_profile *run, fk_log *log)
{
    const int64_t figures[] = {run->facts.processor_time, run->facts.clock_time,
                               run->facts.peak_memory};
    for (fk_aspect aspect = FK_COST; aspect < FK_ASPECT_COUNT; aspect++)
        FK_PUSH(self->figures[aspect].of[side], (double)figures[aspect]);
    if (make_main(run, "off-cpu") &&
        !fk_runs_add(&self->stacks[FK_CLOCK], side, fk_profile_copy(run), log)) {
        fk_profile_free(run);
        return false;
    }
    make_main(run, "cpu");
    return fk_runs_add(&self->stacks[FK_COST], side, run, log);
}

static bool has_figures(const fk_trial *self, const fk_profile *run)
{
    const char *metric = self->options->metric;
    return run->facts.clock_time && fk_find_metric(run, "cpu") && may_judge_figures(self) &&
           (!metric || fk_is_figure(metric) || fk_main_metric(run) == fk_find_metric(run, "cpu"));
}

static bool check_run(const fk_trial *self, fk_profile *run, fk_log *log)
{
    const char *metric = self->options->metric;
    if (has_figures(self, run))
        return fk_check_whole(run, self->options->allows_cut, log);
    if (fk_is_figure(metric) && !make_main(run, metric))
        return fk_fail(log, "it has no metric \"%s\"; flamekit info lists those that it has",
                       metric);
    if (!metric && strcmp(run->format, "flamekit") == 0) /* idle threads would swamp the others */
        make_main(run, "cpu");
    const fk_metric *main = fk_main_metric(run);
    return fk_check_whole(run, self->options->allows_cut, log) &&
           (main->column.total ||
            (main->info.is_exact && run->format[0]) || /* as if nothing leaks */
            fk_fail(log, "there are no counts to compare"));
}

bool fk_trial_add(fk_trial *self, int side, fk_profile *run, fk_log *log)
{
    if (!check_run(self, run, log)) {
        fk_profile_free(run);
        return false;
    }
    if (has_figures(self, run))
        return add_with_figures(self, side, run, log);
    fk_metric_info *info = &fk_main_metric(run)->info;
    info->is_exact |= self->options->check.is_exact;
    return fk_runs_add(&self->stacks[fk_is_resident(info) ? FK_MEMORY : FK_COST], side, run, log);
}

static bool has_both_sides(const fk_runs *runs)
{
    return runs->counts[FK_BEFORE] && runs->counts[FK_AFTER];
}

/* Whether every run that has stacks of time has the figure too. */
static bool has_all_figures(const fk_trial *self)
{
    const fk_series *series = &self->figures[FK_COST];
    return has_both_sides(&self->stacks[FK_COST]) &&
           series->of[FK_BEFORE].count + series->of[FK_AFTER].count ==
               fk_run_count(&self->stacks[FK_COST]);
}

/* NULL if it is to be judged. */
static const char *excuse_for(const fk_trial *self, fk_aspect aspect)
{
    const char *metric = self->options->metric;
    bool has_stacks = has_both_sides(&self->stacks[aspect]) && aspect != FK_CLOCK;
    bool is_chosen = !metric || (aspect == FK_COST ? !fk_is_figure(metric) : names(metric, aspect));
    if (has_all_figures(self) ? is_chosen : has_stacks)
        return NULL;
    if (metric)
        return "--metric chose another";
    if (!may_judge_figures(self))
        return "the options select a part of each run";
    return fk_run_count(&self->stacks[FK_COST]) ? "these files do not hold that"
                                                : "these are recordings of memory";
}

static fk_check_options options_for(const fk_trial *self, double min_change, double least_amount)
{
    size_t judged = 0;
    for (fk_aspect aspect = FK_COST; aspect < FK_ASPECT_COUNT; aspect++)
        judged += !self->excuses[aspect];
    fk_check_options options = self->options->check;
    options.risk =
        (judged > 1 ? RISK_AMONG_OTHERS : RISK_ALONE) / (double)FK_MAX(self->options->looks, 1);
    if (options.min_change < 0) {
        options.min_change = min_change;
        options.least_amount = least_amount;
    }
    return options;
}

static bool judge_time_alone(fk_trial *self, fk_aspect aspect, fk_log *log)
{
    fk_check_options options = options_for(self, USUAL_CHANGE, LEAST_TIME);
    if (!options.is_exact &&
        !fk_check_run_counts(self->stacks[FK_COST].counts, &figure_infos[aspect], log))
        return false;
    self->verdicts[aspect] = fk_check_series(&self->figures[aspect], 0, &options);
    self->verdicts[aspect].info = figure_infos[aspect];
    return true;
}

static bool has_a_short_run(const fk_series *totals)
{
    for (int side = FK_BEFORE; side < FK_SIDES; side++)
        if (fk_spread_of_values(totals->of[side].items, NULL, totals->of[side].count).least <
            LEAST_SAMPLED_TIME)
            return true;
    return false;
}

static bool judge_cost(fk_trial *self, fk_log *log)
{
    const fk_runs *runs = &self->stacks[FK_COST];
    if (has_all_figures(self) && has_a_short_run(&runs->totals))
        return judge_time_alone(self, FK_COST, log);
    fk_check_options options = options_for(self, is_watching(self) ? 0 : USUAL_CHANGE, 0);
    return fk_check_runs(&self->verdicts[FK_COST], runs, &options, log);
}

static bool judge_clock(fk_trial *self, fk_log *log)
{
    const fk_verdict *cost = &self->verdicts[FK_COST];
    if (!judge_time_alone(self, FK_CLOCK, log))
        return false;
    fk_check_options options = options_for(self, 0, 0);
    double busier = cost->ruling == FK_GREW && cost->grown.count
                        ? fk_change_of(&cost->total)
                        : fk_check_series(&self->figures[FK_COST], 0, &options).total.low;
    if (has_both_sides(&self->stacks[FK_CLOCK]))
        fk_blame_waits(&self->verdicts[FK_CLOCK], &self->stacks[FK_CLOCK], busier,
                       options.own_code_rules);
    return true;
}

/* Which function first touches a page may differ from run to run, so the total decides. */
static bool judge_memory(fk_trial *self, fk_log *log)
{
    const fk_runs *runs = &self->stacks[FK_MEMORY];
    fk_verdict *verdict = &self->verdicts[FK_MEMORY];
    const fk_series *series = has_all_figures(self) ? &self->figures[FK_MEMORY] : &runs->totals;
    bool has_few = FK_MIN(series->of[FK_BEFORE].count, series->of[FK_AFTER].count) < FK_FEWEST_RUNS;
    fk_check_options options =
        options_for(self, has_few ? MEMORY_CHANGE_OF_FEW_RUNS : MEMORY_CHANGE, LEAST_MEMORY);
    if (is_watching(self)) {
        options.is_exact = true;
        return fk_check_runs(verdict, runs, &options, log);
    }
    *verdict = fk_check_series(series, 0, &options);
    verdict->info = has_all_figures(self) ? figure_infos[FK_MEMORY] : runs->info;
    if (has_both_sides(runs))
        fk_blame_holders(verdict, runs, options.own_code_rules);
    return true;
}

bool fk_trial_judge(fk_trial *self, fk_log *log)
{
    static bool (*const judges[])(fk_trial *, fk_log *) = {judge_cost, judge_clock, judge_memory};
    for (fk_aspect aspect = FK_COST; aspect < FK_ASPECT_COUNT; aspect++) {
        fk_runs *runs = &self->stacks[aspect];
        if (aspect != FK_CLOCK && runs->all && !has_both_sides(runs))
            return fk_fail(log, "only one side has a recording of resident memory, so they are not "
                                "comparable; --metric chooses one metric for all");
        fk_runs_finish(runs);
        self->excuses[aspect] = excuse_for(self, aspect);
    }
    bool ok = true;
    for (fk_aspect aspect = FK_COST; aspect < FK_ASPECT_COUNT; aspect++) {
        if (!self->excuses[aspect] && !judges[aspect](self, log)) {
            self->excuses[aspect] = "the runs are too few, or not comparable for that metric";
            self->verdicts[aspect].ruling = FK_NOT_JUDGED;
            ok = false;
        }
        self->ruling = FK_MAX(self->ruling, self->verdicts[aspect].ruling);
    }
    if (ok || self->ruling != FK_GREW)
        return ok;
    fk_warn(log, "%s", log->error);
    log->error[0] = '\0';
    return true;
}

bool fk_trial_is_settled(const fk_trial *self)
{
    bool is_settled = self->ruling != FK_UNDECIDED;
    for (fk_aspect aspect = FK_COST; aspect < FK_ASPECT_COUNT; aspect++) {
        const fk_verdict *verdict = &self->verdicts[aspect];
        if (verdict->ruling == FK_GREW && (verdict->grown.count || aspect == FK_MEMORY))
            return true;
        is_settled &= verdict->is_settled || !verdict->ruling ||
                      (verdict->ruling == FK_GREW && !verdict->is_by_function);
    }
    return is_settled;
}

/* The verdict with the worst ruling, and if there are several, one that names a function. */
const fk_verdict *fk_trial_subject(const fk_trial *self)
{
    const fk_verdict *subject = NULL;
    for (const fk_verdict *each = self->verdicts; each < self->verdicts + FK_ASPECT_COUNT; each++)
        if (each->ruling && each->runs &&
            (!subject || each->ruling > subject->ruling ||
             (each->grown.count && !subject->grown.count)))
            subject = each;
    return subject;
}

void fk_trial_free(fk_trial *self)
{
    for (fk_aspect aspect = FK_COST; aspect < FK_ASPECT_COUNT; aspect++) {
        fk_verdict_free(&self->verdicts[aspect]);
        fk_runs_free(&self->stacks[aspect]);
        free(self->figures[aspect].of[FK_BEFORE].items);
        free(self->figures[aspect].of[FK_AFTER].items);
    }
}
