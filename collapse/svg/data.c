/* Reads back the data that docs/svg-data.md describes: the stacks, and all their metrics. Times
 * and threads stay behind, since the picture has them only by bucket and by row. */
#include "collapse/svg/svg.h"

#include "core/io/packing.h"

typedef struct unpacker {
    fk_reader *reader;
    bool is_differential, is_reversed, starts_with_threads;
    uint64_t cells_per_record; /* rows times buckets */
    fk_frames names;           /* by their numbers in the data */
    size_t names_used;
    FK_ARRAY(fk_node_id) nodes; /* along the current path, from the root */
    fk_frames path;
    FK_ARRAY(fk_node_id) ends; /* for each record */
} unpacker;

/* Takes the lines up to the next "[section]", and leaves that line. */
static fk_text take_lines(fk_text *data)
{
    fk_text lines = fk_take(data, fk_starts_with(*data, "[") ? 0 : fk_find(*data, "\n["));
    fk_take_prefix(data, "\n");
    return lines;
}

/* Takes the sections up to and including the next with this heading, and gives that one's lines. */
static bool take_section(fk_text *data, const char *heading, fk_text *lines)
{
    for (take_lines(data); data->length;) {
        bool is_found = fk_is(fk_take_line(data), heading);
        *lines = take_lines(data);
        if (is_found)
            return true;
    }
    return false;
}

/* Empty if there is none. */
static fk_text section(fk_text data, const char *heading)
{
    fk_text lines;
    return take_section(&data, heading, &lines) ? lines : FK_TEXT("");
}

/* Still encoded. Empty if there is none. */
static fk_text setting(fk_text lines, const char *key)
{
    while (lines.length) {
        fk_text line = fk_take_line(&lines);
        if (fk_is(fk_take_until(&line, ' '), key))
            return line;
    }
    return FK_TEXT("");
}

static fk_text decoded(fk_reader *reader, fk_text text)
{
    fk_put_decoded(fk_cleared(&reader->scratch), text);
    return fk_buffer_text(&reader->scratch);
}

static fk_metric_info read_info(fk_reader *reader, fk_text settings, fk_text name)
{
    fk_metric_info info = {0};
    FK_SET_FIELD(info.name, decoded(reader, name));
    FK_SET_FIELD(info.measure, decoded(reader, setting(settings, "measure")));
    FK_SET_FIELD(info.countname, decoded(reader, setting(settings, "countname")));
    for (fk_unit unit = FK_BYTES; unit <= FK_MILLISECONDS; unit++)
        if (fk_is(setting(settings, "unit"), fk_unit_name(unit)))
            info.unit = unit;
    fk_complete_svg_metric(&info);
    return info;
}

static void warn_of_dropped(fk_reader *reader, fk_text settings, const fk_metric_info *info)
{
    const fk_request *request = reader->stacks.request;
    fk_text dropped = setting(settings, "dropped");
    bool is_chosen = request->metric ? fk_asks_for_metric(request, info->name) : info->is_default;
    if (is_chosen && dropped.length && !fk_is(dropped, "0"))
        fk_reader_warn(reader, FK_BROKEN_STACKS,
                       "%.*s light frames did not fit in it, and count as their parents",
                       FK_SHOW(dropped));
}

static void read_names(unpacker *self, fk_text lines)
{
    while (lines.length) {
        fk_text line = fk_take_line(&lines);
        fk_take_until(&line, '\t');
        FK_PUSH(self->names, fk_text_frame(&self->reader->stacks, decoded(self->reader, line)));
    }
}

static bool take_at_most(fk_text *records, fk_count limit, fk_count *number)
{
    return fk_take_packed(records, number) && *number <= limit;
}

static bool enter_frame(unpacker *self, fk_text *records)
{
    fk_builder *stacks = &self->reader->stacks;
    fk_count number;
    if (!take_at_most(records, self->names_used, &number) ||
        (!number && self->names_used == self->names.count))
        return false;
    fk_name name = self->names.items[number ? (size_t)number - 1 : self->names_used++];
    if (self->starts_with_threads && !self->path.count)
        name = fk_label_frame(stacks, fk_frame_text(stacks->profile, name), FK_THREAD_LABEL);
    fk_node_id below = FK_LAST(self->nodes);
    FK_PUSH(self->path, name);
    FK_PUSH(self->nodes,
            self->is_reversed ? FK_ROOT : fk_tree_child(&stacks->profile->tree, below, name));
    return fk_check_depth(stacks, self->path.count);
}

/* Takes a record up to its counts, and notes where it ends. */
static bool read_path(unpacker *self, fk_text *records)
{
    fk_count left, entered;
    if (!take_at_most(records, self->path.count, &left) || !fk_take_packed(records, &entered))
        return false;
    self->path.count -= (size_t)left;
    self->nodes.count -= (size_t)left;
    for (; entered; entered--)
        if (!enter_frame(self, records))
            return false;

    /* A reversed path is the stack itself, leaf first. */
    for (size_t i = 0; self->is_reversed && i < self->path.count; i++)
        fk_push_name(&self->reader->stacks, self->path.items[i]);
    FK_PUSH(self->ends, fk_take_frames(&self->reader->stacks, FK_LAST(self->nodes)));
    return true;
}

static bool read_record(unpacker *self, fk_text *records, fk_count step)
{
    fk_reader *reader = self->reader;
    fk_count after, before = 0, most = FK_COUNT_MAX / step;
    if (!read_path(self, records) || !take_at_most(records, most, &after) ||
        (self->is_differential && !take_at_most(records, most, &before)))
        return false;

    fk_profile *profile = reader->stacks.profile;
    fk_node_id node = FK_LAST(self->ends);
    if (after || !self->is_differential || profile->is_differential)
        fk_add_count(&reader->stacks, node, after * step);
    if (profile->is_differential &&
        !fk_column_add(&profile->before, fk_profile_stack(profile, node), before * step))
        fk_reader_fail(reader, FK_TOTAL_TOO_LARGE);
    return true;
}

static bool read_drawn(unpacker *self, fk_text data, fk_text name)
{
    fk_reader *reader = self->reader;
    fk_text settings = take_lines(&data);
    fk_count step;
    read_names(self, section(data, "[names]"));
    if (!fk_parse_count(setting(settings, "step"), &step) || !step || !self->names.count)
        return false;

    fk_metric_info info = read_info(reader, settings, name);
    info.is_default = true;
    fk_main_metric(reader->stacks.profile)->info = info;
    warn_of_dropped(reader, settings, &info);
    self->is_differential = setting(settings, "differential").length > 0;
    self->is_reversed = setting(settings, "reversed").length > 0;
    self->starts_with_threads = setting(settings, "threads").length > 0;
    if (self->is_differential && reader->options->allows_two_counts)
        reader->stacks.profile->is_differential = true;
    else if (self->is_differential)
        fk_reader_remark(reader, "it is a differential; using its counts after");

    self->names_used = 1;
    FK_PUSH(self->nodes, FK_ROOT);
    fk_text records;
    if (!take_section(&data, "[stacks]", &records))
        return false;
    for (records = fk_trim(records); records.length && !fk_has_failed(reader);)
        if (!read_record(self, &records, step))
            return false;
    return true;
}

static bool read_cells(unpacker *self, fk_text cells, uint64_t per_record, fk_count step)
{
    fk_count place = 0, places = (fk_count)self->ends.count * per_record, gap, count;
    while (cells.length && !fk_has_failed(self->reader)) {
        if (!take_at_most(&cells, places - 1 - place, &gap) ||
            !take_at_most(&cells, FK_COUNT_MAX / step, &count))
            return false;
        place += gap;
        fk_add_count(&self->reader->stacks, self->ends.items[(size_t)(place / per_record)],
                     count * step);
    }
    return true;
}

static bool read_other_metric(unpacker *self, fk_text settings)
{
    fk_builder *stacks = &self->reader->stacks;
    fk_metric_info info = read_info(self->reader, settings, setting(settings, "name"));
    size_t known = stacks->profile->metrics.count;
    fk_count step;
    stacks->metric = fk_add_metric(stacks, &info);
    if (stacks->metric != known || !fk_parse_count(setting(settings, "step"), &step) || !step)
        return false;
    warn_of_dropped(self->reader, settings, &info);
    return !fk_wants_metric(stacks, &info) ||
           (read_cells(self, setting(settings, "counts"), 1, step) &&
            read_cells(self, setting(settings, "cells"), self->cells_per_record, step));
}

/* `metrics` is what follows the drawn one's section. */
static bool read_others(unpacker *self, fk_text data, fk_text metrics)
{
    uint64_t buckets = 0;
    fk_parse_decimal(setting(take_lines(&data), "buckets"), &buckets);
    if (buckets > UINT32_MAX)
        return false;
    self->cells_per_record = buckets * fk_count_byte(section(data, "[threads]"), '\t');

    read_names(self, section(data, "[names]"));
    self->path.count = 0;
    self->nodes.count = 1;
    for (fk_text records = fk_trim(section(data, "[stacks]")); records.length;)
        if (!read_path(self, &records))
            return false;
    for (fk_text settings; take_section(&metrics, "[metric]", &settings);)
        if (!read_other_metric(self, settings))
            return false;
    return true;
}

/* 0 if it is not our data. */
static uint64_t take_version(fk_text *data)
{
    uint64_t version = 0;
    *data = fk_trim_start(*data);
    bool is_ours = fk_take_prefix(data, FK_SVG_DATA_SIGNATURE " ") &&
                   fk_parse_decimal(fk_take_line(data), &version);
    return is_ours ? version : 0;
}

static bool unpack(unpacker *self, fk_text first, fk_text second)
{
    fk_text metrics = second, drawn = FK_TEXT("");
    bool has_metrics = take_section(&metrics, "[metric]", &drawn);
    return read_drawn(self, first, has_metrics ? setting(drawn, "name") : FK_TEXT("")) &&
           (!has_metrics || self->is_differential || read_others(self, second, metrics));
}

void fk_read_svg_data(fk_reader *reader, fk_text first, fk_text second)
{
    const fk_request *request = reader->stacks.request;
    unpacker self = {.reader = reader};
    uint64_t version = take_version(&first);
    if (take_version(&second) != FK_SVG_RECORDING_VERSION) /* the first is whole without it */
        second = FK_TEXT("");

    if (version > FK_SVG_DATA_VERSION)
        fk_reader_fail(reader, "a newer flamekit drew it (data version %u); update this one",
                       (unsigned)version);
    else if (section(second, "[threads]").length &&
             (fk_selects_time(request) || fk_leaves_threads_out(request)))
        fk_reader_fail(reader, "a picture has its times and threads only roughly; select them in "
                               "a browser, or from the recording");
    else if (!version || !unpack(&self, first, second))
        fk_reader_fail(reader, "the profile data in it is damaged");
    free(self.names.items);
    free(self.nodes.items);
    free(self.path.items);
    free(self.ends.items);
}
