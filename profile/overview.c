#include "profile/overview.h"

#include "names/library.h"

static int busiest_first(const void *first, const void *second)
{
    const fk_thread_cost *a = first, *b = second;
    int order = FK_COMPARE(b->count, a->count);
    if (!order)
        order = fk_compare(a->thread->name, b->thread->name);
    if (!order)
        order = fk_compare(a->thread->id, b->thread->id);
    return order ? order : fk_compare(a->thread->process_id, b->thread->process_id);
}

fk_thread_costs fk_rank_threads(const fk_profile *profile)
{
    const fk_sample_log *samples = &fk_main_metric(profile)->samples;
    fk_count *counts = fk_alloc_zeroed(profile->threads.list.count + 1, sizeof *counts);
    for (fk_sample_cursor at = fk_first_sample(samples); fk_next_sample(&at);)
        counts[at.sample.thread] += at.sample.value;
    fk_thread_costs costs = {0};
    for (size_t i = 0; i < profile->threads.list.count; i++)
        if (counts[i + 1])
            FK_PUSH(costs, (fk_thread_cost){profile->threads.list.items[i], counts[i + 1]});
    free(counts);
    FK_SORT(costs, busiest_first);
    return costs;
}

uint64_t fk_sample_count(const fk_profile *profile)
{
    const fk_metric *metric = fk_main_metric(profile);
    if (metric->info.counts_samples)
        return (uint64_t)(metric->column.total / FK_ONE);
    if (metric->info.is_period)
        return metric->info.is_pooled ? 0 : metric->samples.count;
    /* As in Go's CPU profiles, which count the same samples in two ways. */
    const fk_metric *other = &FK_LAST(profile->metrics);
    bool is_twin = profile->metrics.count == 2 && strcmp(other->info.name, "samples") == 0 &&
                   !metric->info.is_span;
    return is_twin ? (uint64_t)(other->column.total / FK_ONE) : 0;
}

static fk_count nameless_cost(const fk_profile *profile)
{
    fk_count cost = 0;
    for (size_t i = 0; i < fk_stack_count(profile); i++)
        if (fk_is_nameless(fk_node_text(profile, profile->ends.items[i])))
            cost += fk_stack_value(profile, i);
    return cost;
}

fk_diagnostics fk_find_health(const fk_profile *profile)
{
    enum { FEW_SAMPLES = 100, NAMELESS_PERCENT = 5 };
    fk_diagnostics health = {0};
    for (size_t i = 0; i < profile->diagnostics.count; i++)
        fk_add_diagnostic(&health, profile->diagnostics.items[i]);

    fk_buffer cause = {0};
    double nameless = fk_percent(nameless_cost(profile), fk_total(profile));
    if (nameless >= NAMELESS_PERCENT) {
        fk_put_fixed(&cause, nameless, 1);
        fk_put_string(&cause, "% of the cost is in code without a name");
        fk_add_diagnostic(&health,
                          (fk_diagnostic){FK_MISSING_NAMES, (unsigned)nameless,
                                          "keep the program's symbols", fk_buffer_string(&cause)});
    }
    uint64_t samples = fk_sample_count(profile);
    if (samples && samples < FEW_SAMPLES) {
        fk_put_format(fk_cleared(&cause), "it has only %u sample%s, so shares are rough",
                      (unsigned)samples, fk_plural(samples));
        fk_add_diagnostic(&health, (fk_diagnostic){FK_FEW_SAMPLES, 0, "record for longer",
                                                   fk_buffer_string(&cause)});
    }
    fk_buffer_free(&cause);
    return health;
}

size_t fk_greatest_depth(const fk_profile *profile)
{
    uint32_t *depths = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *depths), greatest = 0;
    for (fk_node_id id = 1; id < profile->tree.nodes.count; id++)
        depths[id] = depths[fk_tree_node(&profile->tree, id)->parent] + 1;
    for (size_t i = 0; i < fk_stack_count(profile); i++)
        if (fk_stack_is_shown(profile, i))
            greatest = FK_MAX(greatest, depths[profile->ends.items[i]]);
    free(depths);
    return greatest;
}

size_t fk_shown_stack_count(const fk_profile *profile)
{
    size_t count = 0;
    for (size_t i = 0; i < fk_stack_count(profile); i++)
        count += fk_stack_is_shown(profile, i);
    return count;
}
