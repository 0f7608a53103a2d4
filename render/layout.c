#include "render/layout.h"

#include "core/order.h"

static void measure(fk_layout *layout, const fk_profile *profile, const uint32_t *stacks,
                    fk_widths widths)
{
    size_t edges = layout->strips + 1;
    layout->edges = fk_alloc_zeroed(edges, sizeof(fk_count));
    for (size_t i = 0; i < layout->strips; i++)
        layout->edges[i + 1] = layout->edges[i] + profile->counts.items[stacks[i]];

    const fk_count *drawn = layout->edges;
    if (profile->is_differential) {
        layout->before_edges = fk_alloc_zeroed(edges, sizeof(fk_count));
        for (size_t i = 0; i < layout->strips; i++)
            layout->before_edges[i + 1] =
                layout->before_edges[i] + fk_stack_before(profile, stacks[i]);
        if (widths == FK_WIDTHS_BEFORE)
            drawn = layout->before_edges;
    }
    layout->positions = fk_alloc(edges, sizeof(double));
    for (size_t i = 0; i < edges; i++)
        layout->positions[i] = fk_count_to_double(drawn[i]);
}

void fk_layout_build(fk_layout *layout, const fk_profile *profile, const uint32_t *stacks,
                     size_t count, fk_widths widths)
{
    *layout = (fk_layout){.strips = count};
    measure(layout, profile, stacks, widths);

    fk_walk walk = {0};
    FK_ARRAY(size_t) open = {0}; /* the boxes that the last strip is in, by depth */
    size_t *owners = profile->is_differential ? fk_alloc(count, sizeof *owners) : NULL;
    FK_RESERVE(layout->boxes, profile->tree.nodes.count);
    FK_PUSH(layout->boxes, (fk_box){.node = FK_ROOT});
    FK_PUSH(open, 0);

    for (uint32_t strip = 0; strip < count; strip++) {
        fk_walk_to(&walk, &profile->tree, profile->ends.items[stacks[strip]]);
        while (open.count > walk.kept + 1)
            layout->boxes.items[open.items[--open.count]].end = strip;
        for (size_t i = walk.kept; i < walk.path.count; i++) {
            FK_PUSH(open, layout->boxes.count);
            FK_PUSH(layout->boxes, (fk_box){walk.path.items[i], (uint32_t)i + 1, strip, strip});
        }
        if (owners)
            owners[strip] = FK_LAST(open);
    }
    while (open.count)
        layout->boxes.items[open.items[--open.count]].end = (uint32_t)count;

    if (owners) {
        layout->own_changes = fk_alloc_zeroed(layout->boxes.count, sizeof(fk_count));
        for (size_t i = 0; i < count; i++)
            layout->own_changes[owners[i]] +=
                profile->counts.items[stacks[i]] - fk_stack_before(profile, stacks[i]);
    }
    free(owners);
    free(open.items);
    fk_walk_free(&walk);
}

void fk_layout_free(fk_layout *layout)
{
    free(layout->boxes.items);
    free(layout->edges);
    free(layout->before_edges);
    free(layout->positions);
    free(layout->own_changes);
}
