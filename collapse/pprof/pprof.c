/* pprof profiles: each sample has a value for each sample type, and perhaps labels. */
#include "collapse/addresses.h"
#include "collapse/pprof/change.h"
#include "collapse/pprof/labels.h"
#include "collapse/pprof/saved.h"
#include "collapse/pprof/stacks.h"
#include "collapse/runtime.h"
#include "profile/batch.h"
#include "profile/sample_type.h"

typedef struct pprof_state {
    fk_address_options addresses;
    const char *label;
} pprof_state;

typedef struct column {
    size_t metric;
    uint64_t factor; /* to nanoseconds or bytes */
    int64_t divisor; /* back to the unit that we saved it from */
    size_t decrease; /* the metric for its negative values, or 0 until it has had one */
    bool is_wanted;
} column;

typedef FK_ARRAY(uint64_t) numbers;

/* Stacks are added in batches, and their values wait until then. */
enum { MAX_WAITING = 1 << 17 };

typedef struct waiting_value {
    fk_count value;
    int64_t time;
    uint32_t stack; /* its place in the batch, and then its node */
    uint32_t thread, tags;
    uint16_t metric;
    bool has_thread_root;
} waiting_value;

typedef struct pprof_reader {
    fk_reader *reader;
    pprof_file file;
    pprof_stacks *stacks;
    FK_ARRAY(column) columns;
    pprof_labels labels;
    fk_batch batch;
    fk_node_id *nodes; /* with room for MAX_WAITING */
    uint32_t batched;
    FK_ARRAY(waiting_value) waiting;
    size_t with_nodes; /* how many of those are from earlier batches */

    /* Of the current sample. */
    numbers locations, values;
    fk_text exact_values;
} pprof_reader;

static column add_column(pprof_reader *self, const pprof_record *type, unsigned default_rank)
{
    const pprof_file *file = &self->file;
    fk_builder *builder = &self->reader->stacks;
    fk_text name = fk_pprof_string(file, type, TYPE_NAME),
            unit = fk_pprof_string(file, type, TYPE_UNIT);
    column added = {.factor = 1, .divisor = 1};
    fk_metric_info info;
    if (fk_pprof_is_ours(file)) {
        info = fk_pprof_saved_metric(file, type);
        added.divisor = (int64_t)FK_MIN(FK_MAX(type->of[TYPE_SCALE], 1), INT64_MAX);
    } else {
        added.factor = fk_to_base_unit(&unit);
        info = fk_describe_sample_type(name, unit);
        info.counts_samples &= !info.unit;
    }
    info.is_default = default_rank > 0;
    info.rank = default_rank;
    size_t known =
        fk_main_metric(builder->profile)->info.name[0] ? builder->profile->metrics.count : 0;
    added.metric = fk_add_metric(builder, &info);
    /* Two columns of one name must not be added together. */
    for (size_t copy = 2; added.metric < known && !builder->failure; copy++) {
        snprintf(info.name, sizeof info.name, "%.*s-%zu", FK_SHOW(fk_head(name, 100)), copy);
        added.metric = fk_add_metric(builder, &info);
    }
    fk_metric_info decrease = fk_pprof_decrease_of(&info);
    added.is_wanted = fk_wants_metric(builder, &info) ||
                      fk_asks_for_metric(builder->request, decrease.name) ||
                      fk_ends_with(name, PPROF_DECREASE);
    return added;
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

/* Packed or not, they are in `self->values` afterwards. */
static void take_values(pprof_reader *self, fk_text sample)
{
    self->values.count = 0;
    for (pprof_field field; fk_pprof_take_field(&self->file, &sample, &field);)
        if (field.number == SAMPLE_VALUE)
            take_numbers(&self->file, field.bytes, &self->values);
}

/* FK_NOWHERE if the file names none. */
static size_t named_default(const pprof_file *file)
{
    fk_text preferred = fk_pprof_string(file, &file->profile, PROFILE_DEFAULT_SAMPLE_TYPE);
    for (size_t i = 0; preferred.length && i < file->sample_types.count; i++) {
        pprof_record type = fk_pprof_record(file, file->sample_types.items[i]);
        if (fk_equal(fk_pprof_string(file, &type, TYPE_NAME), preferred))
            return i;
    }
    return FK_NOWHERE;
}

/* The last column that is not all zeros, or FK_NOWHERE. Mostly the first sample tells. */
static size_t last_with_counts(pprof_reader *self)
{
    size_t count = self->file.sample_types.count, known = 0;
    fk_text rest = self->file.profile.message;
    for (pprof_field field; known < count && fk_pprof_take_field(&self->file, &rest, &field);) {
        take_values(self, field.number == PROFILE_SAMPLE ? field.bytes : FK_TEXT(""));
        for (size_t i = known; i < FK_MIN(self->values.count, count); i++)
            known = self->values.items[i] ? i + 1 : known;
    }
    return known - 1;
}

/* We save the main metric last, and it is to be the first again. */
static void add_columns(pprof_reader *self)
{
    const pprof_file *file = &self->file;
    size_t count = self->columns.count = file->sample_types.count, chosen = named_default(file);
    unsigned rank = 1;
    if (chosen == FK_NOWHERE) {
        chosen = FK_MIN(last_with_counts(self), count - 1);
        rank = (unsigned)(count - chosen);
    }
    self->columns.items = fk_alloc_zeroed(count, sizeof(column));
    for (size_t n = 0; n < count && !fk_has_failed(self->reader); n++) {
        size_t i = fk_pprof_is_ours(file) ? (n + count - 1) % count : n;
        pprof_record type = fk_pprof_record(file, file->sample_types.items[i]);
        self->columns.items[i] = add_column(self, &type, i == chosen ? rank : 0);
    }
    if (rank > 1 && !fk_has_failed(self->reader) && !self->reader->stacks.request->metric) {
        const fk_metric *metrics = self->reader->stacks.profile->metrics.items;
        fk_reader_remark(self->reader, "it has no counts of %s, so its metric is %s",
                         metrics[FK_LAST(self->columns).metric].info.name,
                         metrics[self->columns.items[chosen].metric].info.name);
    }
}

static void batch_stack(pprof_reader *self, fk_text sample)
{
    fk_builder *builder = &self->reader->stacks;
    fk_pprof_push_stack(self->stacks, sample, self->locations.items, self->locations.count);
    if (!builder->frames.count && !self->labels.root.length)
        fk_push_frame(builder, FK_NO_STACK_NAME);
    fk_pprof_push_labels(&self->labels);
    fk_batch_add(&self->batch, &builder->frames, &self->nodes[self->batched++]);
}

static void add_waiting(pprof_reader *self)
{
    enum { AHEAD = 8 };
    fk_builder *builder = &self->reader->stacks;
    for (size_t i = 0; i < self->waiting.count && !fk_has_failed(self->reader); i++) {
        const waiting_value *next = &self->waiting.items[i];
        if (i + 2 * AHEAD < self->waiting.count)
            fk_prefetch_counts(builder, next[2 * AHEAD].stack, next[AHEAD].stack);
        builder->metric = next->metric;
        builder->thread =
            next->thread ? builder->profile->threads.list.items[next->thread - 1] : NULL;
        builder->tags = next->tags;
        builder->has_thread_roots = next->has_thread_root;
        fk_set_time(builder, next->time);
        fk_add_count(builder, next->stack, next->value);
    }
    self->waiting.count = self->with_nodes = 0;
}

static void finish_batch(pprof_reader *self)
{
    fk_batch_finish(&self->batch);
    for (; self->with_nodes < self->waiting.count; self->with_nodes++) {
        uint32_t *stack = &self->waiting.items[self->with_nodes].stack;
        *stack = self->nodes[*stack];
    }
    self->batched = 0;
    if (!self->reader->stacks.profile->is_timeline)
        add_waiting(self);
}

/* We save samples by stack, and a flame chart needs them by time. Stretches of time go
 * thread by thread, since those of several overlap. */
static void sort_waiting_by_time(pprof_reader *self)
{
    size_t count = self->waiting.count;
    waiting_value *unsorted = self->waiting.items;
    fk_keyed *order = fk_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (fk_keyed){(uint64_t)unsorted[i].time - (uint64_t)FK_NO_TIME, i};
    fk_sort_keyed(order, count);
    for (size_t i = 0; fk_main_metric(self->reader->stacks.profile)->info.is_span && i < count; i++)
        order[i].key = unsorted[order[i].item].thread;
    fk_sort_keyed(order, count);
    self->waiting.items = fk_alloc(self->waiting.capacity = count, sizeof *unsorted);
    for (size_t i = 0; i < count; i++)
        self->waiting.items[i] = unsorted[order[i].item];
    free(unsorted);
    free(order);
}

static fk_count take_count(pprof_reader *self, fk_text sample, size_t number)
{
    const column *of = &self->columns.items[number];
    uint64_t value = self->values.items[number];
    fk_count count = 0;
    if (self->exact_values.data) {
        if (!fk_parse_count(fk_take_word(&self->exact_values), &count))
            PPROF_FAIL(&self->file, sample, "a sample's exact value is not a number");
        return count;
    }
    if (of->is_wanted)
        count = fk_multiply_count(fk_whole(value > INT64_MAX ? -value : value), of->factor);
    return of->divisor > 1 ? count / of->divisor : count;
}

static size_t metric_of_value(pprof_reader *self, size_t number)
{
    fk_builder *builder = &self->reader->stacks;
    column *of = &self->columns.items[number];
    if (self->values.items[number] <= INT64_MAX)
        return of->metric;
    if (!of->decrease) {
        fk_metric_info decrease =
            fk_pprof_decrease_of(&builder->profile->metrics.items[of->metric].info);
        of->decrease = fk_add_metric(builder, &decrease);
    }
    return of->decrease;
}

static void add_values(pprof_reader *self, fk_text sample)
{
    const pprof_labels *labels = &self->labels;
    const fk_thread *thread = fk_pprof_thread(labels);
    waiting_value next = {
        .time = labels->time,
        .thread = thread ? thread->number : 0,
        .stack = self->batched,
        .tags = fk_find_tags(&self->reader->stacks, fk_buffer_text(&labels->tags)),
        .has_thread_root = labels->root.length || self->file.profile.of[PROFILE_IS_BY_THREAD]};
    bool keeps_zeros = self->columns.count == 1 && fk_pprof_is_ours(&self->file);
    for (size_t i = 0; i < self->columns.count && !fk_has_failed(self->reader); i++) {
        next.value = take_count(self, sample, i);
        next.metric = (uint16_t)metric_of_value(self, i);
        if (!self->columns.items[i].is_wanted || !(next.value || keeps_zeros))
            continue;
        if (self->batched == next.stack)
            batch_stack(self, sample);
        FK_PUSH(self->waiting, next);
    }
    if (self->waiting.count - self->with_nodes >= MAX_WAITING)
        finish_batch(self);
}

static void read_sample(pprof_reader *self, fk_text sample)
{
    self->locations.count = self->values.count = 0;
    self->exact_values = (fk_text){0};
    fk_pprof_clear_labels(&self->labels);
    fk_text rest = sample;
    for (pprof_field field; fk_pprof_take_field(&self->file, &rest, &field);) {
        if (field.number == SAMPLE_LOCATION)
            take_numbers(&self->file, field.bytes, &self->locations);
        else if (field.number == SAMPLE_VALUE)
            take_numbers(&self->file, field.bytes, &self->values);
        else if (field.number == SAMPLE_LABEL)
            fk_pprof_take_label(&self->labels, field.bytes);
        else if (field.number == SAMPLE_EXACT_VALUES && fk_pprof_is_ours(&self->file))
            self->exact_values = field.bytes;
    }
    if (self->values.count != self->columns.count) {
        PPROF_FAIL(&self->file, sample, "a sample has %zu value%s for %zu sample type%s",
                   self->values.count, fk_plural(self->values.count), self->columns.count,
                   fk_plural(self->columns.count));
        return;
    }
    add_values(self, sample);
}

static void read_facts(const pprof_file *file)
{
    fk_builder *builder = &file->reader->stacks;
    uint64_t duration = file->profile.of[PROFILE_DURATION], time = file->profile.of[PROFILE_TIME];
    if (fk_pprof_is_ours(file)) {
        builder->naming.tells_files_apart = false; /* that was done before it was saved */
        fk_pprof_read_saved_facts(file);
    } else if (duration && duration <= FK_MAX_TIME) {
        builder->profile->extent = (fk_extent){true, 0, (int64_t)duration};
    }
    if (time)
        builder->profile->recorded_at = (int64_t)(time / 1000000000);
}

static void read_pprof(fk_reader *reader)
{
    pprof_reader self = {.reader = reader};
    fk_buffer bytes = {0};
    fk_read_bytes(reader, &bytes, UINT64_MAX);
    fk_text rest = fk_buffer_text(&bytes);
    fk_pprof_open(&self.file, reader, rest);
    read_facts(&self.file);
    add_columns(&self);
    self.labels = (pprof_labels){&self.file, ((const pprof_state *)reader->state)->label};
    self.batch = (fk_batch){&reader->stacks.profile->tree, (size_t)reader->options->threads};
    self.nodes = fk_alloc(MAX_WAITING, sizeof *self.nodes);
    self.stacks = fk_pprof_stacks_new(&self.file);
    for (pprof_field field; fk_pprof_take_field(&self.file, &rest, &field);)
        if (field.number == PROFILE_SAMPLE)
            read_sample(&self, field.bytes);
    finish_batch(&self);
    sort_waiting_by_time(&self);
    add_waiting(&self);
    if (!fk_has_failed(reader)) {
        reader->records += self.columns.count;
        fk_pprof_show_change(reader);
        fk_warn_of_no_counts(reader);
    }

    fk_pprof_stacks_free(self.stacks);
    fk_pprof_finish_labels(&self.labels);
    fk_pprof_close(&self.file);
    fk_batch_free(&self.batch);
    free(self.nodes);
    free(self.waiting.items);
    free(self.columns.items);
    free(self.locations.items);
    free(self.values.items);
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
    .how_to_get_lines = "its locations have none, so record with debug information, and give "
                        "--binary if the program has moved",
    .naming = &fk_native_naming,
    .state_size = sizeof(pprof_state),
    .options = options,
    .recognise = fk_pprof_recognise,
    .begin = fk_begin_addresses,
    .read = read_pprof,
    .release = fk_release_addresses,
    .is_binary = true,
};
