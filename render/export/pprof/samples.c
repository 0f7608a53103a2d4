/* Samples are sorted by their stack and then their labels. That makes the bytes the same however
 * the profile was read, and lets gzip store a stack once for all its samples. */
#include "render/export/pprof/samples.h"

#include "render/export/pprof/locations.h"

/* One metric's part of a sample. */
typedef struct row {
    fk_count value;
    int64_t time;
    const fk_thread *thread;
    const fk_text *tags;
    uint32_t rank, column; /* the first is its stack's place in the order */
} row;

typedef FK_ARRAY(row) rows;

/* pprof's values are whole. Rounding the running sum keeps the total. */
typedef struct column {
    fk_count value, sum, rounded_sum;
} column;

typedef struct sample_writer {
    const fk_profile *profile;
    pprof_stream *stream;
    const int64_t *scales;
    column *columns;
    bool has_rounded;
    fk_buffer sample, part;
} sample_writer;

static int by_labels(const row *a, const row *b)
{
    if (a->rank != b->rank)
        return FK_COMPARE(a->rank, b->rank);
    if (a->thread != b->thread)
        return a->thread && b->thread ? fk_compare(fk_table_key(a->thread), fk_table_key(b->thread))
               : a->thread            ? 1
                                      : -1;
    if (a->tags != b->tags)
        return a->tags && b->tags ? fk_compare(*a->tags, *b->tags) : a->tags ? 1 : -1;
    return FK_COMPARE(a->time, b->time);
}

static int in_file_order(const void *first, const void *second)
{
    const row *a = first, *b = second;
    int order = by_labels(a, b);
    return order                    ? order
           : a->column != b->column ? FK_COMPARE(a->column, b->column)
                                    : FK_COMPARE(a->value, b->value);
}

/* What its samples leave of a stack's count gets a row without labels. */
static void add_rows(rows *list, const fk_profile *profile, uint32_t column, const uint32_t *ranks)
{
    const fk_metric *metric = fk_pprof_column(profile, column);
    fk_count *logged = fk_alloc_zeroed(fk_stack_count(profile), sizeof *logged);
    for (fk_sample_cursor at = fk_first_sample(&metric->samples); fk_next_sample(&at);) {
        const fk_sample *sample = &at.sample;
        logged[sample->stack] += sample->value;
        FK_PUSH(*list,
                (row){sample->value, sample->time,
                      sample->thread ? profile->threads.list.items[sample->thread - 1] : NULL,
                      sample->tags ? &profile->tags.texts.items[sample->tags - 1] : NULL,
                      ranks[sample->stack], column});
    }
    for (size_t stack = 0; stack < fk_stack_count(profile); stack++) {
        fk_count count = fk_column_at(&metric->column, stack);
        if (count > logged[stack] || (!count && profile->metrics.count == 1))
            FK_PUSH(*list, (row){count - logged[stack], FK_NO_TIME, .rank = ranks[stack],
                                 .column = column});
    }
    free(logged);
}

static rows list_rows(const fk_profile *profile, const uint32_t *stacks)
{
    uint32_t *ranks = fk_alloc(fk_stack_count(profile), sizeof *ranks);
    for (uint32_t rank = 0; rank < fk_stack_count(profile); rank++)
        ranks[stacks[rank]] = rank;
    rows list = {0};
    for (uint32_t column = 0; column < profile->metrics.count; column++)
        add_rows(&list, profile, column, ranks);
    free(ranks);
    FK_SORT(list, in_file_order);
    return list;
}

/* Rows with the same labels make one sample. Two of one metric stay two where their number or
 * their lengths matter. */
static const row *take_values(sample_writer *self, const row *first, const row *end)
{
    for (size_t i = 0; i < self->profile->metrics.count; i++)
        self->columns[i].value = 0;
    const row *next = first;
    for (; next < end && !by_labels(first, next); next++) {
        fk_count *value = &self->columns[next->column].value;
        const fk_metric_info *info = &fk_pprof_column(self->profile, next->column)->info;
        if (*value && (next->time != FK_NO_TIME || (info->is_period && !info->is_pooled)))
            break;
        *value += next->value;
    }
    return next;
}

static void put_values(sample_writer *self)
{
    bool is_rounded = false;
    for (size_t i = 0; i < self->profile->metrics.count; i++) {
        column *of = &self->columns[i];
        fk_count scaled = of->value * self->scales[i], previous = of->rounded_sum;
        uint64_t whole;
        if (!fk_as_whole(scaled, &whole)) {
            of->sum += scaled;
            of->rounded_sum = fk_count_round(of->sum);
            whole = (uint64_t)((of->rounded_sum - previous) / FK_ONE);
            is_rounded = self->has_rounded = true;
        }
        fk_put_varint(&self->part, whole);
    }
    fk_pprof_put_message(&self->sample, SAMPLE_VALUE, &self->part);
    for (size_t i = 0; is_rounded && i < self->profile->metrics.count; i++) {
        fk_put_string(&self->part, i ? " " : "");
        fk_put_count(&self->part, self->columns[i].value);
    }
    if (is_rounded)
        fk_pprof_put_message(&self->sample, SAMPLE_EXACT_VALUES, &self->part);
}

static void put_label(sample_writer *self, fk_text key, fk_text text, int64_t number, fk_text unit)
{
    fk_pprof_put_string(self->stream, &self->part, LABEL_KEY, key);
    fk_pprof_put_string(self->stream, &self->part, LABEL_STRING, text);
    fk_pprof_put_string(self->stream, &self->part, LABEL_UNIT, unit);
    fk_pprof_put_number(&self->part, LABEL_NUMBER, (uint64_t)number);
    fk_pprof_put_message(&self->sample, SAMPLE_LABEL, &self->part);
}

static void put_known(sample_writer *self, const char *key, fk_text text)
{
    if (text.length)
        put_label(self, fk_text_of(key), text, 0, FK_TEXT(""));
}

static void put_labels(sample_writer *self, const row *of, fk_text root)
{
    put_known(self, PPROF_ROOT, root);
    if (of->thread) {
        put_known(self, PPROF_THREAD_NAME, of->thread->name);
        put_known(self, PPROF_THREAD_ID, of->thread->id);
        put_known(self, PPROF_PROCESS_NAME, of->thread->process_name);
        put_known(self, PPROF_PROCESS_ID, of->thread->process_id);
    }
    for (fk_text tags = of->tags ? *of->tags : FK_TEXT(""); tags.length;) {
        fk_tag tag = fk_take_tag(&tags);
        if (tag.is_number)
            put_label(self, tag.key, FK_TEXT(""), strtoll(tag.value.data, NULL, 10), tag.unit);
        else
            put_label(self, tag.key, tag.value, 0, FK_TEXT(""));
    }
    if (of->time != FK_NO_TIME)
        put_label(self, FK_TEXT(PPROF_TIME), FK_TEXT(""), of->time, FK_TEXT("nanoseconds"));
}

/* The thread that the format puts under its stacks. As a frame, pprof would take it for a
 * function. */
static fk_text thread_root(const fk_walk *walk)
{
    const fk_profile *profile = walk->profile;
    fk_name frame =
        walk->path.count ? fk_tree_node(&profile->tree, walk->path.items[0])->name : FK_EMPTY_NAME;
    return fk_locations_kinds(&profile->locations, frame) & FK_THREAD_LABEL
               ? fk_frame_text(profile, frame)
               : FK_TEXT("");
}

bool fk_pprof_put_samples(pprof_stream *stream, const fk_profile *profile, const int64_t *scales,
                          bool is_by_thread)
{
    sample_writer self = {profile, stream, scales,
                          fk_alloc_zeroed(profile->metrics.count, sizeof(column))};
    pprof_locations locations = fk_pprof_locations_start(profile, stream);
    uint32_t *stacks = fk_order_stacks(profile, FK_ORDER_NAME, 1);
    rows list = list_rows(profile, stacks);
    fk_walk walk = fk_walk_along(profile, stacks, fk_stack_count(profile));
    fk_buffer ids = {0};
    size_t next = 0;
    for (uint32_t rank = 0; !stream->output->error && fk_walk_next(&walk); rank++) {
        fk_text root = is_by_thread ? FK_TEXT("") : thread_root(&walk);
        fk_pprof_put_stack(&locations, &self.part, &walk, root.length ? 1 : 0);
        fk_pprof_put_message(fk_cleared(&ids), SAMPLE_LOCATION, &self.part);
        while (next < list.count && list.items[next].rank == rank) {
            const row *first = &list.items[next];
            next = (size_t)(take_values(&self, first, list.items + list.count) - list.items);
            fk_put(&self.sample, fk_buffer_text(&ids));
            put_values(&self);
            put_labels(&self, first, root);
            fk_pprof_put_message(&stream->fields, PROFILE_SAMPLE, &self.sample);
            fk_pprof_pace(stream);
        }
    }

    fk_pprof_locations_finish(&locations);
    fk_walk_free(&walk);
    free(stacks);
    free(list.items);
    free(self.columns);
    fk_buffer_free(&ids);
    fk_buffer_free(&self.sample);
    fk_buffer_free(&self.part);
    return self.has_rounded;
}
