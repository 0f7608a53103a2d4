/* https://www.speedscope.app/file-format-schema.json */
#include "profile/walk.h"
#include "render/export/export.h"
#include "render/report/amount.h"
#include "render/report/quote.h"

/* The frames in the order in which they are first used. */
typedef struct frame_list {
    fk_frames names;
    uint32_t *numbers; /* for each of the profile's names, its place from 1, or 0 */
} frame_list;

typedef FK_ARRAY(fk_count) weight_list;

static uint32_t frame_number(frame_list *frames, fk_name name)
{
    if (!frames->numbers[name]) {
        FK_PUSH(frames->names, name);
        frames->numbers[name] = (uint32_t)frames->names.count;
    }
    return frames->numbers[name] - 1;
}

static void put_samples(fk_output *output, const fk_profile *profile, frame_list *frames,
                        weight_list *weights)
{
    fk_buffer *out = &output->buffer;
    fk_walk walk = fk_walk_start(profile, FK_ORDER_NAME, 1);
    while (fk_walk_next(&walk)) {
        fk_put_string(out, weights->count ? ",\n[" : "\n[");
        for (size_t i = 0; i < walk.path.count; i++) {
            fk_put_string(out, i ? "," : "");
            fk_put_unsigned(
                out, frame_number(frames, fk_tree_node(&profile->tree, walk.path.items[i])->name));
        }
        fk_put_byte(out, ']');
        FK_PUSH(*weights, fk_stack_value(profile, walk.stack));
        fk_output_pace(output);
    }
    fk_walk_free(&walk);
}

static void put_weights(fk_output *output, const weight_list *weights)
{
    for (size_t i = 0; i < weights->count; i++) {
        fk_put_string(&output->buffer, i ? "," : "");
        fk_put_count(&output->buffer, weights->items[i]);
        fk_output_pace(output);
    }
}

/* A name stays whole, with its mark and without a file, so that it reads back as it was. */
static void put_frames(fk_output *output, const fk_profile *profile, const fk_frames *names)
{
    for (size_t i = 0; i < names->count; i++) {
        fk_put_string(&output->buffer, i ? ",\n{\"name\": " : "\n{\"name\": ");
        fk_put_json_string(&output->buffer, fk_name_text(&profile->names, names->items[i]));
        fk_put_byte(&output->buffer, '}');
        fk_output_pace(output);
    }
}

void fk_put_speedscope(fk_output *output, const fk_profile *profile,
                       const fk_export_options *options, fk_log *log)
{
    (void)log;
    fk_buffer *out = &output->buffer;
    fk_unit unit = fk_main_metric(profile)->info.unit;
    frame_list frames = {.numbers =
                             fk_alloc_zeroed(fk_names_count(&profile->names), sizeof(uint32_t))};
    weight_list weights = {0};

    fk_put_format(out,
                  "{\"$schema\": \"https://www.speedscope.app/file-format-schema.json\",\n"
                  "\"exporter\": \"flamekit@%s\",\n\"name\": ",
                  fk_version());
    fk_put_json_string(out, fk_text_of(options->title));
    fk_put_string(out, ",\n\"profiles\": [{\"type\": \"sampled\", \"name\": ");
    fk_put_json_string(out, fk_text_of(options->title));
    fk_put_format(out, ", \"unit\": \"%s\", \"startValue\": 0, \"endValue\": ",
                  unit ? fk_unit_word(unit) : "none");
    fk_put_count(out, fk_total(profile));
    fk_put_string(out, ",\n\"samples\": [");
    put_samples(output, profile, &frames, &weights);
    fk_put_string(out, "],\n\"weights\": [");
    put_weights(output, &weights);
    fk_put_string(out, "]}],\n\"shared\": {\"frames\": [");
    put_frames(output, profile, &frames.names);
    fk_put_string(out, "]}}\n");

    free(weights.items);
    free(frames.names.items);
    free(frames.numbers);
}
