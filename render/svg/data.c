/* Packs the profile into the SVG, as docs/svg-data.md describes. The script draws from this, so
 * frames too narrow for the static picture appear on zooming; collapse/svg/ reads it back. */
#include "render/svg/data.h"

#include "core/io/packing.h"
#include "core/thread.h"
#include "render/svg/line_data.h"
#include "render/svg/settings.h"

/* Keeps a browser quick, and is under the 10 MB of text that libxml2 takes by default. */
#define MAX_DATA_MIB 8
#define MAX_DATA ((size_t)MAX_DATA_MIB << 20)

typedef struct fk_packer {
    fk_picture *picture;
    fk_task task;

    fk_line_packer *lines;
    fk_records records;
    fk_extra_data extra;
    bool lost_extra; /* for lack of room */
} packer;

static void put_settings(fk_buffer *out, const packer *self)
{
    const fk_picture *picture = self->picture;
    const fk_render_options *options = &picture->options;
    const struct {
        const char *key;
        bool is_set;
    } flags[] = {
        {"differential", picture->profile->is_differential},
        {"comparison", options->is_comparison},
        {"colorbytotal", options->diff_color == FK_COLOR_TOTAL},
        {"negate", options->negate},
        {"timeline", picture->profile->is_timeline},
        {"byweight", options->sort == FK_SORT_WEIGHT},
        {"reversed", options->reverse},
        {"threads", picture->profile->starts_with_threads && !options->reverse},
        {"inverted", options->inverted},
        {"fixedwidth", options->width >= 0},
        {"cutlabels", options->compat},
        {"tinted", picture->waiting != NULL},
    };
    fk_put_format(out, "%s %d\n", FK_SVG_DATA_SIGNATURE, FK_SVG_DATA_VERSION);
    fk_put_count_setting(out, "step", self->records.step);
    fk_put_count_setting(out, "total", picture->total);
    if (picture->profile->unscaled_before_total)
        fk_put_count_setting(out, "unscaled", picture->profile->unscaled_before_total);
    fk_put_count_setting(out, "dropped", fk_whole(self->records.dropped));
    if (self->records.omitted)
        fk_put_count_setting(out, "omitted", fk_whole(self->records.omitted));
    fk_put_count_setting(out, "frameheight", fk_whole((uint64_t)options->height));
    fk_put_number_setting(out, "factor", options->factor);
    fk_put_number_setting(out, "fontwidth", options->fontwidth);
    fk_put_string_setting(out, "minwidth", options->minwidth.text);
    fk_put_string_setting(out, "measure", fk_main_metric(picture->profile)->info.measure);
    fk_put_string_setting(out, "unit", fk_unit_name((fk_unit)options->unit));
    fk_put_string_setting(out, "countname", options->countname);
    fk_put_string_setting(out, "nametype", options->nametype);
    if (picture->wait_frames.length)
        fk_put_setting(out, "waits", fk_buffer_text(&picture->wait_frames));
    if (options->opens_on.length)
        fk_put_setting(out, "openson", options->opens_on);
    for (size_t i = 0; i < FK_COUNT_OF(flags); i++)
        fk_put_string_setting(out, flags[i].key, flags[i].is_set ? "1" : NULL);
}

static void put_remarks(fk_buffer *out, const fk_remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++) {
        fk_put_string(out, "[remark]\n");
        fk_put_setting(out, "function", remarks->items[i].function);
        fk_put_setting(out, "text", remarks->items[i].text);
    }
}

static void pack_stacks(packer *self, size_t room)
{
    const fk_profile *profile = self->picture->profile;
    fk_count step = fk_column_step(fk_total(profile), &fk_main_metric(profile)->column);
    fk_records_free(&self->records);
    self->records = (fk_records){.picture = self->picture,
                                 .layout = &self->picture->main.layout,
                                 .step = fk_column_step(step, &profile->before),
                                 .min_weight = self->picture->min_count};
    fk_pack_records(&self->records, room);
}

static bool pack_extra(packer *self)
{
    size_t room = MAX_DATA - FK_MIN(fk_records_size(&self->records), MAX_DATA);
    return fk_pack_extra_data(&self->extra, &self->records, room);
}

/* The stacks come first. They give up their lightest frames only if that lets the rest in. */
static void pack_within_limit(packer *self)
{
    pack_stacks(self, MAX_DATA);
    if (pack_extra(self))
        return;
    pack_stacks(self, MAX_DATA / 2);
    if (pack_extra(self))
        return;
    pack_stacks(self, MAX_DATA);
    self->lost_extra = true;
}

static void pack_all(void *argument)
{
    packer *self = argument;
    pack_within_limit(self);
    fk_pack_lines(self->lines, &self->records, &self->extra);
}

fk_packer *fk_packer_new(fk_picture *picture)
{
    packer *self = fk_alloc(1, sizeof *self);
    *self = (packer){picture, .lines = fk_start_lines(picture)};
    return self;
}

void fk_start_packing(fk_packer *self)
{
    if (self->picture->threads > 1)
        fk_task_start(&self->task, pack_all, self);
}

static void warn_of_losses(const packer *self, fk_log *log)
{
    if (self->records.dropped)
        fk_warn(log,
                "the data for zooming is capped at %d MiB, so the %zu lightest of %zu frames are "
                "left out",
                MAX_DATA_MIB, self->records.dropped, self->records.cull.keys.count);
    if (self->lost_extra)
        fk_warn(log,
                "the data for zooming is capped at %d MiB, so the timeline and the other metrics "
                "are left out",
                MAX_DATA_MIB);
}

void fk_put_data(fk_output *output, fk_packer *self, size_t size, fk_log *log)
{
    if (!fk_task_finish(&self->task))
        pack_all(self);
    warn_of_losses(self, log);

    fk_put_string(&output->buffer, "<metadata id=\"profile\">");
    put_settings(&output->buffer, self);
    fk_put_records(output, &self->records);
    put_remarks(&output->buffer, &self->picture->options.remarks);
    fk_put_string(&output->buffer, "</metadata>\n");
    fk_put_extra_data(output, &self->extra);
    size += fk_records_size(&self->records) + self->extra.text.length +
            fk_records_size(&self->extra.further);
    fk_put_line_data(output, self->lines, FK_MIN(size / 5, MAX_DATA / 2), log);
    fk_extra_data_free(&self->extra);
    fk_records_free(&self->records);
    free(self);
}
