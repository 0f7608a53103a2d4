#include "diff/check/check.h"

#include "diff/check/causes.h"
#include "diff/check/noise.h"
#include "diff/check/quantile.h"

#include <math.h>

/* The chance of a false alarm from any function, and that from the totals. */
#define FUNCTION_RISK 0.003
#define TOTAL_RISK 0.003

/* However quiet the runs, their totals are taken to vary by this share. */
#define LEAST_TOTAL_VARIATION 0.01

/* In standard errors: a change this far past the margin is caught four times in five. */
#define POWER 0.84

/* Runs that could miss a new function of this many percent of the total decide nothing. */
#define BLIND_PERCENT 50

typedef struct checker {
    const fk_runs *runs;
    const fk_profile *profile;
    const fk_check_options *options;
    fk_verdict *verdict;
    size_t run_count, function_count;
    fk_tally tally;
    bool *is_own; /* for each node */
    fk_tested *functions;
    fk_noise noise;
    double least;    /* change that matters */
    double critical; /* how many standard errors make a margin */
} checker;

static fk_estimate with_direction(const checker *self, fk_estimate estimate)
{
    bool matters = fabs(fk_change_of(&estimate)) >= self->least;
    estimate.direction = matters * ((estimate.low > 0) - (estimate.high < 0));
    return estimate;
}

/* The standard error of a change in what costs `cost` on average. `seen` is the variance that its
 * own runs show, which prevails if it is more than is usual. */
static double standard_error(const fk_noise *noise, double cost, double seen, double factor)
{
    return sqrt(fmax(seen, fk_usual_variance(noise, cost) * factor) +
                cost * cost * noise->shift_variance);
}

/* Exact counts have changed if every run after is above, or every run is below, all
 * those before. */
static fk_estimate compare_counts(const checker *self, double *counts)
{
    double doubt = self->verdict->is_exact ? 0 : fk_allow_for_sensitivity(&self->noise, counts);
    const size_t *runs = self->runs->counts;
    fk_spread before = fk_spread_of(&self->noise, counts, FK_BEFORE);
    fk_spread after = fk_spread_of(&self->noise, counts, FK_AFTER);
    if (self->verdict->is_exact)
        return with_direction(self,
                              (fk_estimate){before.mean, after.mean, after.least - before.most,
                                            after.most - before.least});
    double seen =
        before.variance / (double)runs[FK_BEFORE] + after.variance / (double)runs[FK_AFTER];
    double cost = (before.mean + after.mean) / 2;
    double margin = self->critical * hypot(standard_error(&self->noise, cost, seen,
                                                          fk_difference_factor(self->runs)),
                                           cost * sqrt(doubt));
    double change = after.mean - before.mean;
    fk_estimate estimate = with_direction(
        self, (fk_estimate){before.mean, after.mean, change - margin, change + margin});

    /* When the other functions got faster, there are two explanations: the machine was faster and
     * this function grew, or they really improved and this one stayed the same. Growth is believed
     * only if it is over twice their speed-up, so that the first needs the smaller coincidence. */
    double shift = self->noise.shift * estimate.direction;
    if (shift < 0 && estimate.direction * log(after.mean / before.mean) < -2 * shift)
        estimate.direction = 0;
    return estimate;
}

/* A t-test of a logarithm, whose margin is no less than `least_variance` warrants. */
static fk_estimate compare_logarithm(const checker *self, double before, double change,
                                     double variance, double least_variance)
{
    double margin = fmax(fk_student_quantile(TOTAL_RISK, fk_freedom(self->runs)) * sqrt(variance),
                         fk_normal_quantile(TOTAL_RISK) * sqrt(least_variance));
    return with_direction(self, (fk_estimate){before, before * exp(change),
                                              before * expm1(change - margin),
                                              before * expm1(change + margin)});
}

static double least_shift_variance(const checker *self)
{
    return self->noise.shift_variance +
           pow(LEAST_TOTAL_VARIATION, 2) * fk_difference_factor(self->runs);
}

static void compare_totals(checker *self, double *totals, double before)
{
    fk_verdict *verdict = self->verdict;
    if (verdict->is_exact) {
        verdict->total = compare_counts(self, totals);
        verdict->alike = (fk_estimate){before, before};
        return;
    }
    double after = 0, means[FK_SIDES], factor = fk_difference_factor(self->runs);
    for (size_t run = self->runs->counts[FK_BEFORE]; run < self->run_count; run++)
        after += totals[run] / (double)self->runs->counts[FK_AFTER];
    double least = pow(LEAST_TOTAL_VARIATION, 2) * factor;
    verdict->total = compare_logarithm(self, before, log(after / before),
                                       fk_log_variance(self->runs, totals, means) * factor,
                                       self->noise.sample_size / before * factor + least);
    verdict->alike = compare_logarithm(self, before, self->noise.shift,
                                       self->noise.machine_variance, least_shift_variance(self));
    /* A speed-up of nearly everything is real, and must not make the other functions
     * look slower. */
    if (verdict->alike.direction < 0)
        fk_undo_shift(&self->noise);
}

static bool is_watched(const checker *self, fk_name name)
{
    return !fk_has_patterns(&self->options->watch) ||
           fk_patterns_match(&self->options->watch, fk_name_text(&self->profile->names, name));
}

/* A cost too small to have changed by --min-change does not count in Bonferroni's correction. */
static bool is_worth_testing(const checker *self, const double *counts)
{
    double sum = fk_spread_of(&self->noise, counts, FK_BEFORE).mean +
                 fk_spread_of(&self->noise, counts, FK_AFTER).mean;
    return sum > 0 && sum >= self->least;
}

static size_t count_tests(const checker *self)
{
    size_t tests = 0;
    for (fk_name name = 0; name < self->function_count; name++) {
        const double *total = fk_total_counts(&self->tally, name);
        const double *own = fk_self_counts(&self->tally, name);
        if (is_watched(self, name))
            tests += (size_t)is_worth_testing(self, total) +
                     (is_worth_testing(self, own) &&
                      memcmp(own, total, self->run_count * sizeof *own) != 0);
    }
    return tests;
}

static void compare_functions(checker *self)
{
    for (fk_name name = 0; name < self->function_count; name++) {
        self->functions[name].is_one_sided = self->tally.is_one_sided[name];
        if (!is_watched(self, name))
            continue;
        self->functions[name].total = compare_counts(self, fk_total_counts(&self->tally, name));
        self->functions[name].self = compare_counts(self, fk_self_counts(&self->tally, name));
    }
}

static double *mean_stack_costs(const checker *self, int side)
{
    double *costs = fk_alloc_zeroed(fk_stack_count(self->profile), sizeof *costs);
    for (size_t run = 0; run < self->run_count; run++) {
        const fk_column *column = fk_run_column(self->runs, run);
        double divisor = self->noise.slowness[run] * (double)self->runs->counts[side];
        for (size_t i = 0; fk_side_of(self->runs, run) == side && i < column->counts.count; i++)
            costs[i] += fk_count_to_double(column->counts.items[i]) / divisor;
    }
    return costs;
}

/* Helpers that a function shares with others grow a little with it, and so raise the shift. What
 * is left once its stacks are set aside says whether everything else has really grown. */
static void review_alike(const checker *self, const double *before, const double *after,
                         const double *restated)
{
    fk_estimate *alike = &self->verdict->alike;
    double rest[FK_SIDES] = {0};
    for (size_t i = 0; i < fk_stack_count(self->profile); i++) {
        bool is_charged = islessgreater(restated[i], after[i]);
        rest[FK_BEFORE] += is_charged ? 0 : before[i];
        rest[FK_AFTER] += is_charged ? 0 : after[i];
    }
    if (rest[FK_AFTER] > 0 && rest[FK_AFTER] < rest[FK_BEFORE])
        *alike = compare_logarithm(self, alike->before,
                                   self->noise.shift + log(rest[FK_AFTER] / rest[FK_BEFORE]),
                                   self->noise.machine_variance, least_shift_variance(self));
}

static void find_causes(const checker *self)
{
    fk_verdict *verdict = self->verdict;
    size_t stacks = fk_stack_count(self->profile);
    double *before = mean_stack_costs(self, FK_BEFORE), *after = mean_stack_costs(self, FK_AFTER);
    fk_evidence evidence = {self->profile,
                            self->functions,
                            self->is_own,
                            {before, after},
                            self->least,
                            verdict->is_exact,
                            fk_has_patterns(&self->options->watch)};
    double *restated = fk_alloc(stacks, sizeof *restated);
    for (size_t i = 0; i < stacks; i++)
        restated[i] = after[i];
    verdict->shrunk = fk_find_causes(&evidence, -1, restated);
    verdict->grown = fk_find_causes(&evidence, 1, restated);
    if (verdict->grown.count && verdict->alike.direction > 0)
        review_alike(self, before, after, restated);
    for (size_t i = 0; verdict->alike.direction > 0 && i < stacks; i++)
        after[i] *= exp(self->noise.shift);
    verdict->stack_costs[FK_BEFORE] = restated;
    verdict->stack_costs[FK_AFTER] = after;
    free(before);
}

/* The least growth, in percent of the total, that would show in a function with `share` of it. */
static double least_shown(const checker *self, double share, double factor)
{
    double total = self->verdict->total.before, growth = total;
    for (int round = 0; round < 100 && growth < 1000 * total; round++)
        growth = (self->critical + POWER) *
                 standard_error(&self->noise, share * total + growth / 2, 0, factor);
    return fmax(100 * growth / total, self->options->min_change);
}

static bool find_detectable(const checker *self, fk_log *log)
{
    fk_verdict *verdict = self->verdict;
    double least = self->options->min_change, factor = fk_difference_factor(self->runs);
    if (verdict->is_exact) {
        verdict->detectable = (fk_detectable){least, least, least};
        return true;
    }
    const fk_estimate *total = &verdict->total;
    double margin = log1p(total->high / total->before) - log1p(fk_change_of(total) / total->before);
    verdict->detectable = (fk_detectable){
        least_shown(self, 0, factor), least_shown(self, 0.1, factor),
        fmax(100 * expm1(margin * (1 + POWER / fk_normal_quantile(TOTAL_RISK))), least)};
    double blind = fmax(BLIND_PERCENT, least);
    if (verdict->is_regression || verdict->detectable.small <= blind)
        return true;

    checker longer = *self;
    size_t needed = FK_MAX(self->runs->counts[FK_BEFORE], self->runs->counts[FK_AFTER]);
    do {
        needed += 1 + needed / 8;
        longer.noise.shift_variance = self->noise.shift_variance * 2 / (double)needed / factor;
    } while (least_shown(&longer, 0, 2 / (double)needed) > blind);
    return fk_fail(
        log,
        "these runs are too short or too noisy to decide: they could miss a new function "
        "that costs half the total; about %zu runs a side would do, or longer ones",
        needed);
}

static bool check_run_counts(const fk_runs *runs, fk_log *log)
{
    const size_t *counts = runs->counts;
    if (counts[FK_BEFORE] >= FK_FEWEST_RUNS && counts[FK_AFTER] >= FK_FEWEST_RUNS)
        return true;
    return fk_fail(log,
                   "too few runs to tell a change from noise: %zu before and %zu after, where %d a "
                   "side would do%s",
                   counts[FK_BEFORE], counts[FK_AFTER], FK_FEWEST_RUNS,
                   runs->info.measure[0] ? "" : "; if the counts are exact, give --exact");
}

static bool check_watched(const checker *self, fk_log *log)
{
    for (fk_name name = 0; name < self->function_count; name++)
        if (is_watched(self, name) && (name || !fk_has_patterns(&self->options->watch)))
            return true;
    return fk_check_patterns(&self->options->watch, log) &&
           fk_fail(log, "no function matches --watch");
}

static bool decide(checker *self, double *totals, fk_log *log)
{
    fk_verdict *verdict = self->verdict;
    double means[FK_SIDES] = {0};
    for (size_t run = 0; run < self->run_count; run++) {
        int side = fk_side_of(self->runs, run);
        totals[run] = fk_count_to_double(fk_run_column(self->runs, run)->total);
        means[side] += totals[run] / (double)self->runs->counts[side];
    }
    self->least = means[FK_BEFORE] * self->options->min_change / 100;
    if (means[FK_BEFORE] > 0 && means[FK_AFTER] > 0 &&
        !fk_check_same_program(&self->tally, self->runs, self->is_own, log))
        return false;
    self->noise =
        verdict->is_exact ? fk_no_noise(self->runs) : fk_measure_noise(self->runs, &self->tally);

    compare_totals(self, totals, means[FK_BEFORE]);
    self->critical = fk_normal_quantile(FUNCTION_RISK / (double)FK_MAX(count_tests(self), 1));
    compare_functions(self);
    find_causes(self);
    if (fk_has_patterns(&self->options->watch))
        verdict->total.direction = verdict->alike.direction = 0;
    verdict->is_regression =
        verdict->grown.count || verdict->total.direction > 0 || verdict->alike.direction > 0;
    return find_detectable(self, log);
}

bool fk_check_runs(fk_verdict *verdict, const fk_runs *runs, const fk_check_options *options,
                   fk_log *log)
{
    *verdict = (fk_verdict){runs, options->is_exact || !runs->has_sampled,
                            .min_change = options->min_change};
    size_t functions = fk_names_count(&runs->all->names), count = fk_run_count(runs);
    checker self = {runs, runs->all, options, verdict, count, functions};
    if ((!verdict->is_exact && !check_run_counts(runs, log)) || !check_watched(&self, log))
        return false;
    self.tally = fk_tally_runs(runs);
    self.is_own = fk_find_own_code(runs->all, options->own_code_rules);
    self.functions = fk_alloc_zeroed(functions, sizeof(fk_tested));
    double *totals = fk_alloc(count, sizeof *totals);
    bool ok = decide(&self, totals, log) && fk_check_patterns(&options->watch, log);
    free(totals);
    fk_tally_free(&self.tally);
    free(self.is_own);
    free(self.functions);
    fk_noise_free(&self.noise);
    return ok;
}

void fk_verdict_free(fk_verdict *verdict)
{
    free(verdict->grown.items);
    free(verdict->shrunk.items);
    free(verdict->stack_costs[FK_BEFORE]);
    free(verdict->stack_costs[FK_AFTER]);
}
