#include "profile/siblings.h"

#include "core/hash.h"
#include "core/map.h"
#include "core/scan.h"

/* Parts whose texts are the same up to `offset`, and are still to be sorted. */
typedef struct fk_tie {
    size_t first, count, offset;
} tie;

/* Seven bytes of a part's text, and how many of them there are. In text order, the children's
 * text goes on with a ';'. Otherwise a node's two parts tie, and stay as they were added. */
enum { KEY_BYTES = 7 };

static uint64_t text_key(const fk_siblings *self, size_t part, size_t offset)
{
    fk_text name = fk_node_text(self->profile, FK_PART_NODE(part));
    if (offset + KEY_BYTES <= name.length) /* then the eighth is at worst the final NUL */
        return (fk_big_endian(name.data + offset) & ~(uint64_t)0xFF) | KEY_BYTES;

    size_t length = name.length + (self->order == FK_ORDER_TEXT && FK_PART_IS_CHILDREN(part));
    uint64_t key = 0;
    for (size_t at = offset; at < offset + KEY_BYTES; at++)
        key = key << 8 | (at < name.length ? (unsigned char)name.data[at] : at < length ? ';' : 0);
    return key << 8 | FK_MIN(length - offset, KEY_BYTES);
}

static size_t shared_length(const fk_siblings *self, const fk_keyed *parts, size_t count,
                            size_t offset)
{
    fk_text first = fk_node_text(self->profile, FK_PART_NODE(parts[0].item));
    if (offset >= first.length)
        return offset;
    fk_text shared = fk_tail(first, offset);
    for (size_t i = 1; i < count && shared.length; i++) {
        fk_text name = fk_node_text(self->profile, FK_PART_NODE(parts[i].item));
        fk_take(&name, offset);
        shared.length = fk_shared_prefix(shared, name);
    }
    return offset + shared.length;
}

static void sort_by_text(fk_siblings *self)
{
    FK_PUSH(self->ties, (tie){0, self->parts.count, 0});
    while (self->ties.count) {
        tie next = self->ties.items[--self->ties.count];
        fk_keyed *parts = self->parts.items + next.first;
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

static void sort_by_weight(fk_siblings *self)
{
    for (fk_keyed *part = self->parts.items; part < self->parts.items + self->parts.count; part++)
        part->key = fk_heaviest_first((double)self->totals[FK_PART_NODE(part->item)]);
    fk_sort_keyed(self->parts.items, self->parts.count);
}

/* Frames with the same text then have an order that does not depend on how they were read. */
static void sort_by_location(fk_siblings *self)
{
    for (fk_keyed *part = self->parts.items; part < self->parts.items + self->parts.count; part++) {
        fk_name frame = fk_tree_node(&self->profile->tree, FK_PART_NODE(part->item))->name;
        fk_location at = fk_frame_location(self->profile, frame);
        uint64_t numbers[] = {at.address, at.kinds, at.function.first_line,
                              at.function.first_column};
        fk_text facts[] = {FK_KEY(numbers), at.function.linker_name, at.function.file, at.module,
                           at.build_id};
        part->key = 0;
        for (size_t i = 0; i < FK_COUNT_OF(facts); i++)
            part->key = XXH3_64bits_withSeed(facts[i].data, facts[i].length, part->key);
        part->key = (uint64_t)at.line << 40 ^ part->key >> 24;
    }
    fk_sort_keyed(self->parts.items, self->parts.count);
}

void fk_sort_siblings(fk_siblings *self, fk_node_id first)
{
    const fk_tree *tree = &self->profile->tree;
    self->parts.count = 0;
    fk_node_id id = first;
    do {
        if (fk_tree_node(tree, id)->stack != FK_NO_STACK)
            FK_PUSH(self->parts, (fk_keyed){.item = FK_PART(id, false)});
        if (fk_tree_node(tree, id)->first_child)
            FK_PUSH(self->parts, (fk_keyed){.item = FK_PART(id, true)});
    } while ((id = fk_tree_node(tree, id)->next_sibling));

    if (!self->parts.count)
        return;
    if (self->parts.count > 1 && fk_has_locations(self->profile))
        sort_by_location(self);
    sort_by_text(self);
    if (self->order == FK_ORDER_WEIGHT)
        sort_by_weight(self);
}

void fk_siblings_free(fk_siblings *self)
{
    free(self->parts.items);
    free(self->ties.items);
}
