/* Builds a profile a stack at a time: push the frames, leaf first, and add them with a count.
 *
 * A format that knows the metric, the time or the thread sets them first, and they apply to all
 * the stacks that follow. The builder keeps only what the request asks for. */
#pragma once

#include "core/limits.h"
#include "core/map.h"
#include "names/naming.h"
#include "profile/select.h"

typedef struct fk_builder {
    fk_profile *profile;
    const fk_request *request;
    fk_detail detail; /* the request's; a format may add to it */
    fk_naming naming; /* the format's; its reader may set the options in it */

    fk_frames frames;        /* the stack so far */
    size_t metric;           /* from fk_add_metric; 0 in a format that has only one */
    int64_t time;            /* see fk_set_time */
    const fk_thread *thread; /* from fk_find_thread, or NULL */
    uint32_t tags;           /* from fk_find_tags, or 0 */
    bool has_thread_roots;   /* the format's stacks start with their thread already */
    bool is_in_time_order;   /* one builder gets all the file's samples, the earliest first */

    uint64_t added;      /* stacks, kept or not */
    const char *failure; /* a limit that was passed; nothing more should then be added */

    /* While this is set, pushed frames may be placeholders until they are taken. When the table of
     * names outgrows the processor's caches, it is faster to look up a whole stack's names
     * together. */
    bool defers_names;
    FK_ARRAY(struct fk_deferred_name) deferred;
    fk_buffer deferred_texts;
    fk_buffer spelling, without_secrets[3];
    FK_ARRAY(fk_node_id) last_path; /* the nodes of the frames last taken, root first */
    fk_map rerooted; /* for --by-thread: from a root and a node to the node on that root */
} fk_builder;

/* Both must outlive the builder. */
fk_builder fk_builder_start(fk_profile *profile, const fk_request *request);
void fk_builder_free(fk_builder *builder);

/* Says that the input has this metric, and gives its number. Every metric is to be added, wanted or
 * not, so that an error can list them. Past FK_MAX_METRICS, the builder fails. */
size_t fk_add_metric(fk_builder *builder, const fk_metric_info *info);

/* If this is false, the format can skip counting that metric. */
bool fk_wants_metric(const fk_builder *builder, const fk_metric_info *info);

/* If one of these is false, the format can skip the work of finding that detail. */
static inline bool fk_wants_times(const fk_builder *builder)
{
    return builder->request->samples != FK_NO_SAMPLES || fk_selects_time(builder->request);
}

static inline bool fk_wants_threads(const fk_builder *builder)
{
    return builder->request->samples != FK_NO_SAMPLES || fk_selects_threads(builder->request);
}

static inline bool fk_wants_detail(const fk_builder *builder, fk_detail detail)
{
    return (builder->detail & detail) == detail;
}

/* Sets the time, in nanoseconds by the file's clock, or FK_NO_TIME. A time beyond FK_MAX_TIME
 * counts as FK_NO_TIME. Call it even for samples that are left out, because ranges count from the
 * file's first sample. */
static inline void fk_set_time(fk_builder *builder, int64_t time)
{
    builder->time = time > -FK_MAX_TIME && time < FK_MAX_TIME ? time : FK_NO_TIME;
    if (builder->time != FK_NO_TIME)
        fk_extend(&builder->profile->extent, time);
}

/* The thread, for `builder->thread`; or NULL if threads are not wanted. It may be kept for as long
 * as the builder. */
const fk_thread *fk_find_thread(fk_builder *builder, fk_thread like);

/* For `builder->tags`: the number of a list that fk_put_tag made, or 0 if it is not wanted. */
uint32_t fk_find_tags(fk_builder *builder, fk_text tags);

/* Notes a counter's value at the current time, if samples are kept. */
void fk_add_reading(fk_builder *builder, fk_text counter, fk_count value);

/* The frame for a location. Its text is what the naming policy makes of it, and it keeps as many of
 * the facts as the request asks for. In any frame's text, a ';' becomes ':' and a line break
 * a space. */
fk_name fk_location_frame(fk_builder *builder, const fk_location *at);

/* The frame that has only this text. */
fk_name fk_text_frame(fk_builder *builder, fk_text text);

/* The frame that has this text, and these facts. */
fk_name fk_spelt_frame(fk_builder *builder, fk_text text, const fk_location *facts);

/* The frame for a label that stacks start with. `kind` is FK_THREAD_LABEL or FK_OTHER_LABEL. */
fk_name fk_label_frame(fk_builder *builder, fk_text text, unsigned kind);

/* Fails the builder and returns false if `depth` is past the limit. */
bool fk_check_depth(fk_builder *builder, size_t depth);

static inline void fk_push_name(fk_builder *builder, fk_name name)
{
    if (builder->frames.count < FK_MAX_DEPTH || fk_check_depth(builder, builder->frames.count + 1))
        FK_PUSH(builder->frames, name);
}

/* Pushes a frame that has only this text. */
void fk_push_frame(fk_builder *builder, fk_text text);

/* Pushes what the naming policy makes of a location: mostly one frame, but under --compat perhaps
 * several. */
void fk_push_location(fk_builder *builder, const fk_location *at);

/* The same where only the function's name is known. */
static inline void fk_push_symbol(fk_builder *builder, fk_text symbol)
{
    fk_push_location(builder, &(fk_location){{symbol}});
}

/* Pushes a thread's name, which only the policy's rule for ';' changes. */
void fk_push_label(fk_builder *builder, fk_text thread);

/* Pushes the locations of a name such as "a->b", which stands for b inlined into a. */
void fk_push_chain(fk_builder *builder, const fk_location *at);

/* The node for the pushed frames, on top of `base`. Empties them. */
fk_node_id fk_take_frames(fk_builder *builder, fk_node_id base);

/* Adds `count`, which is not negative, to the stack that ends at `node`. */
void fk_add_count(fk_builder *builder, fk_node_id node, fk_count count);

/* Counting a stack takes two loads from memory, and each can be prefetched. */
FK_PREFETCHER fk_prefetch_counts(const fk_builder *builder, fk_node_id later, fk_node_id sooner)
{
    const fk_profile *profile = builder->profile;
    const fk_column *column = &profile->metrics.items[builder->metric].column;
    uint32_t stack = fk_tree_node(&profile->tree, sooner)->stack;
    __builtin_prefetch(fk_tree_node(&profile->tree, later));
    if (stack < column->counts.count)
        __builtin_prefetch(&column->counts.items[stack]);
}

/* Adds `count` to the stack of the pushed frames, and empties them. */
void fk_add_stack(fk_builder *builder, fk_count count);
