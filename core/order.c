#include "core/order.h"

#include "core/sort.h"

/* A part of the tree is a node's own stack, or all that is above the node: its children. */
#define PART(node, is_children) ((size_t)(node)*2 + (is_children))
#define PART_NODE(part) ((fk_node_id)((part) / 2))
#define PART_IS_CHILDREN(part) ((part) % 2)

/* Sibling parts whose texts are the same up to `offset`, and are still to be sorted. */
typedef struct tie {
    size_t first, count, offset;
} tie;

typedef struct sorter {
    const fk_profile *profile;
    fk_order order;
    fk_count *totals;
    FK_ARRAY(fk_keyed) siblings;
    FK_ARRAY(tie) ties;
    FK_ARRAY(size_t) pending; /* parts to visit, the next one last */
} sorter;

/* Seven bytes of a part's text, and how many of them there are. In text order, the children's
 * text goes on with a ';'. Otherwise a node's two parts tie, and stay as they were added. */
enum { KEY_BYTES = 7 };

static uint64_t text_key(const sorter *self, size_t part, size_t offset)
{
    fk_text name = fk_node_text(self->profile, PART_NODE(part));
    size_t length = name.length + (self->order == FK_ORDER_TEXT && PART_IS_CHILDREN(part));
    uint64_t key = 0;
    for (size_t at = offset; at < offset + KEY_BYTES; at++)
        key = key << 8 | (at < name.length ? (unsigned char)name.data[at] : at < length ? ';' : 0);
    return key << 8 | FK_MIN(length - offset, KEY_BYTES);
}

static size_t shared_length(const sorter *self, const fk_keyed *parts, size_t count, size_t offset)
{
    fk_text first = fk_node_text(self->profile, PART_NODE(parts[0].item));
    if (offset >= first.length)
        return offset;
    fk_text shared = fk_tail(first, offset);
    for (size_t i = 1; i < count && shared.length; i++) {
        fk_text name = fk_node_text(self->profile, PART_NODE(parts[i].item));
        fk_take(&name, offset);
        shared.length = fk_shared_prefix(shared, name);
    }
    return offset + shared.length;
}

static void sort_by_text(sorter *self)
{
    FK_PUSH(self->ties, (tie){0, self->siblings.count, 0});
    while (self->ties.count) {
        tie next = self->ties.items[--self->ties.count];
        fk_keyed *parts = self->siblings.items + next.first;
        next.offset = shared_length(self, parts, next.count, next.offset);
        for (size_t i = 0; i < next.count; i++)
            parts[i].key = text_key(self, parts[i].item, next.offset);
        fk_sort_keyed(parts, next.count);

        for (size_t first = 0, end; first < next.count; first = end) {
            for (end = first + 1; end < next.count && parts[end].key == parts[first].key;)
                end++;
            if (end - first > 1 && (parts[first].key & 0xFF) == KEY_BYTES)
                FK_PUSH(self->ties,
                        (tie){next.first + first, end - first, next.offset + KEY_BYTES});
        }
    }
}

static void sort_by_weight(sorter *self)
{
    for (fk_keyed *part = self->siblings.items; part < self->siblings.items + self->siblings.count;
         part++)
        part->key = fk_heaviest_first((double)self->totals[PART_NODE(part->item)]);
    fk_sort_keyed(self->siblings.items, self->siblings.count);
}

/* Makes the parts of `first` and its siblings the next to be visited. */
static void schedule(sorter *self, fk_node_id first)
{
    const fk_tree *tree = &self->profile->tree;
    self->siblings.count = 0;
    fk_node_id id = first;
    do {
        if (fk_tree_node(tree, id)->stack != FK_NO_STACK)
            FK_PUSH(self->siblings, (fk_keyed){.item = PART(id, false)});
        if (fk_tree_node(tree, id)->first_child)
            FK_PUSH(self->siblings, (fk_keyed){.item = PART(id, true)});
    } while ((id = fk_tree_node(tree, id)->next_sibling));

    if (fk_tree_node(tree, first)->next_sibling && self->siblings.count) {
        sort_by_text(self);
        if (self->totals)
            sort_by_weight(self);
    }
    while (self->siblings.count)
        FK_PUSH(self->pending, self->siblings.items[--self->siblings.count].item);
}

static void sort_tree(const fk_profile *profile, fk_order order, uint32_t *stacks)
{
    sorter self = {profile, order, order == FK_ORDER_WEIGHT ? fk_subtree_totals(profile) : NULL};
    schedule(&self, FK_ROOT);
    while (self.pending.count) {
        size_t part = self.pending.items[--self.pending.count];
        const fk_node *node = fk_tree_node(&profile->tree, PART_NODE(part));
        if (PART_IS_CHILDREN(part))
            schedule(&self, node->first_child);
        else
            *stacks++ = node->stack;
    }
    free(self.totals);
    free(self.siblings.items);
    free(self.ties.items);
    free(self.pending.items);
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
