/* The orders in which a profile's stacks are written and drawn, and a walk along one. */
#pragma once

#include "core/profile.h"

typedef enum fk_order {
    /* Bytewise by "a;b;c". So "a" comes before "a.b", but "a;c" after it. */
    FK_ORDER_TEXT,
    /* A frame's own stack, then its children, bytewise by name. */
    FK_ORDER_NAME,
    /* The same, with the heaviest child first. */
    FK_ORDER_WEIGHT,
} fk_order;

/* The numbers of all the stacks, in order, to be released with free(). A timeline keeps its own. */
uint32_t *fk_sort_stacks(const fk_profile *profile, fk_order order);

/* Follows a sequence of stacks, and tells how each differs from the last. Starts as all zeros. */
typedef struct fk_walk {
    FK_ARRAY(fk_node_id) path; /* to the current stack's end, without the root */
    size_t kept;               /* how much of `path` the previous stack shared */
} fk_walk;

void fk_walk_to(fk_walk *walk, const fk_tree *tree, fk_node_id end);
void fk_walk_free(fk_walk *walk);
