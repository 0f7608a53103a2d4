#include "profile/builder.h"

#include "names/library.h"
#include "names/spellings.h"
#include "names/symbol.h"
#include "names/url.h"
#include "profile/pooling.h"

typedef struct fk_deferred_name {
    uint32_t start, length, hash;
} deferred_name;

/* Deferred name N is known by FIRST_STAND_IN + N, which no table's numbers reach. */
enum { MAX_DEFERRED = 256, MAX_DEFERRED_LENGTH = 4096 };
#define FIRST_STAND_IN (FK_NO_NAME - MAX_DEFERRED)

fk_builder fk_builder_start(fk_profile *profile, const fk_request *request)
{
    return (fk_builder){.profile = profile,
                        .request = request,
                        .detail = request->detail,
                        .naming = fk_plain_naming,
                        .time = FK_NO_TIME};
}

void fk_builder_free(fk_builder *builder)
{
    free(builder->frames.items);
    free(builder->deferred.items);
    free(builder->last_path.items);
    fk_buffer_free(&builder->deferred_texts);
    fk_buffer_free(&builder->spelling);
    for (size_t i = 0; i < FK_COUNT_OF(builder->without_secrets); i++)
        fk_buffer_free(&builder->without_secrets[i]);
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
    const fk_request *request = builder->request;
    if (request->metrics != FK_MAIN_METRIC || info->is_asked_for)
        return true;
    return request->metric ? fk_asks_for_metric(request, info->name) : info->is_default;
}

static bool adds_thread_roots(const fk_builder *builder)
{
    const fk_profile *profile = builder->profile;
    return !builder->has_thread_roots &&
           (builder->request->by_thread || (profile->is_timeline && profile->roots_at_processes));
}

/* Valid until the same `room` is next used. */
static fk_text harmless(const fk_builder *builder, fk_text text, fk_buffer *room)
{
    if (!builder->naming.may_have_urls || !fk_has_url(text))
        return text;
    fk_put_without_secrets(fk_cleared(room), text);
    return fk_buffer_text(room);
}

static bool is_selected(const fk_patterns *patterns, fk_text id, fk_text name)
{
    if (!fk_has_patterns(patterns))
        return true;
    /* People copy a name from the picture, where perf's have '_' for a space. */
    char *as_drawn = fk_copy_string(name);
    for (char *space; (space = strchr(as_drawn, ' '));)
        *space = '_';
    bool matches = (id.length && fk_patterns_match(patterns, id)) ||
                   fk_patterns_match(patterns, name) ||
                   fk_patterns_match(patterns, fk_text_of(as_drawn));
    free(as_drawn);
    return matches;
}

const fk_thread *fk_find_thread(fk_builder *builder, fk_thread like)
{
    if (!fk_wants_threads(builder) && !adds_thread_roots(builder))
        return NULL;
    fk_threads *threads = &builder->profile->threads;
    size_t known = threads->list.count;
    like.name = harmless(builder, like.name, &builder->without_secrets[0]);
    like.process_name = harmless(builder, like.process_name, &builder->without_secrets[1]);
    fk_thread *thread = fk_threads_entry(threads, &like);
    if (thread->number > known)
        thread->is_left_out =
            !is_selected(&builder->request->threads, thread->id, thread->name) ||
            !is_selected(&builder->request->processes, thread->process_id, thread->process_name);
    return thread;
}

uint32_t fk_find_tags(fk_builder *builder, fk_text tags)
{
    bool is_wanted = tags.length && fk_wants_detail(builder, FK_DETAIL_ALL) &&
                     builder->request->samples != FK_NO_SAMPLES;
    return is_wanted ? fk_intern(&builder->profile->tags, tags) + 1 : 0;
}

void fk_add_reading(fk_builder *builder, fk_text counter, fk_count value)
{
    if (builder->request->samples == FK_NO_SAMPLES || builder->time == FK_NO_TIME)
        return;
    fk_counter *readings = FK_TABLE_ENTRY(&builder->profile->counters, counter, fk_counter);
    FK_PUSH(*readings, (fk_reading){builder->time, value});
}

static bool is_fit_name(fk_text text)
{
    return !fk_has_byte(text, ';') && !fk_has_byte(text, '\n');
}

static fk_name frame_with(fk_builder *builder, fk_text text, const fk_location *facts)
{
    if (is_fit_name(text))
        return fk_profile_frame(builder->profile, text, facts);
    fk_buffer copy = {0};
    fk_put(&copy, text);
    fk_name frame = fk_profile_frame(builder->profile, fk_fit_frame_text(&copy), facts);
    fk_buffer_free(&copy);
    return frame;
}

static fk_location harmless_location(fk_builder *builder, fk_location at)
{
    fk_text *texts[] = {&at.function.name, &at.function.linker_name, &at.function.file};
    for (size_t i = 0; i < FK_COUNT_OF(texts); i++)
        *texts[i] = harmless(builder, *texts[i], &builder->without_secrets[i]);
    return at;
}

fk_name fk_text_frame(fk_builder *builder, fk_text text)
{
    return frame_with(builder, harmless(builder, text, builder->without_secrets), NULL);
}

/* Whatever the request, a file is kept where it may have to tell two functions apart. */
static bool keeps_file(const fk_builder *builder, fk_text file)
{
    const fk_naming *naming = &builder->naming;
    return file.length &&
           (fk_wants_detail(builder, FK_DETAIL_FILES) ||
            (naming->tells_files_apart && (naming->shows_files || fk_is_script(file))));
}

static bool keeps_facts(const fk_builder *builder, const fk_location *at)
{
    return fk_wants_detail(builder, at->kinds & FK_LABEL ? FK_DETAIL_LABELS : FK_DETAIL_MODULES) ||
           (at->line && fk_wants_detail(builder, FK_DETAIL_LINES)) ||
           keeps_file(builder, at->function.file);
}

fk_name fk_spelt_frame(fk_builder *builder, fk_text text, const fk_location *facts)
{
    if (!keeps_facts(builder, facts))
        return frame_with(builder, text, NULL);
    if (fk_wants_detail(builder, FK_DETAIL_ALL))
        return frame_with(builder, text, facts);
    fk_location kept = {.line = fk_wants_detail(builder, FK_DETAIL_LINES) ? facts->line : 0};
    if (keeps_file(builder, facts->function.file))
        kept.function = (fk_function){.file = facts->function.file,
                                      .first_column = facts->function.first_column};
    if (fk_wants_detail(builder, FK_DETAIL_LABELS))
        kept.kinds = facts->kinds & FK_LABEL;
    if (fk_wants_detail(builder, FK_DETAIL_MODULES)) {
        kept.kinds = facts->kinds;
        kept.module = facts->module;
    }
    return frame_with(builder, text, &kept);
}

static fk_text spell(fk_builder *builder, const fk_location *at)
{
    builder->naming.spell(fk_cleared(&builder->spelling), &builder->naming, at);
    return fk_buffer_text(&builder->spelling);
}

fk_name fk_location_frame(fk_builder *builder, const fk_location *at)
{
    fk_location safe = harmless_location(builder, *at);
    return fk_spelt_frame(builder, spell(builder, &safe), &safe);
}

fk_name fk_label_frame(fk_builder *builder, fk_text text, unsigned kind)
{
    return fk_spelt_frame(builder, text, &(fk_location){.kinds = kind});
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
        text.length > MAX_DEFERRED_LENGTH || !is_fit_name(text) ||
        fk_wants_detail(builder, FK_DETAIL_FILES)) {
        fk_push_name(builder, fk_text_frame(builder, text));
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
        *frame = fk_plain_frame(builder->profile,
                                fk_intern_now(&builder->profile->names, text, name.hash));
    }
    builder->deferred.count = builder->deferred_texts.length = 0;
}

static void push_spelt(fk_builder *builder, fk_text text, const fk_location *at)
{
    if (keeps_facts(builder, at))
        fk_push_name(builder, fk_spelt_frame(builder, text, at));
    else
        fk_push_frame(builder, text);
}

static void push_parts(fk_builder *builder, fk_text text, const fk_location *at)
{
    for (size_t end;
         builder->naming.splits_at_semicolons && (end = fk_find_last_byte(text, ';')) != FK_NOWHERE;
         text.length = end)
        push_spelt(builder, fk_tail(text, end + 1), at);
    push_spelt(builder, text, at);
}

void fk_push_location(fk_builder *builder, const fk_location *at)
{
    fk_location safe = harmless_location(builder, *at);
    push_parts(builder, spell(builder, &safe), &safe);
}

void fk_push_label(fk_builder *builder, fk_text thread)
{
    push_parts(builder, thread, &(fk_location){.kinds = FK_THREAD_LABEL});
}

void fk_push_chain(fk_builder *builder, const fk_location *at)
{
    fk_naming *naming = &builder->naming;
    fk_text chain =
        naming->trim_chain ? naming->trim_chain(naming, at->function.name) : at->function.name;
    if (!chain.data)
        return;
    size_t first = builder->frames.count;
    unsigned marks = naming->marks;
    fk_location call = *at;
    do {
        call.function.name = fk_take_inlined_call(&chain, naming->splits_at_every_arrow);
        fk_push_location(builder, &call);
        call.kinds |= FK_INLINED;
        naming->marks |= FK_INLINED;
    } while (chain.length && !builder->failure);
    naming->marks = marks;
    fk_reverse_from(&builder->frames, first);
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

static fk_node_id add_label(fk_builder *builder, fk_node_id below, fk_buffer *text)
{
    return fk_tree_child(&builder->profile->tree, below,
                         fk_label_frame(builder, fk_buffer_text(text), FK_THREAD_LABEL));
}

static fk_node_id thread_root(fk_builder *builder)
{
    const fk_thread *thread = builder->thread;
    fk_buffer *text = fk_cleared(&builder->spelling);
    fk_node_id node = FK_ROOT;
    if (builder->profile->roots_at_processes) {
        fk_put_string(text, thread->process_name.length ? "" : "pid ");
        fk_put(text, thread->process_name.length ? thread->process_name : thread->process_id);
        node = add_label(builder, node, text);
    }
    fk_put_thread_name(fk_cleared(text), thread);
    return add_label(builder, node, text);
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
           builder->request->samples == FK_SAMPLES_FOR_TIMELINE &&
           !fk_selects_time(builder->request) && !metric->info.is_span &&
           !builder->profile->is_timeline;
}

static void log_sample(fk_builder *builder, fk_metric *metric, uint32_t stack, fk_count count)
{
    if (is_due_for_pooling(builder, metric))
        fk_pool_samples(&metric->samples, &builder->profile->extent);
    uint32_t thread = builder->thread ? builder->thread->number : 0;
    fk_log_sample(&metric->samples,
                  &(fk_sample){count, builder->time, stack, thread, builder->tags});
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
    if (thread ? thread->is_left_out : fk_leaves_threads_out(builder->request))
        return;
    if (thread && adds_thread_roots(builder))
        node = on_thread_root(builder, node);

    uint32_t stack = fk_profile_stack(profile, node);
    if (!fk_column_add(&metric->column, stack, count))
        fail(builder, FK_TOTAL_TOO_LARGE);
    else if ((thread || builder->time != FK_NO_TIME || builder->tags) && fk_wants_times(builder))
        log_sample(builder, metric, stack, count);
}

void fk_add_stack(fk_builder *builder, fk_count count)
{
    fk_add_count(builder, fk_take_frames(builder, FK_ROOT), count);
}
