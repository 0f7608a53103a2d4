#include "profile/builder.h"

#include "profile/pooling.h"

typedef struct fk_deferred_name {
    uint32_t start, length, hash;
} deferred_name;

/* Deferred name N is known by FIRST_STAND_IN + N, which no table's numbers reach. */
enum { MAX_DEFERRED = 256, MAX_DEFERRED_LENGTH = 4096 };
#define FIRST_STAND_IN (FK_NO_NAME - MAX_DEFERRED)

fk_builder fk_builder_start(fk_profile *profile, const fk_selection *selection)
{
    return (fk_builder){.profile = profile, .selection = selection, .time = FK_NO_TIME};
}

void fk_builder_free(fk_builder *builder)
{
    free(builder->frames.items);
    free(builder->deferred.items);
    free(builder->last_path.items);
    fk_buffer_free(&builder->deferred_texts);
    fk_map_free(&builder->rerooted);
}

static void fail(fk_builder *builder, const char *cause)
{
    builder->failure = builder->failure ? builder->failure : cause;
}

size_t fk_add_metric(fk_builder *builder, const fk_metric_info *info)
{
    size_t number = fk_profile_metric(builder->profile, info);
    if (number < FK_MAX_METRICS)
        return number;
    fk_profile_drop_metric(builder->profile, number);
    fail(builder, "there are more than 1,000 metrics, which is the limit");
    return 0;
}

bool fk_wants_metric(const fk_builder *builder, const fk_metric_info *info)
{
    const fk_selection *selection = builder->selection;
    if (selection->keeps & FK_KEEP_METRICS || info->standing == FK_ASKED_FOR)
        return true;
    return selection->metric ? fk_asks_for_metric(selection, info->name)
                             : info->standing == FK_DEFAULT;
}

const fk_thread *fk_find_thread(fk_builder *builder, fk_text id, fk_text name)
{
    if (!fk_wants_threads(builder))
        return NULL;
    fk_threads *threads = &builder->profile->threads;
    const fk_patterns *patterns = &builder->selection->threads;
    size_t known = threads->list.count;
    fk_thread *thread = fk_threads_entry(threads, id, name);
    if (thread->number <= known || !fk_has_patterns(patterns))
        return thread;

    /* People copy a name from the picture, where perf's have '_' for a space. */
    char *as_drawn = fk_copy_string(name);
    for (char *space; (space = strchr(as_drawn, ' '));)
        *space = '_';
    thread->is_left_out = !(id.length && fk_patterns_match(patterns, id)) &&
                          !fk_patterns_match(patterns, name) &&
                          !fk_patterns_match(patterns, fk_text_of(as_drawn));
    free(as_drawn);
    return thread;
}

void fk_add_reading(fk_builder *builder, fk_text counter, fk_count value)
{
    if (!(builder->selection->keeps & FK_KEEP_SAMPLES) || builder->time == FK_NO_TIME)
        return;
    fk_counter *readings = FK_TABLE_ENTRY(&builder->profile->counters, counter, fk_counter);
    FK_PUSH(*readings, (fk_reading){builder->time, value});
}

static bool is_fit_name(fk_text text)
{
    return !fk_has_byte(text, ';') && !fk_has_byte(text, '\n');
}

fk_name fk_frame_name(fk_builder *builder, fk_text text)
{
    if (is_fit_name(text))
        return fk_intern(&builder->profile->names, text);

    char *safe = fk_copy_string(text);
    for (size_t i = 0; i < text.length; i++) {
        if (safe[i] == ';')
            safe[i] = ':';
        else if (safe[i] == '\n')
            safe[i] = ' ';
    }
    fk_name name = fk_intern(&builder->profile->names, (fk_text){safe, text.length});
    free(safe);
    return name;
}

fk_name fk_heading_name(fk_builder *builder, fk_text text)
{
    fk_name name = fk_frame_name(builder, text);
    if (fk_wants_origins(builder))
        fk_origins_note(&builder->profile->origins, name, (fk_origin){.is_heading = true});
    return name;
}

bool fk_check_depth(fk_builder *builder, size_t depth)
{
    if (depth > FK_MAX_DEPTH)
        fail(builder, "a stack has more than 100,000 frames, which is the limit");
    return depth <= FK_MAX_DEPTH;
}

void fk_push_frame(fk_builder *builder, fk_text text)
{
    if (!builder->defers_names || builder->deferred.count == MAX_DEFERRED ||
        text.length > MAX_DEFERRED_LENGTH || !is_fit_name(text) || fk_wants_origins(builder)) {
        fk_push_name(builder, fk_frame_name(builder, text));
        return;
    }
    fk_push_name(builder, FIRST_STAND_IN + (fk_name)builder->deferred.count);
    FK_PUSH(builder->deferred,
            (deferred_name){(uint32_t)builder->deferred_texts.length, (uint32_t)text.length,
                            fk_intern_soon(&builder->profile->names, text)});
    fk_put(&builder->deferred_texts, text);
}

static void name_deferred_frames(fk_builder *builder)
{
    for (size_t i = 0; i < builder->frames.count; i++) {
        fk_name *frame = &builder->frames.items[i];
        if (*frame < FIRST_STAND_IN)
            continue;
        deferred_name name = builder->deferred.items[*frame - FIRST_STAND_IN];
        fk_text text =
            fk_head(fk_tail(fk_buffer_text(&builder->deferred_texts), name.start), name.length);
        *frame = fk_intern_now(&builder->profile->names, text, name.hash);
    }
    builder->deferred.count = builder->deferred_texts.length = 0;
}

void fk_note_origin(fk_builder *builder, size_t first, fk_origin origin)
{
    for (size_t i = first; fk_wants_origins(builder) && i < builder->frames.count; i++)
        fk_origins_note(&builder->profile->origins, builder->frames.items[i], origin);
}

fk_node_id fk_take_frames(fk_builder *builder, fk_node_id base)
{
    if (builder->deferred.count)
        name_deferred_frames(builder);
    fk_tree *tree = &builder->profile->tree;
    size_t count = builder->frames.count, depth = 0;
    const fk_name *names = builder->frames.items;
    /* A stack mostly starts as the last one did, and those nodes need no search. */
    for (; depth < FK_MIN(count, builder->last_path.count); depth++) {
        fk_node_id id = builder->last_path.items[depth];
        if (id >= tree->nodes.count || fk_tree_node(tree, id)->parent != base ||
            fk_tree_node(tree, id)->name != names[count - 1 - depth])
            break;
        base = id;
    }
    FK_RESERVE(builder->last_path, count);
    for (builder->last_path.count = count; depth < count; depth++)
        base = builder->last_path.items[depth] =
            fk_tree_child(tree, base, names[count - 1 - depth]);
    builder->frames.count = 0;
    return base;
}

static fk_node_id thread_root(fk_builder *builder)
{
    fk_buffer name = {0};
    fk_put_thread_name(&name, builder->thread);
    fk_name root = fk_heading_name(builder, fk_buffer_text(&name));
    fk_buffer_free(&name);
    return fk_tree_child(&builder->profile->tree, FK_ROOT, root);
}

/* The path to `node`, on top of the thread's root. Each node is moved once for each thread. */
static fk_node_id on_thread_root(fk_builder *builder, fk_node_id node)
{
    fk_tree *tree = &builder->profile->tree;
    FK_ARRAY(fk_node_id) pending = {0};
    uint32_t key[2] = {builder->thread->number, node};
    const fk_node_id *known;
    while (!(known = FK_MAP_FIND(&builder->rerooted, FK_KEY(key), fk_node_id)) && key[1]) {
        FK_PUSH(pending, key[1]);
        key[1] = fk_tree_node(tree, key[1])->parent;
    }
    fk_node_id moved = known ? *known : thread_root(builder);
    while (pending.count) {
        key[1] = pending.items[--pending.count];
        moved = fk_tree_child(tree, moved, fk_tree_node(tree, key[1])->name);
        *FK_MAP_ENTRY(&builder->rerooted, FK_KEY(key), fk_node_id) = moved;
    }
    free(pending.items);
    return moved;
}

static bool is_due_for_pooling(const fk_builder *builder, const fk_metric *metric)
{
    return fk_has_outgrown_pooling(&metric->samples) && builder->is_in_time_order &&
           builder->selection->is_for_timeline && !fk_selects_time(builder->selection) &&
           !metric->info.is_span;
}

static void log_sample(fk_builder *builder, fk_metric *metric, uint32_t stack, fk_count count)
{
    if (is_due_for_pooling(builder, metric))
        fk_pool_samples(&metric->samples, &builder->profile->extent);
    uint32_t thread = builder->thread ? builder->thread->number : 0;
    fk_log_sample(&metric->samples, &(fk_sample){count, builder->time, stack, thread});
}

void fk_add_count(fk_builder *builder, fk_node_id node, fk_count count)
{
    fk_profile *profile = builder->profile;
    fk_metric *metric = &profile->metrics.items[builder->metric];
    const fk_thread *thread = builder->thread;
    builder->added++;
    if (metric->info.is_span && builder->time != FK_NO_TIME && fk_wants_times(builder))
        fk_extend(&profile->extent,
                  FK_MIN(builder->time + fk_sample_length(&metric->info, count), FK_MAX_TIME));
    if (thread ? thread->is_left_out : fk_has_patterns(&builder->selection->threads))
        return;
    if (thread && builder->selection->by_thread && !builder->has_thread_roots)
        node = on_thread_root(builder, node);

    uint32_t stack = fk_profile_stack(profile, node);
    if (!fk_column_add(&metric->column, stack, count))
        fail(builder, FK_TOTAL_TOO_LARGE);
    else if ((thread || builder->time != FK_NO_TIME) && fk_wants_times(builder))
        log_sample(builder, metric, stack, count);
}

void fk_add_stack(fk_builder *builder, fk_count count)
{
    fk_add_count(builder, fk_take_frames(builder, FK_ROOT), count);
}
