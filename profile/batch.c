#include "profile/batch.h"

enum { PART_SIZE = 3 << 18 };

typedef struct fk_batched {
    size_t first, count; /* among the names, root first */
    fk_node_id *node;
} batched;

/* A few bits of the hash of each longer prefix. Equal prefixes sort together, which is all that
 * matters, and a collision costs only time. */
static uint64_t key_of(const fk_name *names, size_t count)
{
    enum { STEPS = 10, STEP = 6, BITS = 6 };
    uint64_t key = 0, hash = 0;
    for (size_t step = 0, i = 0; step < STEPS; step++) {
        for (; i < FK_MIN(count, (step + 1) * STEP); i++)
            hash = (hash << 5) + hash + names[i];
        key = key << BITS | hash * 0x9E3779B97F4A7C15U >> (64 - BITS);
    }
    return key;
}

FK_PREFETCHER prefetch(const fk_batch_part *part, size_t place)
{
    enum { AHEAD = 4, LINE = 64 / sizeof(fk_name), LINES = 5 };
    if (place + 2 * AHEAD >= part->order.count)
        return;
    __builtin_prefetch(&part->stacks.items[part->order.items[place + 2 * AHEAD].item]);
    const batched *soon = &part->stacks.items[part->order.items[place + AHEAD].item];
    __builtin_prefetch(soon->node, 1);
    for (size_t i = 0; i < FK_MIN(soon->count, LINES * LINE); i += LINE)
        __builtin_prefetch(part->names.items + soon->first + i);
}

static void add_part(fk_batch_part *part, fk_tree *tree)
{
    FK_ARRAY(fk_node_id) path = {0}; /* the previous stack's nodes, from the root on */
    size_t previous = 0;
    FK_PUSH(path, FK_ROOT);
    fk_sort_keyed(part->order.items, part->order.count);
    for (size_t i = 0; i < part->order.count; i++) {
        prefetch(part, i);
        const batched *stack = &part->stacks.items[part->order.items[i].item];
        const fk_name *names = part->names.items + stack->first;
        size_t depth = 0, most = FK_MIN(stack->count, path.count - 1);
        while (depth < most && names[depth] == part->names.items[previous + depth])
            depth++;
        FK_RESERVE(path, stack->count + 1);
        for (; depth < stack->count; depth++)
            path.items[depth + 1] = fk_tree_child(tree, path.items[depth], names[depth]);
        path.count = depth + 1;
        *stack->node = path.items[depth];
        previous = stack->first;
    }
    free(path.items);
    part->names.count = part->stacks.count = part->order.count = 0;
}

static void add_full_part(void *batch)
{
    add_part(&((fk_batch *)batch)->full, ((fk_batch *)batch)->tree);
}

static void hand_over(fk_batch *batch)
{
    fk_task_finish(&batch->helper);
    FK_SWAP(batch->filling, batch->full);
    if (fk_thread_count(batch->threads) == 1 ||
        !fk_task_start(&batch->helper, add_full_part, batch))
        add_full_part(batch);
}

void fk_batch_add(fk_batch *batch, fk_frames *frames, fk_node_id *node)
{
    fk_batch_part *part = &batch->filling;
    size_t first = part->names.count, count = frames->count;
    FK_RESERVE(part->names, first + count);
    fk_name *names = part->names.items + first;
    for (size_t i = 0; i < count; i++)
        names[i] = frames->items[count - 1 - i];
    part->names.count += count;
    frames->count = 0;
    FK_PUSH(part->order, (fk_keyed){key_of(names, count), part->stacks.count});
    FK_PUSH(part->stacks, (batched){first, count, node});
    if (part->names.count >= (batch->part_size ? batch->part_size : PART_SIZE))
        hand_over(batch);
}

void fk_batch_finish(fk_batch *batch)
{
    fk_task_finish(&batch->helper);
    add_part(&batch->filling, batch->tree);
}

static void free_part(fk_batch_part *part)
{
    free(part->names.items);
    free(part->stacks.items);
    free(part->order.items);
}

void fk_batch_free(fk_batch *batch)
{
    free_part(&batch->filling);
    free_part(&batch->full);
}
