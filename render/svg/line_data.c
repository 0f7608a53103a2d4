#include "render/svg/line_data.h"

#include "core/io/packing.h"
#include "core/thread.h"
#include "render/svg/settings.h"
#include "render/svg/sites.h"
#include "render/svg/source.h"

#include <libdeflate.h>

/* --source has the text of so many functions at most, each with this percentage of some metric. */
enum { MOST_HOT = 200 };
#define LEAST_HOT_SHARE 0.1

typedef struct fk_line_packer {
    const fk_picture *picture;
    fk_task task;
    fk_sites sites;
    const fk_timeline *timeline;

    /* These two give way where the room is short. */
    size_t functions; /* how many keep their lines */
    size_t merged;    /* how many of the timeline's buckets are one here */

    fk_site_paths paths;
    fk_table files; /* as fk_put_files takes them */
    fk_buffer deflated, text;
} line_packer;

static void put_base64(fk_buffer *out, const unsigned char *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0, held = 0;
    for (size_t i = 0; i < length; i++) {
        bits = (bits << 8 | bytes[i]) & 0xFFFF;
        for (held += 8; held >= 6; held -= 6)
            fk_put_byte(out, digits[bits >> (held - 6) & 63]);
    }
    if (held)
        fk_put_byte(out, digits[bits << (6 - held) & 63]);
}

static void put_deflated(fk_buffer *out, const fk_buffer *text)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(1);
    if (!deflater)
        fk_out_of_memory();
    size_t room = libdeflate_zlib_compress_bound(deflater, text->length);
    unsigned char *bytes = fk_alloc(room, 1);
    size_t length = libdeflate_zlib_compress(deflater, text->data, text->length, bytes, room);
    libdeflate_free_compressor(deflater);
    fk_put_string(out, "[deflated]\n");
    put_base64(out, bytes, length);
    fk_put_byte(out, '\n');
    free(bytes);
}

static bool wants_text(const line_packer *self, const fk_site *site)
{
    const fk_lined_function *function = &self->sites.functions.items[site->function];
    return self->picture->options.has_source && site->line && function->rank < MOST_HOT &&
           function->share >= LEAST_HOT_SHARE;
}

static void forget_files(line_packer *self)
{
    FK_EACH(fk_line_numbers, wanted, &self->files)
        free(wanted->items);
    fk_table_free(&self->files);
}

/* Notes their files too. */
static void put_sites(fk_buffer *out, line_packer *self)
{
    forget_files(self);
    fk_names numbers = {0};
    fk_put_string(out, "[sites]\n");
    for (size_t i = 0; i < self->paths.used.count; i++) {
        const fk_site *site = &self->sites.list.items[self->paths.used.items[i]];
        fk_put_packed(out, self->sites.functions.items[site->function].number - 1);
        fk_put_packed(out, fk_intern(&numbers, site->file));
        fk_put_packed(out, site->line);
        fk_line_numbers *wanted = FK_TABLE_ENTRY(&self->files, site->file, fk_line_numbers);
        if (wants_text(self, site))
            FK_PUSH(*wanted, site->line);
    }
    fk_put_byte(out, '\n');
    fk_names_free(&numbers);
}

static void put_metrics(fk_buffer *out, const line_packer *self)
{
    const fk_profile *located = self->picture->located;
    fk_timeline timeline = *self->timeline;
    timeline.bucket_length *= (int64_t)self->merged;
    timeline.buckets = (timeline.buckets + self->merged - 1) / self->merged;
    for (size_t i = 0; i < self->sites.metrics; i++) {
        const fk_metric *metric = &located->metrics.items[i];
        fk_put_string(out, "[metric]\n");
        if (timeline.buckets && fk_has_timeline(located, metric))
            fk_put_counts_by_time(out, metric, &self->paths.map, &timeline);
        else
            fk_put_counts_by_record(out, &metric->column, &self->paths.map);
    }
}

static void pack_counts(line_packer *self)
{
    fk_buffer counts = {0};
    put_sites(&counts, self);
    fk_put_string(&counts, "[stacks]\n");
    fk_put(&counts, fk_buffer_text(&self->paths.packed));
    fk_put_byte(&counts, '\n');
    put_metrics(&counts, self);
    put_deflated(fk_cleared(&self->deflated), &counts);
    fk_buffer_free(&counts);
}

/* Gives its size without what --source adds. */
static size_t make_text(line_packer *self, fk_log *log)
{
    fk_buffer *out = fk_cleared(&self->text);
    fk_put_format(out, "<metadata id=\"lines\">flamekit-lines 1\nmerged %zu\nmorefunctions %zu\n",
                  self->merged, self->sites.with_lines - self->functions);
    size_t source_size = fk_put_files(out, &self->files, self->picture, log);
    fk_put(out, fk_buffer_text(&self->deflated));
    fk_put_string(out, "</metadata>\n");
    return out->length - source_size;
}

static size_t pack_again(line_packer *self)
{
    pack_counts(self);
    return make_text(self, &(fk_log){0});
}

static void keep_functions(line_packer *self, size_t count)
{
    fk_site_paths_free(&self->paths);
    self->paths = fk_pack_site_paths(&self->sites, self->functions = count);
}

/* Buckets are merged for as long as that saves much, and then the lightest functions go. */
static void shrink(line_packer *self, size_t size, size_t room)
{
    while (size > room && self->functions) {
        if (self->merged < self->timeline->buckets) {
            self->merged *= 2;
            size_t coarser = pack_again(self);
            if (coarser <= room || coarser < size - size / 8) {
                size = coarser;
                continue;
            }
            self->merged /= 2;
        }
        keep_functions(self, self->functions / 2);
        size = pack_again(self);
    }
}

static void find_paths(void *argument)
{
    line_packer *self = argument;
    const fk_profile *located = self->picture->located;
    self->sites = fk_find_sites(located, located->is_timeline ? 1 : located->metrics.count);
    if (self->sites.with_lines)
        keep_functions(self, self->sites.with_lines);
}

static bool may_have_lines(const fk_profile *located)
{
    return fk_has_locations(located) && !located->is_differential;
}

fk_line_packer *fk_start_lines(const fk_picture *picture)
{
    line_packer *self = fk_alloc(1, sizeof *self);
    *self = (line_packer){picture, .merged = 1};
    if (may_have_lines(picture->located) && picture->threads > 1)
        fk_task_start(&self->task, find_paths, self);
    return self;
}

/* The paths were found on the guess that the data would have room for all functions and metrics. */
static bool was_guess_right(const line_packer *self, size_t metrics)
{
    const fk_sites *sites = &self->sites;
    for (size_t i = 0; i < self->paths.used.count; i++)
        if (!sites->functions.items[sites->list.items[self->paths.used.items[i]].function].number)
            return false;
    return sites->metrics == metrics;
}

void fk_pack_lines(fk_line_packer *self, const fk_records *drawn, const fk_extra_data *extra)
{
    if (!fk_task_finish(&self->task) && may_have_lines(self->picture->located))
        find_paths(self);
    if (!self->sites.with_lines)
        return;
    self->timeline = &extra->timeline;
    fk_number_lined_functions(&self->sites, extra->further.numbers ? &extra->further : drawn);
    self->functions = self->sites.with_lines;
    if (!was_guess_right(self, FK_MAX(extra->metrics, 1))) {
        self->sites.metrics = FK_MAX(extra->metrics, 1);
        keep_functions(self, self->sites.with_lines);
    }
    if (self->picture->options.has_source)
        fk_rank_lined_functions(&self->sites);
    pack_counts(self);
}

void fk_put_line_data(fk_output *output, fk_line_packer *self, size_t room, fk_log *log)
{
    const fk_picture *picture = self->picture;
    if (self->functions)
        shrink(self, make_text(self, log), room);
    if (self->functions)
        fk_output_large(output, fk_buffer_text(&self->text));
    else if (self->sites.with_lines)
        fk_warn(log, "the lines of source would make the picture too large, and are left out");
    else if (picture->options.has_source)
        fk_warn(log, "--source has no effect, since %s",
                picture->located->is_differential
                    ? "a differential has no lines"
                    : "no lines of source were read; \"flamekit top --lines\" says why");
    forget_files(self);
    fk_buffer_free(&self->deflated);
    fk_buffer_free(&self->text);
    fk_site_paths_free(&self->paths);
    fk_sites_free(&self->sites);
    free(self);
}
