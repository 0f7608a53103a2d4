/* Visits a profile's stacks in order, with the path to each. */
#pragma once

#include "profile/order.h"

typedef struct fk_walk {
    uint32_t stack;            /* the number of the current stack */
    FK_ARRAY(fk_node_id) path; /* to its end, without the root */
    size_t kept;               /* how much of `path` is unchanged since the previous stack */

    const fk_profile *profile;
    const uint32_t *stacks; /* those still to come */
    size_t left;
    uint32_t *own_stacks;
} fk_walk;

/* Visits the stacks that are shown, as fk_order_stacks orders them. Until the walk is freed, only
 * the profile's counts may change. */
fk_walk fk_walk_start(const fk_profile *profile, fk_order order, size_t threads);

/* The same for the stacks in a list, which must outlive the walk. */
fk_walk fk_walk_along(const fk_profile *profile, const uint32_t *stacks, size_t count);

/* Moves to the next stack, at first to the first. False after the last. */
bool fk_walk_next(fk_walk *walk);

/* A walk has asked the processor for the ends of the stacks that are this far ahead. */
enum { FK_WALK_AHEAD = 12 };

/* The node at which a later stack ends, or the root if there are not so many. */
static inline const fk_node *fk_end_ahead(const fk_walk *walk, size_t ahead)
{
    const fk_profile *profile = walk->profile;
    return fk_tree_node(&profile->tree,
                        ahead < walk->left ? profile->ends.items[walk->stacks[ahead]] : FK_ROOT);
}

void fk_walk_free(fk_walk *walk);
