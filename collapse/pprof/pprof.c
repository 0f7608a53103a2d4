/* pprof profiles: each sample has a value for each sample type, and perhaps labels. */
#include "collapse/pprof/pprof.h"

#include "collapse/addresses.h"
#include "collapse/format.h"
#include "collapse/runtime.h"
#include "profile/batch.h"
#include "profile/sample_type.h"

#include <inttypes.h>

typedef struct pprof_state {
    fk_address_options addresses;
    const char *label;
} pprof_state;

typedef struct column {
    size_t metric;
    uint64_t factor; /* to nanoseconds or bytes */
    bool is_wanted;
} column;

typedef FK_ARRAY(uint64_t) numbers;

/* Stacks are added in batches, and their values wait until then. */
enum { MAX_WAITING = 1 << 18 };

typedef struct waiting_value {
    const fk_thread *thread;
    uint64_t value;
    uint32_t column, stack; /* the second is its place in the batch */
} waiting_value;

typedef struct pprof_reader {
    fk_reader *reader;
    const pprof_state *state;
    pprof_file file;
    pprof_stacks *stacks;
    FK_ARRAY(column) columns;
    fk_table label_keys; /* all that were met, under --by-label */
    fk_batch batch;
    fk_node_id *nodes; /* with room for MAX_WAITING */
    uint32_t batched;
    FK_ARRAY(waiting_value) waiting;

    /* Of the current sample. */
    numbers locations, values;
    fk_buffer root, thread_id, thread_name;
} pprof_reader;

static void add_column(pprof_reader *self, fk_text type, fk_text unit, bool is_default)
{
    fk_builder *builder = &self->reader->stacks;
    uint64_t factor = fk_to_base_unit(&unit);
    fk_metric_info info = fk_describe_sample_type(type, unit);
    info.standing = is_default ? FK_DEFAULT : FK_AVAILABLE;
    info.counts_samples &= !info.unit;
    size_t metric = fk_add_metric(builder, &info);
    /* Two columns of one name must not be added together. */
    for (size_t copy = 2; metric < self->columns.count && !builder->failure; copy++) {
        snprintf(info.name, sizeof info.name, "%.*s-%zu", FK_SHOW(fk_head(type, 100)), copy);
        metric = fk_add_metric(builder, &info);
    }
    FK_PUSH(self->columns, (column){metric, factor, fk_wants_metric(builder, &info)});
}

static void add_columns(pprof_reader *self)
{
    const pprof_file *file = &self->file;
    fk_text preferred = fk_pprof_string(file, &file->profile, PROFILE_DEFAULT_SAMPLE_TYPE);
    bool has_default = false;
    for (size_t i = 0; i < file->sample_types.count && !fk_has_failed(self->reader); i++) {
        pprof_record type = fk_pprof_record(file, file->sample_types.items[i]);
        fk_text name = fk_pprof_string(file, &type, TYPE_NAME);
        bool is_default = !has_default && (i + 1 == file->sample_types.count ||
                                           (preferred.length && fk_equal(name, preferred)));
        has_default |= is_default;
        add_column(self, name, fk_pprof_string(file, &type, TYPE_UNIT), is_default);
    }
}

/* Packed or not, a field's bytes are a run of varints. It goes a byte at a time and never branches
 * on a number's length, which cannot be predicted. */
static void take_numbers(const pprof_file *file, fk_text bytes, numbers *list)
{
    FK_RESERVE(*list, list->count + bytes.length);
    uint64_t *next = list->items + list->count, value = 0, shift = 0, longest = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        uint64_t byte = (unsigned char)bytes.data[i], goes_on = -(byte >> 7);
        *next = value |= (byte & 0x7F) << shift % 64;
        next += !goes_on;
        value &= goes_on;
        shift = (shift + 7) & goes_on;
        longest |= shift;
    }
    list->count = (size_t)(next - list->items);
    if (shift || longest >= 64)
        PPROF_FAIL(file, bytes, "a list of numbers is damaged");
}

static void put_label_value(fk_buffer *out, const pprof_file *file, const pprof_record *label)
{
    if (label->of[LABEL_STRING])
        fk_put(out, fk_pprof_string(file, label, LABEL_STRING));
    else if (label->of[LABEL_NUMBER])
        fk_put_format(out, "%" PRId64, (int64_t)label->of[LABEL_NUMBER]);
}

static void take_label(pprof_reader *self, fk_text message)
{
    pprof_record label = fk_pprof_record(&self->file, message);
    fk_text key = fk_pprof_string(&self->file, &label, LABEL_KEY);
    if (self->state->label)
        FK_TABLE_ENTRY(&self->label_keys, key, char);
    if (self->state->label && fk_is(key, self->state->label)) {
        if (self->root.length) /* a key may have several values */
            fk_put_byte(&self->root, ',');
        put_label_value(&self->root, &self->file, &label);
    }
    if (fk_is(key, "thread_name") || fk_is(key, "thread name") ||
        (fk_is(key, "thread") && !self->thread_name.length))
        put_label_value(fk_cleared(&self->thread_name), &self->file, &label);
    else if (fk_is(key, "thread_id") || fk_is(key, "thread id"))
        put_label_value(fk_cleared(&self->thread_id), &self->file, &label);
}

static void batch_stack(pprof_reader *self, fk_text sample)
{
    fk_builder *builder = &self->reader->stacks;
    fk_pprof_push_stack(self->stacks, sample, self->locations.items, self->locations.count);
    if (!builder->frames.count)
        fk_push_frame(builder, FK_NO_STACK_NAME);
    if (self->state->label)
        fk_push_name(builder,
                     fk_heading_name(builder, self->root.length ? fk_buffer_text(&self->root)
                                                                : FK_TEXT("[none]")));
    fk_batch_add(&self->batch, &builder->frames, &self->nodes[self->batched++]);
}

static void finish_batch(pprof_reader *self)
{
    enum { AHEAD = 8 };
    fk_builder *builder = &self->reader->stacks;
    fk_batch_finish(&self->batch);
    for (size_t i = 0; i < self->waiting.count && !fk_has_failed(self->reader); i++) {
        const waiting_value *next = &self->waiting.items[i];
        const column *of = &self->columns.items[next->column];
        if (i + 2 * AHEAD < self->waiting.count)
            fk_prefetch_counts(builder, self->nodes[next[2 * AHEAD].stack],
                               self->nodes[next[AHEAD].stack]);
        builder->metric = of->metric;
        builder->thread = next->thread;
        fk_add_count(builder, self->nodes[next->stack],
                     fk_multiply_count(fk_whole(next->value), of->factor));
    }
    self->waiting.count = self->batched = 0;
}

static void add_values(pprof_reader *self, fk_text sample)
{
    fk_builder *builder = &self->reader->stacks;
    uint32_t stack = self->batched;
    for (uint32_t i = 0; i < self->columns.count && !fk_has_failed(self->reader); i++) {
        const column *of = &self->columns.items[i];
        uint64_t value = self->values.items[i];
        if (!of->is_wanted || !value)
            continue;
        if (value > INT64_MAX) {
            PPROF_FAIL(&self->file, sample,
                       "a sample's %s is negative, as in the difference of two profiles that "
                       "-diff_base makes; give the two to flamegraph --diff instead",
                       builder->profile->metrics.items[of->metric].info.name);
            return;
        }
        if (self->batched == stack)
            batch_stack(self, sample);
        FK_PUSH(self->waiting, (waiting_value){builder->thread, value, i, stack});
    }
    if (self->waiting.count >= MAX_WAITING)
        finish_batch(self);
}

static void read_sample(pprof_reader *self, fk_text sample)
{
    fk_builder *builder = &self->reader->stacks;
    self->locations.count = self->values.count = 0;
    self->root.length = self->thread_id.length = self->thread_name.length = 0;
    fk_text rest = sample;
    for (pprof_field field; fk_pprof_take_field(&self->file, &rest, &field);) {
        if (field.number == SAMPLE_LOCATION)
            take_numbers(&self->file, field.bytes, &self->locations);
        else if (field.number == SAMPLE_VALUE)
            take_numbers(&self->file, field.bytes, &self->values);
        else if (field.number == SAMPLE_LABEL)
            take_label(self, field.bytes);
    }
    if (self->values.count != self->columns.count) {
        PPROF_FAIL(&self->file, sample, "a sample has %zu value%s for %zu sample type%s",
                   self->values.count, fk_plural(self->values.count), self->columns.count,
                   fk_plural(self->columns.count));
        return;
    }
    builder->thread = self->thread_id.length || self->thread_name.length
                          ? fk_find_thread(builder, fk_buffer_text(&self->thread_id),
                                           fk_buffer_text(&self->thread_name))
                          : NULL;
    add_values(self, sample);
}

static void warn_of_absent_label(pprof_reader *self)
{
    const char *label = self->state->label;
    if (!label || fk_table_find(&self->label_keys, fk_text_of(label)))
        return;
    fk_buffer *keys = fk_cleared(&self->reader->scratch);
    fk_table_sort(&self->label_keys);
    FK_EACH(char, key, &self->label_keys) {
        fk_put_string(keys, keys->length ? ", " : "");
        fk_put_printable(keys, fk_table_key(key));
    }
    fk_reader_warn(self->reader, "no sample has the label \"%s\"; it has %s", label,
                   keys->length ? fk_buffer_string(keys) : "no labels");
}

/* The samples themselves have no times. */
static void note_duration(const pprof_file *file)
{
    uint64_t duration = file->profile.of[PROFILE_DURATION];
    if (duration && duration <= FK_MAX_TIME)
        file->reader->stacks.profile->extent = (fk_extent){true, 0, (int64_t)duration};
}

static void read_pprof(fk_reader *reader)
{
    pprof_reader self = {.reader = reader, .state = reader->state};
    fk_buffer bytes = {0};
    fk_read_bytes(reader, &bytes, UINT64_MAX);
    fk_text rest = fk_buffer_text(&bytes);
    fk_pprof_open(&self.file, reader, rest);
    add_columns(&self);
    note_duration(&self.file);
    self.batch = (fk_batch){&reader->stacks.profile->tree, (size_t)reader->options->threads};
    self.nodes = fk_alloc(MAX_WAITING, sizeof *self.nodes);
    self.stacks = fk_pprof_stacks_new(&self.file);
    for (pprof_field field; fk_pprof_take_field(&self.file, &rest, &field);)
        if (field.number == PROFILE_SAMPLE)
            read_sample(&self, field.bytes);
    finish_batch(&self);
    if (!fk_has_failed(reader)) {
        reader->records += self.columns.count;
        warn_of_absent_label(&self);
        fk_warn_of_no_counts(reader);
    }

    fk_pprof_stacks_free(self.stacks);
    fk_pprof_close(&self.file);
    fk_table_free(&self.label_keys);
    fk_batch_free(&self.batch);
    free(self.nodes);
    free(self.waiting.items);
    free(self.columns.items);
    free(self.locations.items);
    free(self.values.items);
    fk_buffer_free(&self.root);
    fk_buffer_free(&self.thread_id);
    fk_buffer_free(&self.thread_name);
    fk_buffer_free(&bytes);
}

static const fk_option options[] = {
    {"by-label", FK_STRING, offsetof(pprof_state, label), "KEY",
     "start stacks with the value of this label, or [none]", FK_SELECTS},
    FK_ADDRESS_OPTIONS,
    {0},
};

const fk_format fk_pprof_format = {
    .summary = "a pprof profile",
    .example = "go test -cpuprofile cpu.pprof\n"
               "stackcollapse-pprof cpu.pprof | flamegraph --unit ns > cpu.svg",
    .state_size = sizeof(pprof_state),
    .options = options,
    .recognise = fk_pprof_recognise,
    .begin = fk_begin_addresses,
    .read = read_pprof,
    .release = fk_release_addresses,
    .is_binary = true,
};
