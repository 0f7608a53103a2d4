#include "profile/walk.h"

fk_walk fk_walk_along(const fk_profile *profile, const uint32_t *stacks, size_t count)
{
    return (fk_walk){.profile = profile, .stacks = stacks, .left = count};
}

fk_walk fk_walk_start(const fk_profile *profile, fk_order order, size_t threads)
{
    uint32_t *stacks = fk_order_stacks(profile, order, threads);
    size_t shown = 0;
    for (size_t i = 0; i < fk_stack_count(profile); i++)
        if (fk_stack_is_shown(profile, stacks[i]))
            stacks[shown++] = stacks[i];
    fk_walk walk = fk_walk_along(profile, stacks, shown);
    walk.own_stacks = stacks;
    return walk;
}

/* Sorted stacks are all over memory, so each thing that leads to the next is asked for ahead. */
FK_PREFETCHER prefetch(const fk_walk *walk)
{
    enum { NODE = 2 * FK_WALK_AHEAD, END = 3 * FK_WALK_AHEAD };
    const fk_node_id *ends = walk->profile->ends.items;
    if (walk->left <= END)
        return;
    const fk_node *end = fk_tree_node(&walk->profile->tree, ends[walk->stacks[NODE]]);
    __builtin_prefetch(&ends[walk->stacks[END]]);
    __builtin_prefetch(end);
    __builtin_prefetch(
        fk_tree_node(&walk->profile->tree, fk_end_ahead(walk, FK_WALK_AHEAD)->parent));
}

/* Climbs from `end` until the old path is met. Ids grow along a path, so whatever on the old one
 * has a greater id than the climber is not shared. */
static void turn_to(fk_walk *walk, fk_node_id end)
{
    const fk_tree *tree = &walk->profile->tree;
    size_t shared = walk->path.count, added = 0;
    for (fk_node_id id = end;; id = fk_tree_node(tree, id)->parent, added++) {
        while (shared && walk->path.items[shared - 1] > id)
            shared--;
        if (id == (shared ? walk->path.items[shared - 1] : FK_ROOT))
            break;
    }
    FK_RESERVE(walk->path, shared + added);
    walk->path.count = shared + added;
    walk->kept = shared;
    for (; added; end = fk_tree_node(tree, end)->parent)
        walk->path.items[shared + --added] = end;
}

bool fk_walk_next(fk_walk *walk)
{
    if (!walk->left)
        return false;
    prefetch(walk);
    walk->stack = *walk->stacks++;
    walk->left--;
    turn_to(walk, walk->profile->ends.items[walk->stack]);
    return true;
}

void fk_walk_free(fk_walk *walk)
{
    free(walk->own_stacks);
    free(walk->path.items);
}
