#include "collapse/sum.h"

#include "profile/merge.h"
#include "profile/pooling.h"

fk_sum fk_sum_start(bool is_timeline, size_t lanes)
{
    fk_sum sum = {fk_profile_new(), fk_alloc_zeroed(lanes, sizeof(fk_profile *)), lanes};
    sum.whole->is_timeline = is_timeline;
    return sum;
}

/* The metric of `whole` that metric `number` of `part` is added to, or FK_NOWHERE if it is new.
 */
static size_t counterpart(const fk_profile *whole, const fk_profile *part, size_t number)
{
    const char *name = part->metrics.items[number].info.name;
    for (size_t i = number ? 1 : 0; i < whole->metrics.count; i++)
        if (!number || strcmp(whole->metrics.items[i].info.name, name) == 0)
            return i;
    return FK_NOWHERE;
}

/* Whether adding it changes nothing but counts, and cannot fail. */
static bool fits_in_any_order(const fk_profile *whole, const fk_profile *part)
{
    for (size_t i = 0; i < part->metrics.count; i++) {
        size_t same = counterpart(whole, part, i);
        if (same == FK_NOWHERE)
            return false;
        const fk_metric *more = &part->metrics.items[i], *known = &whole->metrics.items[same];
        if (strcmp(known->info.name, more->info.name) != 0 ||
            strcmp(known->info.measure, more->info.measure) != 0 ||
            known->info.is_period != more->info.is_period ||
            known->info.meaning != more->info.meaning ||
            strcmp(known->info.countname, more->info.countname) != 0 ||
            known->column.total + more->column.total > FK_COUNT_MAX)
            return false;
    }
    return !fk_table_count(&part->counters) && !part->diagnostics.count;
}

static void add_totals(fk_profile *whole, const fk_profile *part, int sign)
{
    for (size_t i = 0; i < part->metrics.count; i++) {
        size_t same = counterpart(whole, part, i);
        if (same != FK_NOWHERE)
            whole->metrics.items[same].column.total += sign * part->metrics.items[i].column.total;
    }
}

static bool append(const fk_sum *sum, fk_profile *into, fk_profile *from, fk_log *log)
{
    bool ok = fk_profile_append(into, from, log);
    if (sum->pools_samples)
        fk_pool_untimed_samples(into);
    return ok;
}

bool fk_sum_admit(fk_sum *sum, fk_profile **profile, fk_log *log)
{
    if (sum->lanes > 1 && fits_in_any_order(sum->whole, *profile)) {
        add_totals(sum->whole, *profile, 1);
        return true;
    }
    fk_profile *taken = *profile;
    *profile = NULL;
    return append(sum, sum->whole, taken, log);
}

void fk_sum_add_admitted(fk_sum *sum, fk_profile *profile, size_t lane)
{
    if (sum->parts[lane])
        append(sum, sum->parts[lane], profile, &(fk_log){0});
    else
        sum->parts[lane] = profile;
}

fk_profile *fk_sum_finish(fk_sum *sum)
{
    for (size_t lane = 0; lane < sum->lanes; lane++) {
        if (sum->parts[lane]) {
            add_totals(sum->whole, sum->parts[lane], -1);
            fk_profile_append(sum->whole, sum->parts[lane], &(fk_log){0});
        }
    }
    free(sum->parts);
    return sum->whole;
}
