#include "profile/tree.h"

static inline fk_node_id add_node(fk_tree *tree, fk_node_id parent, fk_name name)
{
    if (tree->nodes.count >= UINT32_MAX - 1)
        fk_out_of_memory();
    FK_PUSH(tree->nodes, (fk_node){.name = name, .parent = parent, .stack = FK_NO_STACK});
    return (fk_node_id)(tree->nodes.count - 1);
}

void fk_tree_init(fk_tree *tree, fk_name root_name)
{
    *tree = (fk_tree){0};
    add_node(tree, FK_ROOT, root_name);
}

void fk_tree_free(fk_tree *tree)
{
    fk_tree_drop_index(tree);
    free(tree->nodes.items);
}

void fk_tree_drop_index(fk_tree *tree)
{
    free(tree->by_name.items);
    fk_index_free(&tree->by_parent_and_name);
    *tree = (fk_tree){tree->nodes, .unindexed = tree->nodes.count - 1};
}

static void index_later_child(fk_tree *tree, fk_node_id id)
{
    const fk_node *node = fk_tree_node(tree, id);
    while (tree->by_name.count <= node->name)
        FK_PUSH(tree->by_name, FK_ROOT);
    if (tree->by_name.items[node->name])
        fk_index_insert(&tree->by_parent_and_name, fk_hash_pair(node->parent, node->name), id);
    else
        tree->by_name.items[node->name] = id;
}

static void complete_index(fk_tree *tree)
{
    for (; tree->unindexed; tree->unindexed--) {
        fk_node_id id = (fk_node_id)(tree->nodes.count - tree->unindexed);
        if (fk_tree_node(tree, fk_tree_node(tree, id)->parent)->first_child != id)
            index_later_child(tree, id);
    }
}

/* FK_ROOT if there is none. */
static inline fk_node_id find_later_child(const fk_tree *tree, fk_node_id parent, fk_name name)
{
    fk_node_id first = name < tree->by_name.count ? tree->by_name.items[name] : FK_ROOT;
    if (!first || fk_tree_node(tree, first)->parent == parent)
        return first;
    fk_probe probe = fk_index_probe(&tree->by_parent_and_name, fk_hash_pair(parent, name));
    for (fk_node_id child; fk_probe_next(&probe, &child);) {
        const fk_node *candidate = fk_tree_node(tree, child);
        if (candidate->parent == parent && candidate->name == name)
            return child;
    }
    return FK_ROOT;
}

static inline fk_node_id find_child(const fk_tree *tree, fk_node_id parent, fk_name name)
{
    fk_node_id first = fk_tree_node(tree, parent)->first_child;
    return !first || fk_tree_node(tree, first)->name == name ? first
                                                             : find_later_child(tree, parent, name);
}

/* Leaves the index to the caller. */
static inline fk_node_id add_child(fk_tree *tree, fk_node_id parent, fk_name name)
{
    fk_node_id child = add_node(tree, parent, name);
    fk_node_id first = fk_tree_node(tree, parent)->first_child;
    fk_node_id *link =
        first ? &fk_tree_node(tree, first)->next_sibling : &fk_tree_node(tree, parent)->first_child;
    fk_tree_node(tree, child)->next_sibling = *link;
    return *link = child;
}

fk_node_id fk_tree_other_child(fk_tree *tree, fk_node_id parent, fk_name name)
{
    if (tree->unindexed)
        complete_index(tree);
    if (!fk_tree_node(tree, parent)->first_child)
        return add_child(tree, parent, name);
    fk_node_id child = find_later_child(tree, parent, name);
    if (!child) {
        child = add_child(tree, parent, name);
        index_later_child(tree, child);
    }
    return child;
}

/* No two of the new paths are the same, so only the old nodes need to be searched. */
fk_node_id *fk_tree_add(fk_tree *tree, const fk_tree *from, const fk_name *names)
{
    complete_index(tree);
    size_t old_count = tree->nodes.count;
    FK_RESERVE(tree->nodes, old_count + from->nodes.count);
    fk_node_id *ids = fk_alloc(from->nodes.count, sizeof *ids);
    ids[FK_ROOT] = FK_ROOT;
    for (fk_node_id id = 1; id < from->nodes.count; id++) {
        fk_node_id parent = ids[fk_tree_node(from, id)->parent];
        fk_name name = names ? names[fk_tree_node(from, id)->name] : fk_tree_node(from, id)->name;
        fk_node_id old = parent < old_count ? find_child(tree, parent, name) : FK_ROOT;
        ids[id] = old ? old : add_child(tree, parent, name);
    }
    tree->unindexed = tree->nodes.count - old_count;
    return ids;
}

fk_node_id *fk_tree_add_merging(fk_tree *tree, const fk_tree *from, const fk_name *names)
{
    FK_RESERVE(tree->nodes, tree->nodes.count + from->nodes.count);
    fk_node_id *ids = fk_alloc(from->nodes.count, sizeof *ids);
    ids[FK_ROOT] = FK_ROOT;
    for (fk_node_id id = 1; id < from->nodes.count; id++) {
        const fk_node *node = fk_tree_node(from, id);
        ids[id] = fk_tree_child(tree, ids[node->parent], names[node->name]);
    }
    return ids;
}

/* `seen_under` has for each name the last parent that it was met under, plus 1. */
static bool has_twins(const fk_tree *tree, fk_node_id parent, fk_node_id *seen_under)
{
    for (fk_node_id id = fk_tree_node(tree, parent)->first_child; id;
         id = fk_tree_node(tree, id)->next_sibling) {
        fk_node_id *seen = &seen_under[fk_tree_node(tree, id)->name];
        if (*seen == parent + 1)
            return true;
        *seen = parent + 1;
    }
    return false;
}

bool fk_tree_rename(fk_tree *tree, const fk_name *names, size_t name_count)
{
    fk_tree_drop_index(tree);
    bool *has_renamed_child = fk_alloc_zeroed(tree->nodes.count, sizeof *has_renamed_child);
    for (fk_node_id id = 1; id < tree->nodes.count; id++) {
        fk_node *node = fk_tree_node(tree, id);
        if (names[node->name] != node->name) {
            node->name = names[node->name];
            has_renamed_child[node->parent] = true;
        }
    }
    fk_node_id *seen_under = fk_alloc_zeroed(name_count, sizeof *seen_under);
    bool is_sound = true;
    for (fk_node_id id = 0; is_sound && id < tree->nodes.count; id++)
        is_sound = !has_renamed_child[id] || !has_twins(tree, id, seen_under);
    free(seen_under);
    free(has_renamed_child);
    return is_sound;
}

void fk_reverse_from(fk_frames *frames, size_t first)
{
    for (size_t low = first, high = frames->count; low + 1 < high; low++, high--) {
        fk_name name = frames->items[low];
        frames->items[low] = frames->items[high - 1];
        frames->items[high - 1] = name;
    }
}
