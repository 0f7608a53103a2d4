#include "render/svg/records.h"

#include "core/io/packing.h"
#include "render/svg/frame.h"
#include "render/svg/settings.h"

static void pack_markup(fk_records *self, const fk_frame_markup *markup, size_t number)
{
    fk_put_format(&self->attributes, "@ %zu %s\n", number, markup->is_link ? "a" : "g");
    if (markup->title.length)
        fk_put_setting(&self->attributes, "#title", markup->title);
    for (size_t i = 0; i < markup->attributes.count; i++)
        fk_put_setting(&self->attributes, markup->attributes.items[i].name.data,
                       markup->attributes.items[i].value);
}

static void pack_color(fk_records *self, fk_name name, fk_text text)
{
    fk_picture *picture = self->picture;
    const fk_text *stored = picture->options.consistent_palette
                                ? fk_palette_map_find(&picture->palette_map, text)
                                : NULL;
    if (stored) {
        fk_put_byte(&self->names, '=');
        fk_put_encoded(&self->names, *stored);
        return;
    }
    fk_rgb color = fk_palette_color(picture, name);
    fk_put_packed(&self->names, color.red << 16 | color.green << 8 | color.blue);
}

static void pack_name(fk_records *self, fk_name name, size_t number)
{
    fk_text text = fk_name_text(&self->picture->profile->names, name);
    const fk_frame_markup *markup = fk_nameattrs_find(&self->picture->nameattrs, text);
    if (markup)
        pack_markup(self, markup, number);
    pack_color(self, name, text);
    fk_put_byte(&self->names, '\t');
    fk_put_encoded(&self->names, text);
    fk_put_byte(&self->names, '\n');
}

static void pack_new_names(fk_records *self)
{
    enum { AHEAD = 8 };
    const fk_name *names = self->new_names.items;
    size_t count = self->new_names.count;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            fk_names_prefetch(&self->picture->profile->names, names[i + 2 * AHEAD],
                              names[i + AHEAD]);
            __builtin_prefetch(&self->picture->name_colors[names[i + AHEAD]]);
        }
        pack_name(self, names[i], self->names_used - count + i);
    }
}

static void number_new_name(fk_records *self, fk_name name)
{
    FK_PUSH(self->new_names, name);
    self->numbers[name] = ++self->names_used;
}

/* Names are numbered as they are first used, so a new one needs no number. */
static void pack_frame(fk_records *self, fk_node_id node)
{
    fk_name name = fk_tree_node(&self->picture->profile->tree, node)->name;
    fk_put_packed(&self->stacks, self->numbers[name]);
    if (!self->numbers[name])
        number_new_name(self, name);
}

static void end_record(fk_records *self, const fk_box *strips)
{
    if (self->step)
        fk_put_packed(&self->stacks,
                      fk_count_steps(fk_box_count(self->layout, strips), self->step));
    if (self->step && self->layout->before_edges)
        fk_put_packed(&self->stacks,
                      fk_count_steps(fk_box_before(self->layout, strips), self->step));
    for (uint32_t strip = strips->first; strip < strips->end; strip++)
        self->of_strip[strip] = self->end;
    self->end++;
}

static void start_afresh(fk_records *self)
{
    size_t size = fk_names_count(&self->picture->profile->names) * sizeof *self->numbers;
    if (self->earlier)
        memcpy(self->numbers, self->earlier->numbers, size);
    else
        memset(self->numbers, 0, size);
    self->names_used = self->earlier ? self->earlier->names_used : 0;
    self->end = self->earlier ? self->earlier->end : 0;
    self->names.length = self->attributes.length = self->stacks.length = 0;
    self->new_names.count = 0;
    if (!self->numbers[FK_EMPTY_NAME])
        number_new_name(self, FK_EMPTY_NAME); /* the root's */
}

FK_PREFETCHER prefetch_numbers(const fk_records *self, const fk_walk *walk)
{
    const fk_node *end = fk_end_ahead(walk, FK_WALK_AHEAD / 2);
    __builtin_prefetch(&self->numbers[end->name]);
    __builtin_prefetch(&self->numbers[fk_tree_node(&walk->profile->tree, end->parent)->name]);
}

/* One record for each run of strips that end in the same kept box. Returns the size of it all. */
static size_t pack(fk_records *self)
{
    start_afresh(self);
    fk_cull cull = self->cull;
    fk_box strips = {0}; /* of the current record, whose path has this depth */
    fk_walk walk = fk_walk_strips(self->layout);
    for (; fk_walk_next(&walk); strips.end++) {
        prefetch_numbers(self, &walk);
        size_t shared = FK_MIN(walk.kept, strips.depth);
        size_t added = fk_count_kept(&cull, walk.path.count - walk.kept);
        self->is_cut[walk.stack] = shared + added < walk.path.count;
        if (strips.end && shared == strips.depth && !added)
            continue;
        if (strips.end)
            end_record(self, &strips);
        fk_put_packed(&self->stacks, strips.depth - shared);
        fk_put_packed(&self->stacks, added);
        for (size_t depth = shared; depth < shared + added; depth++)
            pack_frame(self, walk.path.items[depth]);
        strips.first = strips.end;
        strips.depth = (uint32_t)(shared + added);
    }
    if (strips.end)
        end_record(self, &strips);
    fk_walk_free(&walk);
    pack_new_names(self);
    return fk_records_size(self);
}

enum { LEAST_PER_NAME = 7, LEAST_PER_BOX = 1, LEAST_PER_RECORD = 3 };

/* What the data would take at least, with that many boxes and the names that are marked. */
static size_t least_size(const fk_records *self, size_t boxes, const bool *is_used)
{
    const fk_names *names = &self->picture->profile->names;
    size_t size = boxes * LEAST_PER_BOX + self->layout->strips * LEAST_PER_RECORD;
    for (fk_name name = 0; name < fk_names_count(names); name++)
        size += !is_used || is_used[name] ? fk_name_text(names, name).length + LEAST_PER_NAME : 0;
    return size;
}

/* Spares the packing of a profile that cannot fit. Gives its least size, or 0. */
static size_t size_if_hopeless(fk_records *self, size_t room)
{
    const fk_profile *profile = self->picture->profile;
    if (!profile->is_timeline && least_size(self, profile->tree.nodes.count, NULL) <= room)
        return 0;
    fk_weigh_boxes(&self->cull, self->layout, self->min_weight);
    size_t size = least_size(self, self->cull.keys.count, self->cull.is_name_used);
    return size > room ? size : 0;
}

/* Drops the lightest of the boxes that are not drawn, until the data fits. */
static void shrink(fk_records *self, size_t size, size_t room)
{
    fk_weigh_boxes(&self->cull, self->layout, self->min_weight);
    size_t all_hidden = self->cull.light - self->omitted, hidden = all_hidden;
    while (size > room) {
        hidden = (size_t)((double)hidden * 0.9 * (double)room / (double)size);
        self->dropped = all_hidden - hidden;
        fk_cull_lightest(&self->cull, self->omitted + self->dropped);
        size = pack(self);
        if (!hidden)
            break;
    }
}

void fk_pack_records(fk_records *self, size_t room)
{
    const fk_profile *profile = self->picture->profile;
    self->numbers = fk_alloc(fk_names_count(&profile->names), sizeof *self->numbers);
    self->of_strip = fk_alloc(self->layout->strips, sizeof *self->of_strip);
    self->is_cut = fk_alloc_zeroed(fk_stack_count(profile), sizeof *self->is_cut);
    size_t size = 0;
    if (self->picture->options.minwidth.text) {
        fk_weigh_boxes(&self->cull, self->layout, self->min_weight);
        self->omitted = self->cull.light;
        fk_cull_lightest(&self->cull, self->omitted);
    } else if (!self->earlier) {
        size = size_if_hopeless(self, room);
    }
    if (size || (size = pack(self)) > room)
        shrink(self, size, room);
}

static void put_section(fk_output *output, const char *name, const fk_buffer *section)
{
    fk_put_format(&output->buffer, "[%s]\n", name);
    fk_output_large(output, fk_buffer_text(section));
}

void fk_put_records(fk_output *output, const fk_records *self)
{
    put_section(output, "names", &self->names);
    put_section(output, "attributes", &self->attributes);
    put_section(output, "stacks", &self->stacks);
    fk_put_byte(&output->buffer, '\n');
}

void fk_records_free(fk_records *self)
{
    free(self->numbers);
    free(self->new_names.items);
    free(self->of_strip);
    free(self->is_cut);
    fk_cull_free(&self->cull);
    fk_buffer_free(&self->names);
    fk_buffer_free(&self->attributes);
    fk_buffer_free(&self->stacks);
    *self = (fk_records){0};
}
