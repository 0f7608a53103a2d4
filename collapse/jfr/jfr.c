/* Java Flight Recorder files, from the JDK or async-profiler. */
#include "collapse/format.h"
#include "collapse/jfr/first_weights.h"
#include "collapse/jfr/leaks.h"
#include "collapse/jfr/tiers.h"
#include "collapse/runtime.h"

#include <inttypes.h>
#include <limits.h>

/* How many events wait to be counted together. */
enum { MAX_PENDING = 1 << 18 };

#define NO_METRIC UINT32_MAX

typedef struct jfr_reader {
    fk_reader *reader;
    fk_builder *builder;
    jfr_metrics metrics;
    uint32_t best; /* the metric of the least rank that has had events so far, or NO_METRIC */
    jfr_first_weights first_weights;
    jfr_heap heap;
    fk_batch batch;
    jfr_tallies tallies;
    FK_ARRAY(fk_reading) heap_sizes; /* before and after each garbage collection */

    bool is_cut;
    uint64_t cut_at;
    uint64_t stackless;                   /* events whose stack trace is not in their chunk */
    uint64_t left_out;                    /* the same in a chunk that was not finished */
    uint64_t timed_samples, lost_samples; /* of cpu-time */
    uint64_t lost_buffers;
    uint64_t java_samples, native_samples, busy_native_samples;

    /* Of the current chunk. */
    jfr_chunk chunk;
    jfr_stacks stacks;
    FK_ARRAY(jfr_counted) pending;
} jfr_reader;

static jfr_metric *metric_at(const jfr_reader *self, uint32_t metric)
{
    return &self->metrics.list.items[metric];
}

static void note_metric(jfr_reader *self, uint32_t metric)
{
    jfr_metric *noted = metric_at(self, metric);
    if (noted->has_events)
        return;
    noted->number = fk_add_metric(self->builder, &noted->info);
    noted->has_events = true;
    if (self->best == NO_METRIC || noted->info.rank < metric_at(self, self->best)->info.rank)
        self->best = metric;
}

/* The default is known only at the end, so whichever leads at the time is counted. */
static bool wants(const jfr_reader *self, uint32_t metric)
{
    return metric_at(self, metric)->is_asked_for ||
           (!self->builder->request->metric && metric == self->best);
}

static fk_node_id known_node(const jfr_counted *event)
{
    return event->stack && event->stack->kind == JFR_MEANS_STACK ? event->stack->meaning : FK_ROOT;
}

/* FK_ROOT if the event is to be left out. */
static fk_node_id node_of(jfr_reader *self, const jfr_counted *event)
{
    const jfr_constant *known = event->stack;
    bool is_missing = known ? known->kind != JFR_MEANS_STACK : event->trace.number != 0;
    if (is_missing && !self->chunk.is_finished) {
        self->left_out++;
        return FK_ROOT;
    }
    self->stackless += is_missing && !known;
    fk_node_id node = self->reader->compat
                          ? fk_jfr_place(&self->tallies, &self->stacks, event)
                          : fk_or_no_stack(self->builder, known ? known->meaning : FK_ROOT);
    if (event->class == FK_NO_NAME)
        return node;
    node = fk_tree_child(&self->builder->profile->tree, node, event->class);
    if (self->reader->compat)
        fk_jfr_tally_class(&self->tallies, node);
    return node;
}

static int by_time(const void *first, const void *second)
{
    const jfr_counted *a = first, *b = second;
    return a->time != b->time ? FK_COMPARE(a->time, b->time)
                              : FK_COMPARE((uintptr_t)a->trace.start, (uintptr_t)b->trace.start);
}

static void count_pending(jfr_reader *self)
{
    fk_builder *builder = self->builder;
    if (builder->profile->is_timeline) /* each thread's events are written in runs */
        FK_SORT(self->pending, by_time);
    fk_jfr_find_stacks(&self->stacks, self->pending.items, self->pending.count);
    for (size_t i = 0; i < self->pending.count && !fk_has_failed(self->reader); i++) {
        const jfr_counted *event = &self->pending.items[i];
        if (i + 3 * JFR_AHEAD < self->pending.count) {
            __builtin_prefetch(event[3 * JFR_AHEAD].stack);
            fk_prefetch_counts(builder, known_node(&event[2 * JFR_AHEAD]),
                               known_node(&event[JFR_AHEAD]));
        }
        builder->thread = event->thread;
        builder->time = event->time;
        builder->metric = metric_at(self, event->metric)->number;
        self->timed_samples += event->metric == JFR_CPU_TIME;
        bool is_free = event->metric == JFR_MALLOC_LEAKED;
        fk_node_id node = is_free ? FK_ROOT : node_of(self, event);
        if ((is_free || (node && event->metric == JFR_MALLOC)) && wants(self, JFR_MALLOC_LEAKED))
            fk_jfr_note_heap_event(
                &self->heap,
                (jfr_heap_event){event->address, event->time, event->weight, event->thread, node});
        if (node && wants(self, event->metric))
            fk_add_count(builder, node, fk_whole(event->weight));
    }
    self->pending.count = 0;
}

/* Events of every metric say how long the recording is. */
static int64_t note_time(jfr_reader *self, uint32_t metric, const jfr_record *event,
                         uint64_t weight)
{
    const fk_metric_info *info = &metric_at(self, metric)->info;
    bool is_of_heap = metric == JFR_MALLOC || metric == JFR_MALLOC_LEAKED;
    bool is_wanted = fk_wants_times(self->builder) || self->builder->profile->is_timeline;
    if (!is_of_heap && (fk_is_level(info) || !is_wanted))
        return FK_NO_TIME;
    int64_t time = fk_jfr_time_of(&self->chunk, event);
    if (info->is_span && weight < FK_MAX_TIME)
        fk_set_time(self->builder, fk_time_after(time, (int64_t)weight));
    if (!fk_is_level(info))
        fk_set_time(self->builder, time);
    return time;
}

/* The JDK samples a thread in native code whether it runs or waits, so only a name can tell. */
static void tally_sample(jfr_reader *self, uint32_t metric, const jfr_record *event)
{
    static const char *const waits[] = {"wait",   "Wait",    "poll",   "Poll",  "accept",
                                        "Accept", "read",    "Read",   "recv",  "receive",
                                        "select", "connect", "kevent", "sleep", NULL};
    self->java_samples += metric == JFR_CPU;
    self->native_samples += metric == JFR_NATIVE;
    if (metric == JFR_NATIVE && !fk_any(fk_contains, fk_jfr_leaf_name(&self->stacks, event), waits))
        self->busy_native_samples++;
}

static void note_event(jfr_reader *self, const jfr_kind *kind, const jfr_record *event,
                       uint64_t weight)
{
    uint32_t metric = fk_jfr_metric_of(&self->chunk, kind, event);
    tally_sample(self, metric, event);
    if (kind->weight == JFR_WEIGHT && !self->reader->compat)
        weight = fk_jfr_weight_within(&self->first_weights, event);
    bool is_free = metric == JFR_MALLOC_LEAKED;
    if (!is_free)
        note_metric(self, metric);
    if (metric == JFR_MALLOC)
        note_metric(self, JFR_MALLOC_LEAKED);
    int64_t time = note_time(self, metric, event, weight);
    if (!weight ||
        !(wants(self, metric) || (metric == JFR_MALLOC && wants(self, JFR_MALLOC_LEAKED))))
        return;

    unsigned mark = !self->reader->compat ? 0 : kind->lacks_tlab ? FK_KERNEL : FK_JIT;
    jfr_counted counted = {.weight = is_free ? 0 : weight,
                           .time = time,
                           .address = event->of[JFR_ADDRESS].number,
                           .metric = metric};
    if (!is_free) {
        counted.trace = event->of[JFR_STACK];
        /* The JDK's stack for a traced method ends in its caller. */
        bool is_trace = metric >= JFR_KNOWN_METRICS && strcmp(kind->name, "jdk.MethodTrace") == 0;
        counted.class = is_trace ? fk_jfr_method_name(&self->stacks, event)
                                 : fk_jfr_class_name(&self->stacks, event, mark);
        counted.thread = fk_wants_threads(self->builder)
                             ? fk_jfr_thread(&self->stacks, event->of[JFR_THREAD])
                             : NULL;
    }
    FK_PUSH(self->pending, counted);
    if (self->pending.count == MAX_PENDING && !self->builder->profile->is_timeline)
        count_pending(self);
}

static void read_event(jfr_reader *self, const jfr_type *type, const jfr_kind *kind, fk_text fields,
                       jfr_record *event)
{
    fk_cursor at = {fields};
    fk_jfr_take_value(&at, type, event);
    uint64_t weight = kind ? fk_jfr_weight_of(&self->chunk, kind, event) : 0;
    if (at.has_overrun || weight > INT64_MAX)
        JFR_FAIL(&self->chunk, fields.data, "an event is too short, or its weight is impossible");
    else if (kind)
        note_event(self, kind, event, weight);
    else if (event->of[JFR_SIZE].field)
        FK_PUSH(self->heap_sizes,
                (fk_reading){fk_jfr_time_of(&self->chunk, event),
                             fk_whole(FK_MIN(event->of[JFR_SIZE].number, INT64_MAX))});
    else
        self->lost_samples += event->of[JFR_SAMPLES].number;
}

static void read_events(jfr_reader *self)
{
    const jfr_chunk *chunk = &self->chunk;
    jfr_kind *kinds = fk_jfr_kinds(chunk, &self->metrics);
    const jfr_type *losses = fk_jfr_type_named(chunk, "jdk.CPUTimeSamplesLost");
    const jfr_type *heap_sizes = fk_jfr_type_named(chunk, "jdk.GCHeapSummary");
    const jfr_type *overflows = fk_jfr_type_named(chunk, "jdk.DataLoss");
    self->lost_buffers += overflows ? overflows->events : 0;

    fk_text rest = fk_jfr_events(chunk);
    jfr_record record;
    const jfr_type *previous = NULL;
    for (jfr_event event; !fk_has_failed(self->reader) && fk_jfr_take_event(&rest, &event);) {
        const jfr_type *type = fk_jfr_type(chunk, event.type_id);
        const jfr_kind *kind = type ? &kinds[type - chunk->types.items] : NULL;
        if (!kind || (!kind->name && type != losses && type != heap_sizes))
            continue;
        if (type != previous) /* events of one type fill in the same fields */
            record = (jfr_record){0};
        previous = type;
        read_event(self, type, type == losses || type == heap_sizes ? NULL : kind, event.fields,
                   &record);
    }
    free(kinds);
}

static void read_chunk(jfr_reader *self)
{
    if (!self->chunk.is_finished && !self->is_cut) {
        self->is_cut = true;
        self->cut_at = self->chunk.position + self->chunk.bytes.length;
    }
    self->stacks = (jfr_stacks){&self->chunk, self->builder, &self->batch};
    fk_jfr_stacks_start(&self->stacks);
    fk_jfr_find_first_weights(&self->first_weights, &self->chunk);
    read_events(self);
    count_pending(self);
    fk_jfr_tally_chunk(&self->tallies, &self->stacks);
    fk_jfr_settle_heap(&self->heap);
    fk_jfr_stacks_free(&self->stacks);
}

/* Times count from the first sample, so a reading outside the samples' time moves to its edge. The
 * last of the early ones is the level at the start, and so must come after the others. */
static void add_heap_sizes(const jfr_reader *self)
{
    fk_builder *builder = self->builder;
    fk_extent extent = builder->profile->extent;
    const fk_reading *sizes = self->heap_sizes.items, *end = sizes + self->heap_sizes.count;
    int64_t last_early = INT64_MIN;
    for (const fk_reading *size = sizes; size < end; size++)
        last_early = size->time <= extent.first ? FK_MAX(last_early, size->time) : last_early;
    for (const fk_reading *size = sizes; extent.is_known && size < end; size++) {
        int64_t earliest = extent.first + (size->time == last_early);
        builder->time = FK_MIN(FK_MAX(size->time, earliest), extent.last);
        fk_add_reading(builder, FK_TEXT("java-heap"), size->value);
    }
}

static void report_cut(const jfr_reader *self)
{
    fk_reader *reader = self->reader;
    if (!self->builder->added && (self->left_out || self->best == NO_METRIC)) {
        fk_reader_fail_at(reader, self->cut_at,
                          "the Flight Recorder file is cut short, before any stack was saved");
        return;
    }
    fk_buffer *loss = fk_cleared(&reader->scratch);
    if (self->left_out)
        fk_put_format(loss, "; left out %" PRIu64 " event%s whose stack was not saved",
                      self->left_out, fk_plural(self->left_out));
    fk_reader_warn(reader, FK_CUT_SHORT,
                   "it is cut short at byte %" PRIu64 ", as when a recording is killed%s",
                   self->cut_at, fk_buffer_string(loss));
}

/* The chunks of one recording may come as files, and need not each have every kind of event. */
static void add_absent_metric(const jfr_reader *self)
{
    const char *asked = self->builder->request->metric;
    fk_metric_info info = {.rank = UINT_MAX, .is_absent = true};
    FK_SET_FIELD(info.name, fk_text_of(asked ? asked : "cpu"));
    for (size_t i = 0; i < self->metrics.list.count; i++) {
        const jfr_metric *metric = &self->metrics.list.items[i];
        if (metric->has_events &&
            (!asked || fk_asks_for_metric(self->builder->request, metric->info.name)))
            return;
    }
    fk_add_metric(self->builder, &info);
}

static void report_native_samples(const jfr_reader *self)
{
    uint64_t all = self->java_samples + self->native_samples;
    const char *asked = self->builder->request->metric;
    if (!self->java_samples || self->native_samples <= self->java_samples ||
        (asked && !fk_asks_for_metric(self->builder->request, "cpu")))
        return;
    unsigned share = (unsigned)(100 * self->native_samples / all);
    if (self->busy_native_samples > self->java_samples)
        fk_diagnose(self->reader,
                    (fk_diagnostic){FK_LEFT_OUT, share,
                                    "see them with --metric native, or record with async-profiler"},
                    "%u%% of the samples are in native code, which the metric cpu leaves out",
                    share);
    else if (!asked)
        fk_reader_remark(self->reader,
                         "%u%% of the samples are of threads that wait in native code; see those "
                         "with --metric native",
                         share);
}

static void report(const jfr_reader *self)
{
    fk_reader *reader = self->reader;
    if (self->is_cut)
        report_cut(self);
    if (reader->options->has_several_files)
        add_absent_metric(self);
    else if (self->best == NO_METRIC) {
        fk_reader_fail(reader, "the Flight Recorder file has no samples, allocations or locks; "
                               "record for longer, or with settings=profile");
        return;
    }
    if (self->best != NO_METRIC)
        self->builder->profile->metrics.items[metric_at(self, self->best)->number].info.is_default =
            true;
    report_native_samples(self);
    reader->records += !fk_has_failed(reader);
    if (self->stackless)
        fk_reader_warn(reader, FK_BROKEN_STACKS,
                       "it lacks the stack trace of %" PRIu64 " event%s: see [no stack]",
                       self->stackless, fk_plural(self->stackless));
    unsigned lost_share = (unsigned)fk_percent(self->lost_samples,
                                               (fk_count)self->lost_samples + self->timed_samples);
    if (self->lost_samples && wants(self, JFR_CPU_TIME))
        fk_diagnose(reader, (fk_diagnostic){FK_LOST_SAMPLES, FK_MAX(lost_share, 1)},
                    "the JVM lost %" PRIu64 " sample%s of cpu-time", self->lost_samples,
                    fk_plural(self->lost_samples));
    if (self->lost_buffers)
        fk_reader_warn(reader, FK_LOST_SAMPLES,
                       "the JVM lost events %" PRIu64 " time%s, as its buffers were full",
                       self->lost_buffers, fk_plural(self->lost_buffers));
    if (!reader->options->has_several_files)
        fk_warn_of_no_counts(reader);
}

static void read_jfr(fk_reader *reader)
{
    jfr_reader self = {reader, &reader->stacks, fk_jfr_known_metrics(&reader->stacks), NO_METRIC};
    jfr_source source = {0};
    self.batch = (fk_batch){&reader->stacks.profile->tree, (size_t)reader->options->threads};
    reader->stacks.has_thread_roots = reader->compat;
    while (fk_jfr_next_chunk(reader, &source, &self.chunk)) {
        read_chunk(&self);
        fk_jfr_chunk_free(&self.chunk);
    }
    fk_buffer_free(&source.bytes);
    free(self.pending.items);
    fk_batch_free(&self.batch);
    reader->stacks.metric = metric_at(&self, JFR_MALLOC_LEAKED)->number;
    fk_jfr_add_leaks(&self.heap, self.builder);
    fk_jfr_mark_tiers(&self.tallies, self.builder);
    /* In a sum, each file would have a curve of its own. */
    if (self.heap_sizes.count && !reader->options->has_several_files)
        add_heap_sizes(&self);
    free(self.heap_sizes.items);
    if (!fk_has_failed(reader))
        report(&self);
    free(self.metrics.list.items);
    fk_map_free(&self.first_weights.threads);
}

static bool recognise_jfr(fk_text head)
{
    return fk_equal(fk_head(head, JFR_MAGIC.length), JFR_MAGIC);
}

const fk_format fk_jfr_format = {
    .summary = "a Java Flight Recorder file",
    .example = "java -XX:StartFlightRecording=filename=app.jfr,settings=profile -jar app.jar\n"
               "stackcollapse-jfr app.jfr | flamegraph --colors java > cpu.svg",
    .how_to_get_lines = "compile without -g:none, and record again",
    .naming = &fk_jfr_naming,
    .compat_naming = &fk_compat_jfr_naming,
    .recognise = recognise_jfr,
    .read = read_jfr,
    .survives_cut = true,
    .is_binary = true,
};
