#include "collapse/jfr/tiers.h"

#include "collapse/runtime.h"

typedef struct jfr_tally {
    fk_count of[JFR_JAVA_NATIVE];
} tally;

/* A stack trace, on top of the root or a thread. */
typedef struct placement {
    jfr_counted first; /* event that had it */
    fk_node_id node;
    fk_count weight;
} placement;

static fk_node_id thread_root(fk_reader *reader, const fk_thread *thread)
{
    if (!thread || !reader->stacks.request->by_thread)
        return FK_ROOT;
    fk_buffer *name = fk_cleared(&reader->scratch);
    if (fk_starts_with(thread->name, "[tid="))
        fk_put(name, thread->name);
    else
        fk_put_format(name, "[%s%stid=%s]", thread->name.data, thread->name.length ? " " : "",
                      thread->id.data);
    fk_push_label(&reader->stacks, fk_buffer_text(name));
    return fk_take_frames(&reader->stacks, FK_ROOT);
}

fk_node_id fk_jfr_place(jfr_tallies *self, jfr_stacks *stacks, const jfr_counted *event)
{
    fk_builder *builder = stacks->builder;
    uint64_t key[] = {event->trace.number, thread_root(stacks->chunk->reader, event->thread)};
    placement *place = FK_MAP_ENTRY(&self->placements, FK_KEY(key), placement);
    if (place->node == FK_ROOT) {
        fk_jfr_push_stack(stacks, event);
        if (!builder->frames.count)
            fk_push_frame(builder, FK_NO_STACK_NAME);
        *place = (placement){*event, fk_take_frames(builder, (fk_node_id)key[1])};
    }
    if (!event->thread || !event->thread->is_left_out)
        place->weight += event->weight;
    return place->node;
}

static void add_weight(jfr_tallies *self, fk_node_id node, jfr_tier tier, fk_count weight)
{
    while (self->by_node.count <= node)
        FK_PUSH(self->by_node, (tally){0});
    if (tier < JFR_JAVA_NATIVE)
        self->by_node.items[node].of[tier] += weight;
}

void fk_jfr_tally_class(jfr_tallies *self, fk_node_id node)
{
    add_weight(self, node, JFR_INLINED, 1);
}

void fk_jfr_tally_chunk(jfr_tallies *self, jfr_stacks *stacks)
{
    fk_builder *builder = stacks->builder;
    for (size_t i = 0; i < fk_map_count(&self->placements) && !builder->failure; i++) {
        const placement *place = FK_MAP_AT(&self->placements, i, placement);
        fk_jfr_push_stack(stacks, &place->first);
        builder->frames.count = 0;
        fk_node_id node = place->node;
        for (size_t n = 0; n < stacks->pushed_tiers.count; n++) {
            add_weight(self, node, stacks->pushed_tiers.items[n], place->weight);
            node = fk_tree_node(&builder->profile->tree, node)->parent;
        }
    }
    fk_map_free(&self->placements);
}

/* NULL if it is to stay. */
static const char *mark_for(const tally *node)
{
    const fk_count *of = node->of;
    fk_count total = of[JFR_COMPILED] + of[JFR_INTERPRETED] + of[JFR_INLINED] + of[JFR_C1_COMPILED];
    if (!total)
        return NULL;
    if (3 * of[JFR_INLINED] >= total)
        return "_[i]";
    if (2 * of[JFR_C1_COMPILED] >= total)
        return "_[1]";
    return 2 * of[JFR_INTERPRETED] >= total ? "_[0]" : NULL;
}

void fk_jfr_mark_tiers(jfr_tallies *self, fk_builder *builder)
{
    fk_profile *profile = builder->profile;
    fk_buffer name = {0};
    fk_tree_drop_index(&profile->tree);
    for (fk_node_id node = 0; node < self->by_node.count; node++) {
        const char *mark = mark_for(&self->by_node.items[node]);
        fk_text old = fk_node_text(profile, node);
        if (!mark || !fk_drop_suffix(&old, "_[j]"))
            continue;
        fk_put(fk_cleared(&name), old);
        fk_put_string(&name, mark);
        /* No sibling can have this name, as no frame was given one of these marks before. */
        fk_name *frame = &fk_tree_node(&profile->tree, node)->name;
        fk_location at = fk_frame_location(profile, *frame);
        *frame = fk_spelt_frame(builder, fk_buffer_text(&name), &at);
    }
    fk_buffer_free(&name);
    free(self->by_node.items);
}
