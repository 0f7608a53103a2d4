#include "profile/edit.h"

/* Puts back the stacks of `old`, at `ends`, and frees both. The totals fitted before. */
static void restore(fk_profile *profile, fk_profile *old, fk_node_id *ends)
{
    fk_profile_add_stacks(profile, old, ends);
    free(ends);
    fk_profile_free(old);
}

fk_step fk_keep_frame(const void *context, fk_profile *profile, fk_step at, fk_name name)
{
    (void)context;
    return (fk_step){fk_tree_child(&profile->tree, at.node, name), at.memo};
}

void fk_profile_rewrite(fk_profile *profile, const fk_rewriter *rewriter)
{
    fk_profile *old = fk_profile_take_stacks(profile);
    fk_tree_drop_index(&old->tree);
    fk_step *steps = fk_alloc(old->tree.nodes.count, sizeof *steps);
    steps[FK_ROOT] = (fk_step){FK_ROOT, 0};
    for (fk_node_id id = 1; id < old->tree.nodes.count; id++) {
        const fk_node *node = fk_tree_node(&old->tree, id);
        steps[id] = rewriter->enter(rewriter->context, profile, steps[node->parent], node->name);
    }
    fk_node_id *ends = fk_alloc(fk_stack_count(old), sizeof *ends);
    for (size_t i = 0; i < fk_stack_count(old); i++) {
        fk_step at = steps[old->ends.items[i]];
        ends[i] = rewriter->end ? rewriter->end(rewriter->context, profile, at) : at.node;
    }
    free(steps);
    restore(profile, old, ends);
}

fk_name *fk_frame_names(const fk_profile *profile)
{
    fk_name *names = fk_alloc(fk_frame_count(profile), sizeof *names);
    for (fk_name frame = 0; frame < fk_frame_count(profile); frame++)
        names[frame] = fk_frame_name(profile, frame);
    return names;
}

/* Puts frames[N] in place of each frame N, and frees that list. */
static void renumber(fk_profile *profile, fk_name *frames)
{
    if (!fk_tree_rename(&profile->tree, frames, fk_frame_count(profile)))
        fk_profile_rewrite(profile, &(fk_rewriter){fk_keep_frame});
    free(frames);
}

static void rename_frames(fk_profile *profile, fk_name *names, size_t count)
{
    fk_name frame = 0;
    while (frame < count && names[frame] == fk_frame_name(profile, frame))
        frame++;
    if (frame == count) {
        free(names);
        return;
    }
    if (fk_has_locations(profile))
        fk_locations_rename(&profile->locations, names);
    renumber(profile, names);
}

void fk_profile_rename_frames(fk_profile *profile, fk_name *names)
{
    rename_frames(profile, names, fk_frame_count(profile));
}

void fk_profile_rename(fk_profile *profile, fk_renamer *renamer, const void *context)
{
    size_t frame_count = fk_frame_count(profile), name_count = fk_names_count(&profile->names);
    fk_name *frames = fk_frame_names(profile), *renamed = fk_alloc(name_count, sizeof *renamed);
    fk_buffer spelling = {0};
    for (fk_name name = 0; name < name_count; name++)
        renamed[name] = renamer(context, fk_name_text(&profile->names, name), fk_cleared(&spelling))
                            ? fk_intern(&profile->names, fk_buffer_text(&spelling))
                            : name;
    for (fk_name frame = 0; frame < frame_count; frame++)
        frames[frame] = renamed[frames[frame]];
    fk_buffer_free(&spelling);
    free(renamed);
    rename_frames(profile, frames, frame_count);
}

void fk_merge_locations(fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return;
    fk_name *names = fk_frame_names(profile);
    fk_locations_merge(&profile->locations, fk_names_count(&profile->names));
    renumber(profile, names);
}

void fk_drop_locations(fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return;
    profile->starts_with_threads = fk_starts_with_threads(profile);
    fk_name *names = fk_frame_names(profile);
    fk_locations_free(&profile->locations);
    renumber(profile, names);
}

void fk_profile_reverse(fk_profile *profile)
{
    fk_profile *old = fk_profile_take_stacks(profile);
    fk_node_id *ends = fk_alloc_zeroed(fk_stack_count(old), sizeof *ends);
    for (size_t i = 0; i < fk_stack_count(old); i++)
        for (fk_node_id id = old->ends.items[i]; id != FK_ROOT;
             id = fk_tree_node(&old->tree, id)->parent)
            ends[i] = fk_tree_child(&profile->tree, ends[i], fk_tree_node(&old->tree, id)->name);
    restore(profile, old, ends);
}

static bool is_counted(const fk_profile *profile, size_t stack)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (fk_column_at(&profile->metrics.items[i].column, stack))
            return true;
    return fk_stack_before(profile, stack) != 0;
}

void fk_profile_drop_empty_stacks(fk_profile *profile)
{
    fk_profile *old = fk_profile_take_stacks(profile);
    FK_SWAP(old->tree, profile->tree);
    fk_node_id *ends = fk_alloc(fk_stack_count(old), sizeof *ends);
    for (size_t i = 0; i < fk_stack_count(old); i++) {
        fk_tree_node(&profile->tree, old->ends.items[i])->stack = FK_NO_STACK;
        ends[i] = is_counted(old, i) ? old->ends.items[i] : FK_NO_NODE;
    }
    restore(profile, old, ends);
}

static bool trim_name(const void *context, fk_text name, fk_buffer *out)
{
    (void)context;
    fk_text trimmed = fk_trim_end(name);
    if (trimmed.length == name.length)
        return false;
    fk_put(out, trimmed.length ? trimmed : FK_TEXT(" "));
    return true;
}

/* The memo is the last node that has a name. */
static fk_step note_named(const void *context, fk_profile *profile, fk_step at, fk_name name)
{
    at = fk_keep_frame(context, profile, at, name);
    return (fk_step){at.node, name == FK_EMPTY_NAME ? at.memo : at.node};
}

static fk_node_id end_at_named(const void *context, fk_profile *profile, fk_step at)
{
    (void)context, (void)profile;
    return at.memo;
}

static bool has_empty_end(const fk_profile *profile)
{
    for (size_t i = 0; i < fk_stack_count(profile); i++) {
        fk_node_id end = profile->ends.items[i];
        if (end != FK_ROOT && fk_tree_node(&profile->tree, end)->name == FK_EMPTY_NAME)
            return true;
    }
    return false;
}

static bool uses_untrimmed_name(const fk_profile *profile)
{
    size_t count = fk_names_count(&profile->names);
    bool *is_untrimmed = fk_alloc_zeroed(count, sizeof(bool)), has_one = false, uses_one = false;
    for (fk_name name = 0; name < count; name++) {
        fk_text text = fk_name_text(&profile->names, name);
        if (fk_trim_end(text).length < text.length && !fk_is(text, " "))
            has_one = is_untrimmed[name] = true;
    }
    for (fk_node_id id = 0; has_one && !uses_one && id < profile->tree.nodes.count; id++)
        uses_one = is_untrimmed[fk_frame_name(profile, fk_tree_node(&profile->tree, id)->name)];
    free(is_untrimmed);
    return uses_one;
}

bool fk_needs_trimming(const fk_profile *profile)
{
    return uses_untrimmed_name(profile) || has_empty_end(profile);
}

void fk_trim_frames(fk_profile *profile)
{
    if (uses_untrimmed_name(profile))
        fk_profile_rename(profile, trim_name, NULL);
    if (has_empty_end(profile))
        fk_profile_rewrite(profile, &(fk_rewriter){note_named, end_at_named});
}
