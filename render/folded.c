#include "render/folded.h"

#include "profile/edit.h"
#include "profile/walk.h"

FK_PREFETCHER prefetch_line(const fk_walk *walk)
{
    enum { SOON = FK_WALK_AHEAD / 2 };
    const fk_profile *profile = walk->profile;
    const fk_column *columns[] = {&fk_main_metric(profile)->column, &profile->before};
    fk_names_prefetch(&profile->names,
                      fk_frame_name(profile, fk_end_ahead(walk, FK_WALK_AHEAD)->name),
                      fk_frame_name(profile, fk_end_ahead(walk, SOON)->name));
    for (size_t i = 0; SOON < walk->left && i < FK_COUNT_OF(columns); i++)
        if (walk->stacks[SOON] < columns[i]->counts.count)
            __builtin_prefetch(&columns[i]->counts.items[walk->stacks[SOON]]);
}

void fk_put_folded(fk_output *output, const fk_profile *profile, size_t threads)
{
    fk_buffer *out = &output->buffer;
    fk_walk walk = fk_walk_start(profile, FK_ORDER_TEXT, threads);
    fk_buffer path = {0};
    FK_ARRAY(size_t) lengths = {0}; /* of `path`, at each depth */
    FK_PUSH(lengths, 0);

    while (!output->error && fk_walk_next(&walk)) {
        prefetch_line(&walk);
        lengths.count = walk.kept + 1;
        path.length = FK_LAST(lengths);
        for (size_t depth = walk.kept; depth < walk.path.count; depth++) {
            if (depth)
                fk_put_byte(&path, ';');
            fk_put(&path, fk_node_text(profile, walk.path.items[depth]));
            FK_PUSH(lengths, path.length);
        }

        fk_put(out, fk_buffer_text(&path));
        if (profile->is_differential) {
            fk_put_byte(out, ' ');
            fk_put_count(out, fk_stack_before(profile, walk.stack));
        }
        fk_put_byte(out, ' ');
        fk_put_count(out, fk_stack_value(profile, walk.stack));
        fk_put_byte(out, '\n');
        fk_output_pace(output);
    }
    free(lengths.items);
    fk_buffer_free(&path);
    fk_walk_free(&walk);
}

bool fk_write_folded(const fk_profile *profile, FILE *file, fk_log *log)
{
    fk_output output = {.file = file, .name = "folded output"};
    fk_profile *copy = fk_has_locations(profile) ? fk_copy_without_locations(profile) : NULL;
    fk_put_folded(&output, copy ? copy : profile, 1);
    fk_profile_free(copy);
    return fk_output_finish(&output, log);
}
