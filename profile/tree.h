/* A call tree in one flat array. A node is always added after its parent.
 *
 * Most nodes have one child, and most names one caller. So a first child is found from its parent,
 * the first later child of each name from that name, and only the rest are hashed. */
#pragma once

#include "core/names.h"

typedef uint32_t fk_node_id;

/* The root is nobody's child or sibling, so in those fields its id means "none". */
#define FK_ROOT 0
#define FK_NO_STACK UINT32_MAX

typedef struct fk_node {
    fk_name name; /* its frame: see profile/locations.h */
    fk_node_id parent;
    fk_node_id first_child;
    fk_node_id next_sibling;
    uint32_t stack; /* the profile's latest stack that ends here, or FK_NO_STACK */
} fk_node;

typedef struct fk_tree {
    FK_ARRAY(fk_node) nodes;
    /* The index of later children. */
    FK_ARRAY(fk_node_id) by_name;
    fk_index by_parent_and_name;
    size_t unindexed; /* the last so many nodes join the index only once it is needed */
} fk_tree;

/* The names along a call path. */
typedef FK_ARRAY(fk_name) fk_frames;

void fk_tree_init(fk_tree *tree, fk_name root_name);
void fk_tree_free(fk_tree *tree);

static inline fk_node *fk_tree_node(const fk_tree *tree, fk_node_id id)
{
    return &tree->nodes.items[id];
}

fk_node_id fk_tree_other_child(fk_tree *tree, fk_node_id parent, fk_name name);

/* The child of `parent` that is called `name`, added if there is none. */
static inline fk_node_id fk_tree_child(fk_tree *tree, fk_node_id parent, fk_name name)
{
    fk_node_id first = fk_tree_node(tree, parent)->first_child;
    if (first && fk_tree_node(tree, first)->name == name)
        return first;
    return fk_tree_other_child(tree, parent, name);
}

/* Adds the paths of `from`, whose name N is names[N] here, with no two the same; NULL keeps them as
 * they are. Gives the id here of each of its nodes, to be released with free(). */
fk_node_id *fk_tree_add(fk_tree *tree, const fk_tree *from, const fk_name *names);

/* The same where several names of `from` may be one here, so that its paths merge. */
fk_node_id *fk_tree_add_merging(fk_tree *tree, const fk_tree *from, const fk_name *names);

/* Makes room, or lets names be changed. The next search for a child builds the index again. */
void fk_tree_drop_index(fk_tree *tree);

/* Puts names[N] in place of each name N. All are below `name_count`. Returns false if two siblings
 * then have the same, and the tree is fit only to be copied. */
bool fk_tree_rename(fk_tree *tree, const fk_name *names, size_t name_count);

/* Reverses the frames from number `first` on. */
void fk_reverse_from(fk_frames *frames, size_t first);
