#include "diff/check/blame.h"

#include "diff/check/restate.h"
#include "diff/check/series.h"
#include "diff/check/tally.h"
#include "names/activity.h"

/* A function is named only if it accounts for this share of the growth. */
#define LEAST_SHARE 0.15

typedef struct inquiry {
    fk_verdict *verdict;
    const fk_profile *profile;
    fk_name *owners;    /* for each stack; FK_EMPTY_NAME for one that does not count */
    fk_estimate *costs; /* for each function, of the stacks that it owns */
} inquiry;

static fk_activity activity_of(const fk_profile *profile, size_t stack)
{
    return fk_activity_of_frame(fk_node_text(profile, profile->ends.items[stack]));
}

/* A wait for a free processor is the machine's doing. */
static inquiry open_inquiry(fk_verdict *verdict, const fk_runs *runs,
                            const fk_own_code_rules *rules)
{
    size_t functions = fk_names_count(&runs->all->names), count = fk_run_count(runs);
    bool *is_own = fk_find_own_code(runs->all, rules);
    inquiry self = {verdict, runs->all, fk_find_owners(runs->all, is_own),
                    fk_alloc(functions, sizeof(fk_estimate))};
    for (size_t stack = 0; stack < fk_stack_count(runs->all); stack++)
        if (activity_of(runs->all, stack) == FK_WAITS_FOR_PROCESSOR)
            self.owners[stack] = FK_EMPTY_NAME;

    double *counts = fk_alloc_zeroed(functions, count * sizeof *counts);
    for (size_t run = 0; run < count; run++)
        for (size_t i = 0; i < runs->costs[run].count; i++)
            counts[self.owners[runs->costs[run].items[i].stack] * count + run] +=
                runs->costs[run].items[i].cost;
    for (size_t function = 0; function < functions; function++) {
        const double *before = counts + function * count, *after = before + runs->counts[FK_BEFORE];
        self.costs[function] =
            fk_compare_ranges(fk_spread_of_values(before, NULL, runs->counts[FK_BEFORE]),
                              fk_spread_of_values(after, NULL, runs->counts[FK_AFTER]), 0);
    }
    verdict->runs = runs;
    for (int side = FK_BEFORE; side < FK_SIDES; side++)
        verdict->stack_costs[side] = fk_mean_costs(runs, side, NULL);
    free(counts);
    free(is_own);
    return self;
}

static bool has_a_share(const inquiry *self, fk_name function)
{
    return function && self->verdict->ruling == FK_GREW &&
           fk_change_of(&self->costs[function]) >=
               LEAST_SHARE * fk_change_of(&self->verdict->total);
}

static void name(const inquiry *self, fk_name function)
{
    fk_finding finding = {fk_name_text(&self->profile->names, function), self->costs[function],
                          true};
    finding.line = fk_line_of(self->verdict->runs, finding.name, false);
    FK_PUSH(self->verdict->grown, finding);
}

static void close_inquiry(const inquiry *self)
{
    fk_sort_findings(&self->verdict->grown);
    free(self->owners);
    free(self->costs);
}

void fk_blame_holders(fk_verdict *verdict, const fk_runs *resident, const fk_own_code_rules *rules)
{
    inquiry self = open_inquiry(verdict, resident, rules);
    for (fk_name function = 0; function < fk_names_count(&self.profile->names); function++)
        if (has_a_share(&self, function))
            name(&self, function);
    close_inquiry(&self);
}

/* Each function's wait for locks and children in the runs after. To be released with free(). */
static double *waits_for_others(const inquiry *self)
{
    double *times = fk_alloc_zeroed(fk_names_count(&self->profile->names), sizeof *times);
    for (size_t stack = 0; stack < fk_stack_count(self->profile); stack++) {
        fk_activity activity = activity_of(self->profile, stack);
        if (activity == FK_WAITS_FOR_LOCK || activity == FK_WAITS_FOR_CHILD)
            times[self->owners[stack]] += self->verdict->stack_costs[FK_AFTER][stack];
    }
    return times;
}

/* When a run takes longer, every idle thread waits longer too, in step with the clock. The wait
 * that is the cause grows by a greater factor. Of two that grow alike, one that waits for a lock or
 * a child is likely to be waiting for the other. */
static fk_name find_cause(const inquiry *self)
{
    double *for_others = waits_for_others(self), small = self->verdict->total.before / 50, best = 0;
    fk_name cause = FK_EMPTY_NAME;
    for (fk_name function = 0; function < fk_names_count(&self->profile->names); function++) {
        const fk_estimate *cost = &self->costs[function];
        if (!has_a_share(self, function) || cost->direction <= 0)
            continue;
        double score = log((cost->after + small) / (cost->before + small)) *
                       (1 - 0.3 * for_others[function] / cost->after);
        if (score > best) {
            best = score;
            cause = function;
        }
    }
    free(for_others);
    return cause;
}

void fk_blame_waits(fk_verdict *verdict, const fk_runs *waits, double busier,
                    const fk_own_code_rules *rules)
{
    inquiry self = open_inquiry(verdict, waits, rules);
    fk_name cause =
        busier > 0.75 * fk_change_of(&verdict->total) ? FK_EMPTY_NAME : find_cause(&self);
    if (cause)
        name(&self, cause);
    for (size_t stack = 0; stack < fk_stack_count(self.profile); stack++)
        self.owners[stack] = self.owners[stack] == cause ? cause : FK_EMPTY_NAME;
    fk_restate(verdict, self.owners, 1);
    close_inquiry(&self);
}
