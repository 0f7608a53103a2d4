#include "profile/profile.h"

fk_profile *fk_profile_new(void)
{
    fk_profile *profile = fk_alloc_zeroed(1, sizeof *profile);
    fk_tree_init(&profile->tree, fk_intern(&profile->names, FK_TEXT("")));
    FK_PUSH(profile->metrics, (fk_metric){0});
    return profile;
}

static void free_metric(fk_metric *metric)
{
    free(metric->column.counts.items);
    fk_sample_log_free(&metric->samples);
}

void fk_profile_free(fk_profile *profile)
{
    if (!profile)
        return;
    fk_names_free(&profile->names);
    fk_tree_free(&profile->tree);
    free(profile->ends.items);
    for (size_t i = 0; i < profile->metrics.count; i++)
        free_metric(&profile->metrics.items[i]);
    free(profile->metrics.items);
    free(profile->before.counts.items);
    fk_locations_free(&profile->locations);
    fk_names_free(&profile->tags);
    fk_diagnostics_free(&profile->diagnostics);
    fk_threads_free(&profile->threads);
    fk_counters_free(&profile->counters);
    free(profile);
}

fk_text fk_fit_frame_text(fk_buffer *text)
{
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] == ';')
            text->data[i] = ':';
        else if (text->data[i] == '\n')
            text->data[i] = ' ';
    }
    return fk_buffer_text(text);
}

bool fk_starts_with_threads(const fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return profile->starts_with_threads;
    const fk_node *nodes = profile->tree.nodes.items;
    for (fk_node_id id = nodes[FK_ROOT].first_child; id; id = nodes[id].next_sibling)
        if (!(fk_locations_kinds(&profile->locations, nodes[id].name) & FK_THREAD_LABEL))
            return false;
    return true;
}

fk_metric *fk_find_metric(const fk_profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (strcmp(profile->metrics.items[i].info.name, name) == 0)
            return &profile->metrics.items[i];
    return NULL;
}

size_t fk_profile_metric(fk_profile *profile, const fk_metric_info *info)
{
    const fk_metric *known = fk_find_metric(profile, info->name);
    if (known)
        return (size_t)(known - profile->metrics.items);
    fk_metric *first = fk_main_metric(profile);
    if (!first->info.name[0] && !first->column.total) { /* a new profile's, still unused */
        first->info = *info;
        return 0;
    }
    FK_PUSH(profile->metrics, (fk_metric){.info = *info});
    return profile->metrics.count - 1;
}

void fk_profile_drop_metric(fk_profile *profile, size_t number)
{
    fk_metric *metric = &profile->metrics.items[number];
    free_metric(metric);
    memmove(metric, metric + 1, (--profile->metrics.count - number) * sizeof *metric);
}

uint32_t fk_profile_stack(fk_profile *profile, fk_node_id node)
{
    uint32_t *stack = &fk_tree_node(&profile->tree, node)->stack;
    if (*stack == FK_NO_STACK || (profile->is_timeline && *stack + 1 != profile->ends.count)) {
        if (profile->ends.count >= FK_NO_STACK)
            fk_out_of_memory();
        *stack = (uint32_t)profile->ends.count;
        FK_PUSH(profile->ends, node);
    }
    return *stack;
}

bool fk_column_add(fk_column *column, uint32_t stack, fk_count count)
{
    if (count > FK_COUNT_MAX - column->total) {
        column->total = FK_COUNT_MAX + 1;
        return false;
    }
    if (!count)
        return true;
    while (column->counts.count <= stack)
        FK_PUSH(column->counts, 0);
    column->counts.items[stack] += count;
    column->total += count;
    return true;
}

bool fk_metric_add(fk_metric *sum, const fk_metric *part)
{
    for (uint32_t stack = 0; stack < part->column.counts.count; stack++)
        fk_column_add(&sum->column, stack, part->column.counts.items[stack]);
    for (fk_sample_cursor at = fk_first_sample(&part->samples); fk_next_sample(&at);)
        fk_log_sample(&sum->samples, &at.sample);
    return sum->column.total <= FK_COUNT_MAX;
}

bool fk_metric_is_timed(const fk_metric *metric)
{
    return !fk_is_level(&metric->info) && metric->samples.timed_total == metric->column.total;
}

fk_count *fk_subtree_totals(const fk_profile *profile, const fk_column *column)
{
    fk_count *totals = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *totals);
    for (size_t i = 0; i < fk_stack_count(profile); i++)
        totals[profile->ends.items[i]] += fk_column_at(column, i);
    for (fk_node_id id = (fk_node_id)profile->tree.nodes.count - 1; id != FK_ROOT; id--)
        totals[fk_tree_node(&profile->tree, id)->parent] += totals[id];
    return totals;
}

fk_profile *fk_profile_take_stacks(fk_profile *profile)
{
    fk_profile *old = fk_alloc_zeroed(1, sizeof *old);
    FK_SWAP(old->tree, profile->tree);
    FK_SWAP(old->ends, profile->ends);
    FK_SWAP(old->metrics, profile->metrics);
    FK_SWAP(old->before, profile->before);
    fk_tree_init(&profile->tree, FK_EMPTY_NAME);
    for (size_t i = 0; i < old->metrics.count; i++)
        FK_PUSH(profile->metrics, (fk_metric){.info = old->metrics.items[i].info});
    return old;
}
