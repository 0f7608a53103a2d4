#include "profile/merge.h"

/* How one profile's numbers read in another. NULL where they are the same. */
typedef struct renumbering {
    const uint32_t *stacks;
    const uint32_t *threads, *tags;
} renumbering;

static bool add_column(fk_column *into, const fk_column *from, const uint32_t *stacks)
{
    for (size_t i = 0; i < from->counts.count; i++)
        if (stacks[i] != FK_NO_STACK)
            fk_column_add(into, stacks[i], from->counts.items[i]);
    if (from->total > FK_COUNT_MAX)
        into->total = from->total;
    return into->total <= FK_COUNT_MAX;
}

static void add_samples(fk_sample_log *into, const fk_sample_log *from, renumbering numbers)
{
    for (fk_sample_cursor at = fk_first_sample(from); fk_next_sample(&at);) {
        fk_sample sample = at.sample;
        sample.stack = numbers.stacks[sample.stack];
        sample.thread = numbers.threads ? numbers.threads[sample.thread] : sample.thread;
        sample.tags = numbers.tags ? numbers.tags[sample.tags] : sample.tags;
        if (sample.stack != FK_NO_STACK)
            fk_log_sample(into, &sample);
    }
}

static bool add_stacks(fk_profile *into, const fk_profile *from, const fk_node_id *nodes,
                       renumbering numbers)
{
    uint32_t *stacks = fk_alloc(fk_stack_count(from), sizeof *stacks);
    for (size_t i = 0; i < fk_stack_count(from); i++)
        stacks[i] = nodes[i] == FK_NO_NODE ? FK_NO_STACK : fk_profile_stack(into, nodes[i]);

    numbers.stacks = stacks;
    bool fits = true;
    for (size_t i = 0; i < from->metrics.count; i++) {
        const fk_metric *metric = &from->metrics.items[i];
        if (!metric->info.name[0] && !metric->column.total)
            continue;
        size_t number = fk_profile_metric(into, &metric->info);
        fk_metric *sum = &into->metrics.items[number];
        fits &= add_column(&sum->column, &metric->column, stacks);
        add_samples(&sum->samples, &metric->samples, numbers);
    }
    /* Folded text may turn out not to be a differential, and then this total does not matter. */
    add_column(&into->before, &from->before, stacks);
    free(stacks);
    return fits;
}

bool fk_profile_add_stacks(fk_profile *into, const fk_profile *from, const fk_node_id *nodes)
{
    return add_stacks(into, from, nodes, (renumbering){0});
}

static uint32_t *add_threads(fk_threads *into, const fk_threads *from)
{
    uint32_t *numbers = fk_alloc_zeroed(from->list.count + 1, sizeof *numbers);
    for (size_t i = 0; i < from->list.count; i++) {
        const fk_thread *thread = from->list.items[i];
        size_t known = into->list.count;
        fk_thread *same = fk_threads_entry(into, thread);
        same->is_left_out = thread->is_left_out && (same->number > known || same->is_left_out);
        numbers[thread->number] = same->number;
    }
    return numbers;
}

static uint32_t *add_tags(fk_names *into, const fk_names *from)
{
    uint32_t *numbers = fk_alloc_zeroed(fk_names_count(from) + 1, sizeof *numbers);
    for (fk_name i = 0; i < fk_names_count(from); i++)
        numbers[i + 1] = fk_intern(into, fk_name_text(from, i)) + 1;
    return numbers;
}

/* Gives the frame in `into` for each of `from`'s. */
static fk_name *add_frames(fk_profile *into, const fk_profile *from)
{
    fk_name *frames = fk_alloc(fk_frame_count(from), sizeof *frames);
    for (fk_name frame = 0; frame < fk_frame_count(from); frame++) {
        fk_location facts = fk_frame_location(from, frame);
        frames[frame] = fk_profile_frame(into, fk_frame_text(from, frame), &facts);
    }
    return frames;
}

/* Levels from different inputs make no one curve, so a name that is taken gets a number. */
static void add_counters(fk_table *into, const fk_table *from)
{
    fk_buffer name = {0};
    FK_EACH(const fk_counter, counter, from) {
        fk_put(fk_cleared(&name), fk_table_key(counter));
        if (fk_table_find(into, fk_buffer_text(&name)))
            fk_put_format(&name, " (%zu)", fk_table_count(into) + 1);
        fk_counter *copy = FK_TABLE_ENTRY(into, fk_buffer_text(&name), fk_counter);
        for (size_t i = 0; i < counter->count; i++)
            FK_PUSH(*copy, counter->items[i]);
    }
    fk_buffer_free(&name);
}

/* Node N of `from` has become `into`'s nodes[N]. Frees those. */
static bool add_all(fk_profile *into, const fk_profile *from, fk_node_id *nodes)
{
    fk_node_id *ends = fk_alloc(fk_stack_count(from), sizeof *ends);
    for (size_t i = 0; i < fk_stack_count(from); i++)
        ends[i] = nodes[from->ends.items[i]];
    free(nodes);
    uint32_t *threads = add_threads(&into->threads, &from->threads);
    uint32_t *tags = add_tags(&into->tags, &from->tags);
    bool fits = add_stacks(into, from, ends, (renumbering){NULL, threads, tags});
    free(tags);
    free(threads);
    free(ends);

    add_counters(&into->counters, &from->counters);
    if (from->extent.is_known) {
        fk_extend(&into->extent, from->extent.first);
        fk_extend(&into->extent, from->extent.last);
        into->extent.grain = FK_MAX(into->extent.grain, from->extent.grain);
    }
    for (size_t i = 0; i < from->diagnostics.count; i++)
        fk_add_diagnostic(&into->diagnostics, from->diagnostics.items[i]);
    into->recorded_at = FK_MAX(into->recorded_at, from->recorded_at);
    into->facts = (fk_run_facts){0};
    into->has_thread_roots |= from->has_thread_roots;
    into->roots_at_processes |= from->roots_at_processes;
    into->is_differential |= from->is_differential;
    into->is_change |= from->is_change;
    return fits;
}

/* Frame N of `from` stands for `into`'s frames[N]. Frees those. */
static fk_node_id *add_tree(fk_profile *into, const fk_profile *from, fk_name *frames)
{
    fk_node_id *nodes = fk_tree_add(&into->tree, &from->tree, frames);
    free(frames);
    return nodes;
}

static void complete_copy(fk_profile *copy, const fk_profile *profile, fk_node_id *nodes)
{
    FK_SET_FIELD(copy->format, fk_text_of(profile->format));
    copy->is_timeline = profile->is_timeline;
    copy->starts_with_threads = fk_starts_with_threads(profile);
    copy->unscaled_before_total = profile->unscaled_before_total;
    add_all(copy, profile, nodes); /* the same totals, so they fit */
    copy->facts = profile->facts;
}

fk_profile *fk_profile_copy(const fk_profile *profile)
{
    fk_profile *copy = fk_profile_new();
    complete_copy(copy, profile, add_tree(copy, profile, add_frames(copy, profile)));
    return copy;
}

fk_profile *fk_copy_without_locations(const fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return fk_profile_copy(profile);
    fk_profile *copy = fk_profile_new();
    fk_names_free(&copy->names);
    copy->names = fk_names_copy(&profile->names);
    fk_node_id *nodes =
        fk_tree_add_merging(&copy->tree, &profile->tree, profile->locations.names.items);
    fk_tree_drop_index(&copy->tree);
    complete_copy(copy, profile, nodes);
    return copy;
}

bool fk_profile_absorb(fk_profile *into, fk_profile *from)
{
    fk_tree_drop_index(&from->tree);
    bool is_text = !fk_has_locations(into) && !fk_has_locations(from);
    fk_name *frames =
        is_text ? fk_names_absorb(&into->names, &from->names) : add_frames(into, from);
    bool fits = add_all(into, from, add_tree(into, from, frames));
    fk_profile_free(from);
    return fits;
}

static bool totals_fit(const fk_profile *into, const fk_profile *from)
{
    for (size_t i = 0; i < into->metrics.count; i++) {
        const fk_metric *a = &into->metrics.items[i];
        for (size_t n = 0; n < from->metrics.count; n++) {
            const fk_metric *b = &from->metrics.items[n];
            bool are_one = i && n ? strcmp(a->info.name, b->info.name) == 0 : i == n;
            if (are_one && a->column.total + b->column.total > FK_COUNT_MAX)
                return false;
        }
    }
    return true;
}

/* Describes the main metric by `info`. No other may then have its name. */
static void set_main_info(fk_profile *profile, const fk_metric_info *info)
{
    const fk_metric *namesake = fk_find_metric(profile, info->name);
    if (namesake && namesake != fk_main_metric(profile))
        fk_profile_drop_metric(profile, (size_t)(namesake - profile->metrics.items));
    fk_main_metric(profile)->info = *info;
}

bool fk_profile_append(fk_profile *into, fk_profile *from, fk_log *log)
{
    fk_metric_info info = fk_main_metric(into)->info;
    bool ok = fk_metric_info_add(&info, &fk_main_metric(from)->info, FK_TO_ADD, log) &&
              (totals_fit(into, from) || fk_fail(log, FK_TOTAL_TOO_LARGE));
    bool is_first = !fk_stack_count(into) && !fk_main_metric(into)->info.name[0];
    if (ok && is_first) {
        FK_SWAP(*into, *from);
    } else if (ok) {
        set_main_info(into, &info);
        set_main_info(from, &info);
        return fk_profile_absorb(into, from);
    }
    fk_profile_free(from);
    return ok;
}

static void keep_main_counts_only(fk_profile *profile, const fk_metric_info *info)
{
    while (profile->metrics.count > 1)
        fk_profile_drop_metric(profile, 1);
    fk_main_metric(profile)->info = *info;
    fk_sample_log_free(&fk_main_metric(profile)->samples);
    fk_counters_free(&profile->counters);
    profile->extent = (fk_extent){0};
}

bool fk_profile_compare(fk_profile *before, fk_profile *after, fk_log *log)
{
    fk_metric_info info = fk_main_metric(before)->info;
    if (!fk_metric_info_add(&info, &fk_main_metric(after)->info, FK_TO_COMPARE, log)) {
        fk_profile_free(after);
        return false;
    }
    keep_main_counts_only(before, &info);
    keep_main_counts_only(after, &info);
    FK_SWAP(before->before, fk_main_metric(before)->column);
    before->is_differential = true;
    return fk_profile_absorb(before, after);
}
