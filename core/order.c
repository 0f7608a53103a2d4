#include "core/order.h"

/* Part of the tree that is still to be visited. */
typedef struct part {
    fk_text name;
    fk_node_id node;
    bool is_children; /* all that is above the node; otherwise the stack that ends at it */
    double weight;
} part;

typedef FK_ARRAY(part) part_list;

/* The byte at `offset` in the text of the part's stacks, or -1 at the end. */
static int text_byte(const part *p, size_t offset)
{
    if (offset < p->name.length)
        return (unsigned char)p->name.data[offset];
    return p->is_children ? ';' : -1;
}

/* Parts are visited from the end of their list, so these sort backwards. */

static int by_text(const void *second, const void *first)
{
    const part *a = first, *b = second;
    size_t shared = FK_MIN(a->name.length, b->name.length);
    int order = memcmp(a->name.data, b->name.data, shared);
    return order ? order : text_byte(a, shared) - text_byte(b, shared);
}

static int by_weight_and_name(const void *second, const void *first)
{
    const part *a = first, *b = second;
    if (a->node == b->node)
        return a->is_children - b->is_children;
    if (a->weight != b->weight)
        return FK_COMPARE(b->weight, a->weight);
    return fk_compare(a->name, b->name);
}

static void push_parts(part_list *parts, const fk_profile *profile, fk_node_id id,
                       const fk_count *totals)
{
    const fk_node *node = fk_tree_node(&profile->tree, id);
    fk_text name = fk_name_text(&profile->names, node->name);
    double weight = totals ? (double)totals[id] : 0;
    if (node->first_child)
        FK_PUSH(*parts, (part){name, id, true, weight});
    if (node->stack != FK_NO_STACK)
        FK_PUSH(*parts, (part){name, id, false, weight});
}

static void sort_tree(const fk_profile *profile, fk_order order, uint32_t *stacks)
{
    const fk_tree *tree = &profile->tree;
    fk_count *totals = order == FK_ORDER_WEIGHT ? fk_subtree_totals(profile) : NULL;
    part_list parts = {0};

    push_parts(&parts, profile, FK_ROOT, totals);
    while (parts.count) {
        part next = parts.items[--parts.count];
        const fk_node *node = fk_tree_node(tree, next.node);
        if (!next.is_children) {
            *stacks++ = node->stack;
            continue;
        }
        size_t start = parts.count;
        for (fk_node_id id = node->first_child; id; id = fk_tree_node(tree, id)->next_sibling)
            push_parts(&parts, profile, id, totals);
        if (fk_tree_node(tree, node->first_child)->next_sibling)
            qsort(parts.items + start, parts.count - start, sizeof(part),
                  order == FK_ORDER_TEXT ? by_text : by_weight_and_name);
    }
    free(parts.items);
    free(totals);
}

uint32_t *fk_sort_stacks(const fk_profile *profile, fk_order order)
{
    uint32_t *stacks = fk_alloc(fk_stack_count(profile), sizeof *stacks);
    for (uint32_t i = 0; i < fk_stack_count(profile); i++)
        stacks[i] = i;
    if (!profile->is_timeline)
        sort_tree(profile, order, stacks);
    return stacks;
}

void fk_walk_to(fk_walk *walk, const fk_tree *tree, fk_node_id end)
{
    /* Climb from `end` until the old path is met. Ids grow along a path, so whatever on the old
     * one has a greater id than the climber is not shared. */
    size_t kept = walk->path.count, added = 0;
    for (fk_node_id id = end;; id = fk_tree_node(tree, id)->parent, added++) {
        while (kept && walk->path.items[kept - 1] > id)
            kept--;
        if (id == (kept ? walk->path.items[kept - 1] : FK_ROOT))
            break;
    }
    FK_RESERVE(walk->path, kept + added);
    walk->path.count = kept + added;
    walk->kept = kept;
    for (; added; end = fk_tree_node(tree, end)->parent)
        walk->path.items[kept + --added] = end;
}

void fk_walk_free(fk_walk *walk)
{
    free(walk->path.items);
}
