/* Chrome's Trace Event JSON, folded to self time in microseconds, or by its samples. */
#include "collapse/chrome/trace.h"
#include "collapse/format.h"
#include "collapse/runtime.h"
#include "core/hash.h"
#include "core/in_order.h"
#include "core/thread.h"

#include <inttypes.h>

typedef struct chrome_state {
    bool counters;
    fk_table maxima; /* of those */
} chrome_state;

/* A label is FK_EMPTY_NAME until the trace gives one. */
typedef struct process {
    fk_name label;
    size_t number; /* from 1, as they first appeared */
} process;

typedef struct thread {
    const process *process;
    size_t number;
    fk_text pid, tid;
    fk_name label;
    FK_ARRAY(trace_mark) marks;
    FK_ARRAY(uint32_t) open_sources; /* among the marks */
    FK_ARRAY(trace_sample) samples;
} thread;

/* A profile of V8's, which may come in pieces from a thread other than the one that it is of. */
typedef struct sampled {
    const thread *owner;
    v8_profile profile;
} sampled;

enum { RECENT_THREADS = 64, RECENT_NAMES = 1024 };

typedef struct chrome_reader {
    fk_reader *reader;
    chrome_state *state;
    fk_table processes, threads; /* of the current run, by pid, and by pid and tid */
    fk_table profiles;           /* the same, of sampled, by pid and id */
    trace_frames frames;
    fk_json json;
    trace_repairs repairs;
    uint64_t spans, untimed, gaps, async_spans, endless;
    bool has_samples, has_time;
    bool has_sampled_time, has_untimed_samples;

    /* By the hash of a tid, and of a name. */
    thread *recent_threads[RECENT_THREADS];
    fk_name recent_names[RECENT_NAMES];
} chrome_reader;

/* Most names come again and again, and are their frame's text as they stand. */
static fk_name frame_name(chrome_reader *self, fk_text text)
{
    fk_builder *stacks = &self->reader->stacks;
    fk_name *recent = &self->recent_names[fk_hash(text) % RECENT_NAMES];
    if (text.length && fk_equal(fk_frame_text(stacks->profile, *recent), text))
        return *recent;
    fk_buffer *name = fk_cleared(&self->reader->scratch);
    fk_trace_put_on_one_line(name, text);
    fk_name frame = fk_text_frame(stacks, fk_buffer_text(name));
    if (fk_equal(fk_frame_text(stacks->profile, frame), text))
        *recent = frame;
    return frame;
}

static process *process_of(chrome_reader *self, const trace_event *event)
{
    process *found = FK_TABLE_ENTRY(&self->processes, event->pid, process);
    if (!found->number)
        found->number = fk_table_count(&self->processes);
    return found;
}

static thread *thread_of(chrome_reader *self, const trace_event *event)
{
    thread **recent = &self->recent_threads[fk_hash(event->tid) % RECENT_THREADS];
    if (*recent && fk_equal((*recent)->tid, event->tid) && fk_equal((*recent)->pid, event->pid))
        return *recent;
    fk_buffer *key = fk_cleared(&self->reader->scratch);
    fk_put(key, event->pid);
    fk_put_byte(key, '\0');
    fk_put(key, event->tid);
    thread *found = FK_TABLE_ENTRY(&self->threads, fk_buffer_text(key), thread);
    if (!found->process)
        *found = (thread){process_of(self, event), fk_table_count(&self->threads),
                          fk_head(fk_table_key(found), event->pid.length),
                          fk_tail(fk_table_key(found), event->pid.length + 1)};
    return *recent = found;
}

static void add_mark(chrome_reader *self, const trace_event *event)
{
    /* clang sums up each kind of span again, on threads of its own. */
    bool is_summary =
        event->phase == 'X' && event->has_average && fk_starts_with(event->name, "Total ");
    self->endless += event->phase == 'X' && !event->has_duration;
    if (is_summary || (event->phase == 'X' && !event->has_duration))
        return;
    if (!event->has_time) {
        self->untimed++;
        return;
    }
    trace_mark mark = {.start = event->time, .name = FK_NO_NAME};
    mark.end = event->phase == 'B'   ? TRACE_BEGIN
               : event->phase == 'E' ? TRACE_END
                                     : event->time + FK_MAX(event->duration, 0);
    if (event->name.length || event->phase != 'E')
        mark.name = frame_name(self, event->name.length ? event->name : FK_TEXT("[unnamed]"));

    thread *owner = thread_of(self, event);
    mark.position = (uint32_t)owner->marks.count;
    FK_PUSH(owner->marks, mark);
    self->spans++;
}

/* clang 19 and later write the span of an #include as an async pair, the two next to each other. */
static void add_source_mark(chrome_reader *self, const trace_event *event)
{
    thread *owner = thread_of(self, event);
    if (!event->has_time) {
        self->untimed++;
    } else if (event->phase == 'b') {
        trace_event begin = *event;
        begin.phase = 'B';
        FK_PUSH(owner->open_sources, (uint32_t)owner->marks.count);
        add_mark(self, &begin);
    } else if (owner->open_sources.count) {
        trace_mark *mark =
            &owner->marks.items[owner->open_sources.items[--owner->open_sources.count]];
        mark->end = FK_MAX(event->time, mark->start);
    } else {
        self->repairs.ignored++;
    }
}

static void add_profile(chrome_reader *self, const trace_event *event)
{
    bool is_whole = fk_is(event->name, "CpuProfile"), is_start = fk_is(event->name, "Profile");
    if (!is_whole && !(event->phase == 'P' && (is_start || fk_is(event->name, "ProfileChunk"))))
        return;
    const thread *writer = thread_of(self, event);
    fk_buffer *key = fk_cleared(&self->reader->scratch);
    fk_put_format(key, "%zu %zu ", writer->process->number,
                  is_whole ? (size_t)self->reader->records : 0);
    fk_put(key, event->id);
    sampled *found = FK_TABLE_ENTRY(&self->profiles, fk_buffer_text(key), sampled);
    found->owner = is_start || !found->owner ? writer : found->owner;
    fk_v8_append(&found->profile, event->profile);
    self->has_samples |= event->profile->samples.count > 0;
}

static void add_sample(chrome_reader *self, const trace_event *event)
{
    thread *owner = thread_of(self, event);
    FK_PUSH(owner->samples, fk_trace_sample(&self->frames, &self->reader->stacks, event));
    self->has_samples = self->has_untimed_samples = true;
}

static void add_label(chrome_reader *self, const trace_event *event)
{
    fk_name label = frame_name(self, event->label);
    if (fk_is(event->name, "process_name"))
        process_of(self, event)->label = label;
    else if (fk_is(event->name, "thread_name"))
        thread_of(self, event)->label = label;
}

static void on_event(void *context, const trace_event *event)
{
    chrome_reader *self = context;
    self->reader->records++;
    if (self->state->counters || (event->phase == 'C' && fk_wants_times(&self->reader->stacks)))
        fk_trace_add_counters(
            self->reader, event,
            self->state->counters ? &((chrome_state *)self->reader->file_state)->maxima : NULL);
    else if (event->phase == 'B' || event->phase == 'E' || event->phase == 'X')
        add_mark(self, event);
    else if (event->phase == 'M')
        add_label(self, event);
    else if ((event->phase == 'b' || event->phase == 'e') && fk_is(event->category, "Source"))
        add_source_mark(self, event);
    else if (event->phase == 'b' || event->phase == 'S')
        self->async_spans++;
    else if (event->phase == 'P' && (event->frame.length || event->stack.length ||
                                     !(event->profile || fk_starts_with(event->name, "Profile"))))
        add_sample(self, event);
    else if (event->profile)
        add_profile(self, event);
}

static void on_stack_frames(void *context)
{
    chrome_reader *self = context;
    fk_trace_read_frames(&self->frames, self->reader, &self->json);
}

static void enter_thread(fk_builder *stacks, const thread *owner)
{
    const fk_profile *profile = stacks->profile;
    stacks->thread = fk_find_thread(
        stacks, (fk_thread){owner->tid, fk_frame_text(profile, owner->label), owner->pid,
                            fk_frame_text(profile, owner->process->label)});
}

static const fk_metric_info self_time = {
    .name = "time", .measure = "microseconds", .unit = FK_MICROSECONDS, .is_span = true};

static const fk_metric_info sampled_time = V8_TIME_METRIC("sampled-time");

/* The threads that have marks. The spans of later ones are found while one is folded. */
typedef struct folding {
    chrome_reader *chrome;
    FK_ARRAY(thread *) threads;
} folding;

typedef struct paired {
    const thread *owner;
    trace_spans spans;
} paired;

static void find_spans(void *context, void *item, size_t number)
{
    paired *found = item;
    thread *owner = ((folding *)context)->threads.items[number];
    *found = (paired){owner, fk_trace_find_spans(owner->marks.items, owner->marks.count)};
    owner->marks.items = NULL;
}

static bool fold_spans(void *context, void *item)
{
    chrome_reader *self = ((folding *)context)->chrome;
    const paired *found = item;
    fk_reader *reader = self->reader;
    uint64_t added = reader->stacks.added;
    self->repairs.ignored += found->spans.repairs.ignored;
    self->repairs.force_closed += found->spans.repairs.force_closed;
    self->repairs.unclosed += found->spans.repairs.unclosed;
    self->repairs.cut += found->spans.repairs.cut;
    reader->stacks.metric = fk_add_metric(&reader->stacks, &self_time);
    enter_thread(&reader->stacks, found->owner);
    fk_trace_fold_spans(&reader->stacks, &found->spans);
    self->has_time |= reader->stacks.added > added;
    return !fk_has_failed(reader);
}

static void leave_spans(void *context, void *item, size_t lane)
{
    (void)context, (void)lane;
    fk_trace_spans_free(&((paired *)item)->spans);
}

/* Whether to count samples, which are the default for as long as no span has had a length. */
static bool choose_samples(chrome_reader *self)
{
    fk_builder *stacks = &self->reader->stacks;
    if (!self->has_samples || fk_has_failed(self->reader))
        return false;
    stacks->metric = fk_add_metric(stacks, &fk_samples_metric);
    return fk_wants_metric(stacks, &fk_samples_metric) || fk_wants_metric(stacks, &sampled_time) ||
           (!stacks->request->metric && !self->has_time);
}

/* A trace may have lost events, or be cut, and is read all the same. */
static void fold_samples(chrome_reader *self)
{
    fk_reader *reader = self->reader;
    bool is_wanted = choose_samples(self);
    uint64_t unseen_gaps = 0;
    fk_json verdict = {0};
    fk_call_table blank = {&reader->stacks, &verdict,
                           .gaps = is_wanted ? &self->gaps : &unseen_gaps};
    fk_call_table calls = blank;
    fk_trace_link_frames(&self->frames, &calls);
    FK_EACH(thread, owner, &self->threads) {
        if (!is_wanted || !owner->samples.count)
            continue;
        enter_thread(&reader->stacks, owner);
        fk_trace_fold_samples(&calls, owner->samples.items, owner->samples.count);
    }
    fk_call_table_free(&calls);
    FK_EACH(sampled, next, &self->profiles) {
        calls = blank;
        bool is_timed = fk_v8_is_timed(&next->profile);
        size_t time_metric = is_timed ? fk_add_metric(&reader->stacks, &sampled_time) : FK_NOWHERE;
        self->has_sampled_time |= is_timed;
        self->has_untimed_samples |= !is_timed && next->profile.samples.count > 1;
        if (is_wanted) {
            enter_thread(&reader->stacks, next->owner);
            fk_v8_fold(&next->profile, &calls, time_metric);
        }
        fk_call_table_free(&calls);
        fk_v8_free(&next->profile);
    }
    fk_table_free(&self->profiles);
    if (verdict.status)
        fk_reader_fail_at(reader, verdict.error_byte, "%s", verdict.error);
}

/* Each process's threads together, and otherwise as they first appeared. */
static int by_process(const void *first, const void *second)
{
    const thread *a = *(const thread *const *)first, *b = *(const thread *const *)second;
    return a->process != b->process ? FK_COMPARE(a->process->number, b->process->number)
                                    : FK_COMPARE(a->number, b->number);
}

static void fold_threads(chrome_reader *self)
{
    enum { MARKS_WORTH_A_THREAD = 20000 };
    folding all = {self};
    size_t marks = 0;
    FK_EACH(thread, next, &self->threads) {
        if (next->marks.count)
            FK_PUSH(all.threads, next);
        marks += next->marks.count;
    }
    FK_SORT(all.threads, by_process);
    size_t threads =
        marks < MARKS_WORTH_A_THREAD ? 1 : fk_thread_count((size_t)self->reader->options->threads);
    fk_run_in_order(&(fk_stages){sizeof(paired), &all, find_spans, fold_spans, leave_spans},
                    all.threads.count, threads);
    free(all.threads.items);
}

static void on_end_run(void *context)
{
    chrome_reader *self = context;
    if (!fk_has_failed(self->reader))
        fold_threads(self);
    fold_samples(self);
    FK_EACH(thread, next, &self->threads) {
        free(next->marks.items);
        free(next->open_sources.items);
        free(next->samples.items);
    }
    memset(self->recent_threads, 0, sizeof self->recent_threads);
    fk_table_free(&self->threads);
    fk_table_free(&self->processes);
}

static void report(const chrome_reader *self)
{
    fk_reader *reader = self->reader;
    const trace_repairs *r = &self->repairs;
    if (r->ignored || r->force_closed || r->unclosed || r->cut)
        fk_reader_warn(reader, FK_BROKEN_STACKS,
                       "spans that do not nest: %" PRIu64
                       " ignored (an end without a begin), %" PRIu64
                       " force-closed with their parent, %" PRIu64 " unclosed, %" PRIu64
                       " cut at their parent's end",
                       r->ignored, r->force_closed, r->unclosed, r->cut);
    if (self->untimed && !self->spans)
        fk_reader_fail(reader, "no event has a usable ts: a number of microseconds, below 2^62 ns");
    else if (self->untimed)
        fk_reader_warn(reader, FK_LEFT_OUT, "left out %" PRIu64 " event%s with no usable ts",
                       self->untimed, fk_plural(self->untimed));
    if (self->gaps)
        fk_reader_warn(reader, FK_BROKEN_STACKS,
                       "its samples refer to %" PRIu64 " frame%s that it lacks: see [unknown]",
                       self->gaps, fk_plural(self->gaps));
    if (self->state->counters)
        return;
    if (self->async_spans)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_LEFT_OUT, .is_minor = self->spans || self->has_samples},
                    "left out %" PRIu64 " async span%s, as those are no thread's time",
                    self->async_spans, fk_plural(self->async_spans));
    if (self->endless)
        fk_diagnose(reader, (fk_diagnostic){FK_LEFT_OUT, .is_minor = true},
                    "left out %" PRIu64 " X event%s without a dur", self->endless,
                    fk_plural(self->endless));
    if (self->spans || self->has_samples)
        fk_warn_of_no_counts(reader);
    else if (reader->records && !self->untimed)
        fk_reader_remark(
            reader,
            "it has no B, E or X events, so it folds to nothing; --counters shows its counters");
}

static void read_chrome(fk_reader *reader)
{
    chrome_reader self = {.reader = reader, .state = reader->state};
    fk_builder *stacks = &reader->stacks;
    stacks->profile->roots_at_processes = true;
    stacks->metric = fk_add_metric(stacks, &self_time);
    fk_trace_read_json(reader, &self.json,
                       &(trace_listener){on_event, on_stack_frames, on_end_run, &self});
    fk_trace_settle_counter_names(&stacks->profile->counters, sizeof(fk_counter));
    fk_trace_settle_maxima(&((chrome_state *)reader->file_state)->maxima);
    if (fk_has_failed(reader))
        return;
    const fk_metric_info *of_samples =
        self.has_sampled_time && !self.has_untimed_samples ? &sampled_time : &fk_samples_metric;
    size_t chosen =
        fk_add_metric(stacks, self.has_samples && !self.has_time ? of_samples : &self_time);
    stacks->profile->metrics.items[chosen].info.is_default = true;
    report(&self);
}

/* The last resort for JSON, when no key has given another format away. */
static bool recognise_chrome(fk_text head)
{
    /* In a long file, other keys may come before the events and fill the head. */
    static const char *const keys[] = {"\"ph\"", "\"traceEvents\"", "\"stackFrames\"", NULL};
    bool may_have_events = fk_any(fk_contains, head, keys) || head.length > FK_HEAD_SIZE / 2;
    do
        head = fk_trim_start(head);
    while (fk_take_prefix(&head, "["));
    return may_have_events && fk_take_prefix(&head, "{") &&
           fk_starts_with(fk_trim_start(head), "\"");
}

static bool tabulate_counters(void *opaque, const fk_run *run, fk_profile *sum, uint64_t records,
                              fk_log *log)
{
    (void)sum, (void)records;
    chrome_state *state = opaque;
    if (state->counters && !run->options->table)
        return fk_fail(
            log,
            "these options give a table, not stacks; print it with stackcollapse-chrome-tracing");
    if (state->counters)
        fk_trace_tabulate_counters(&state->maxima, run->options->table);
    return true;
}

static bool keep_counters(void *all, const void *file, bool is_counted)
{
    if (is_counted)
        fk_trace_merge_counters(&((chrome_state *)all)->maxima,
                                &((const chrome_state *)file)->maxima);
    return true;
}

static bool begin_chrome(void *state, const fk_run *run, fk_log *log)
{
    const fk_load_options *load = run->options;
    bool selects = fk_selects_time(&load->request) || fk_leaves_threads_out(&load->request);
    return !((const chrome_state *)state)->counters || !selects ||
           fk_fail(log, "--counters is about the whole trace, so it cannot go with --since, "
                        "--until or --only-thread; flamekit info gives the peaks within a range");
}

static void release_chrome(void *state)
{
    fk_table_free(&((chrome_state *)state)->maxima);
}

static const fk_option options[] = {
    {"counters", FK_FLAG, offsetof(chrome_state, counters), NULL,
     "print each counter's maximum, in place of stacks", FK_SELECTS},
    {0},
};

const fk_format fk_chrome_tracing_format = {
    .summary = "a Chrome trace",
    .example = "clang -ftime-trace -c slow.cpp\n"
               "stackcollapse-chrome-tracing slow.json | flamegraph --unit us > compile.svg",
    .state_size = sizeof(chrome_state),
    .naming = &fk_v8_naming,
    .options = options,
    .recognise = recognise_chrome,
    .json_keys = (const char *const[]){"traceEvents", "stackFrames", "samples.sf", NULL},
    .begin = begin_chrome,
    .read = read_chrome,
    .keep_file = keep_counters,
    .finish = tabulate_counters,
    .release = release_chrome,
    .survives_cut = true,
};
