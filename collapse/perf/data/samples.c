#include "collapse/perf/data/samples.h"

/* The first batches are small, so that the naming thread starts early on what takes it longest:
 * opening the files. */
enum { FIRST_BATCH_FRAMES = 1 << 10, BATCH_DOUBLINGS = 6 };

typedef struct held_sample {
    pd_entry entry;
    pd_stack stack;
} held_sample;

/* What a thread's later records will complete. */
typedef struct pd_unfinished {
    FK_ARRAY(held_sample) deferred;
    held_sample leaving; /* the sample from when it left the processor */
    bool has_left;
} unfinished;

static void send_batch(pd_sampler *self)
{
    const pd_machine *machine = self->locator->machine;
    for (; self->locations_sent < machine->codes.locations.count; self->locations_sent++)
        FK_PUSH(self->batch->locations, (pd_spelt_location){*fk_perf_location(
                                            &machine->codes, (uint32_t)self->locations_sent)});
    self->batch->kernel = machine->kernel_identity;
    fk_relay_pass(self->relay, self->batch);
    self->batch = NULL;
    self->batches++;
}

static void emit(pd_sampler *self, pd_entry entry, const pd_stack *stack)
{
    size_t limit = (size_t)FIRST_BATCH_FRAMES << FK_MIN(self->batches, BATCH_DOUBLINGS);
    if (!self->batch) {
        self->batch = fk_alloc_zeroed(1, sizeof *self->batch);
        FK_RESERVE(self->batch->entries, limit * sizeof(uint32_t) / sizeof entry + 1);
        FK_RESERVE(self->batch->frames, limit);
    }
    pd_frames *frames = &self->batch->frames;
    entry.depth = (uint32_t)stack->frames.count;
    entry.flaw = stack->flaw;
    FK_PUSH(self->batch->entries, entry);
    FK_RESERVE(*frames, frames->count + entry.depth);
    if (entry.depth)
        memcpy(frames->items + frames->count, stack->frames.items,
               entry.depth * sizeof *frames->items);
    frames->count += entry.depth;
    size_t size = frames->count + self->batch->entries.count * sizeof entry / sizeof *frames->items;
    if (size >= limit)
        send_batch(self);
}

static unfinished *unfinished_of(pd_thread *thread)
{
    if (!thread->unfinished)
        thread->unfinished = fk_alloc_zeroed(1, sizeof(unfinished));
    return thread->unfinished;
}

static void hold(held_sample *held, pd_entry entry, const pd_stack *stack)
{
    pd_frames frames = {held->stack.frames.items, 0, held->stack.frames.capacity};
    for (size_t i = 0; i < stack->frames.count; i++)
        FK_PUSH(frames, stack->frames.items[i]);
    *held = (held_sample){entry, *stack};
    held->stack.frames = frames;
}

static void emit_or_defer(pd_sampler *self, pd_thread *thread, pd_entry entry,
                          const pd_stack *stack)
{
    if (!stack->is_deferred) {
        emit(self, entry, stack);
        return;
    }
    unfinished *rest = unfinished_of(thread);
    FK_PUSH(rest->deferred, (held_sample){0});
    hold(&FK_LAST(rest->deferred), entry, stack);
}

/* Passes on all the thread's deferred samples. Those with this cookie get `chain` first. */
static void complete_deferred(pd_sampler *self, pd_thread *thread, uint64_t cookie,
                              const fk_cursor *chain)
{
    unfinished *rest = thread->unfinished;
    for (size_t i = 0; rest && i < rest->deferred.count; i++) {
        held_sample *held = &rest->deferred.items[i];
        if (chain && held->stack.cookie == cookie)
            fk_perf_complete_stack(self->locator, thread, held->entry.time, *chain, &held->stack);
        emit(self, held->entry, &held->stack);
        free(held->stack.frames.items);
    }
    if (rest)
        rest->deferred.count = 0;
}

static void end_wait(pd_sampler *self, pd_thread *thread, uint64_t time)
{
    unfinished *rest = thread->unfinished;
    if (!rest || !rest->has_left)
        return;
    rest->has_left = false;
    pd_entry entry = rest->leaving.entry;
    entry.is_wait = true;
    entry.weight = time - entry.time;
    if (time > entry.time)
        emit_or_defer(self, thread, entry, &rest->leaving.stack);
}

static void finish_thread(pd_sampler *self, pd_thread *thread)
{
    if (!thread->unfinished)
        return;
    complete_deferred(self, thread, 0, NULL);
    free(thread->unfinished->deferred.items);
    free(thread->unfinished->leaving.stack.frames.items);
    free(thread->unfinished);
    thread->unfinished = NULL;
}

/* Such an event has a sample each time that a thread leaves the processor. */
static bool marks_switches(pd_recording *recording, pd_event *event)
{
    fk_text name = fk_perf_event_name(recording, event);
    bool is_counter = fk_starts_with(name, "context-switches") || fk_is(name, "cs") ||
                      fk_starts_with(name, "cs:") || fk_starts_with(name, "cs/");
    return fk_starts_with(name, "sched:sched_switch") || (is_counter && event->period == 1);
}

bool fk_perf_has_waits(pd_recording *recording)
{
    bool has_stacks = false, has_switches = false;
    for (size_t i = 0; i < recording->events.count; i++) {
        has_stacks |= marks_switches(recording, &recording->events.items[i]);
        has_switches |= recording->events.items[i].logs_switches;
    }
    return has_stacks && has_switches;
}

static void add_sample_of(pd_sampler *self, pd_thread *thread, const pd_sample *sample,
                          pd_event *event, uint64_t weight)
{
    pd_entry entry = {fk_perf_who(thread),
                      fk_perf_event_name(self->recording, event),
                      sample->time,
                      weight,
                      .is_tracepoint = fk_perf_is_tracepoint(event),
                      .has_time = sample->event->fields & PD_TIME};
    emit_or_defer(self, thread, entry, &self->stack);
    /* The idle thread waits whenever there is work, and one that has exited does so for ever. */
    if (self->wants_waits && marks_switches(self->recording, event) && thread->who.tid > 0 &&
        !thread->has_exited) {
        hold(&unfinished_of(thread)->leaving, entry, &self->stack);
        thread->unfinished->has_left = true;
    }
}

/* Each counter of a group that has moved gives a sample, weighted by how far. One that threads
 * inherit counts for each by itself. */
static void add_counters(pd_sampler *self, pd_thread *thread, const pd_sample *sample)
{
    fk_cursor counters = {sample->counters, self->recording->is_big_endian};
    for (uint64_t id, total; fk_perf_take_counter(sample->event, &counters, &id, &total);) {
        uint64_t key[] = {id, sample->event->is_inherited ? (uint32_t)sample->tid : 0};
        uint64_t *last = FK_MAP_ENTRY(&self->totals, FK_KEY(key), uint64_t);
        if (total < *last && sample->event->is_inherited) /* a new thread has the same id */
            *last = 0;
        pd_event *event = fk_perf_event_by_id(self->recording, id);
        if (event && total > *last)
            add_sample_of(self, thread, sample, event, total - *last);
        *last = total;
    }
}

static bool handle_sample(pd_sampler *self, pd_record record)
{
    pd_sample sample;
    if (!fk_perf_parse_sample(self->recording, record, &sample))
        return false;
    self->samples++;
    if (!sample.event) {
        self->samples_of_no_event++;
        return true;
    }
    if (sample.time <= INT64_MAX) /* perf gives the sums of waits a time that sorts last */
        self->last_time = FK_MAX(self->last_time, sample.time);
    pd_thread *thread = fk_perf_thread(self->locator->machine, sample.pid, sample.tid);
    fk_perf_find_stack(self->locator, thread, &sample, record.misc & PD_MODE_MASK, &self->stack);
    if (sample.counters.length)
        add_counters(self, thread, &sample);
    else
        add_sample_of(self, thread, &sample, sample.event, sample.period);
    return true;
}

static bool handle_other(pd_sampler *self, pd_record record)
{
    enum { SWITCHES_OUT = 1 << 13, WERE_FILTERED = 1 << 15 };
    pd_machine *machine = self->locator->machine;
    fk_cursor *at = &record.body;
    pd_sample identity;
    fk_perf_parse_identity(self->recording, &record, &identity);
    self->last_time = FK_MAX(self->last_time, identity.time);
    if (record.type == PD_LOST) {
        fk_take_u64(at); /* the event's id */
        self->lost_records += fk_take_u64(at);
    } else if (record.type == PD_THROTTLE) {
        self->throttles++;
    } else if (record.type == PD_LOST_SAMPLES) {
        self->lost_samples += record.misc & WERE_FILTERED ? 0 : fk_take_u64(at);
    } else if (record.type == PD_CALLCHAIN_DEFERRED) {
        uint64_t cookie = fk_take_u64(at);
        fk_cursor chain = {fk_take_items(at, fk_take_u64(at), sizeof(uint64_t)), at->is_big_endian};
        complete_deferred(self, fk_perf_thread(machine, identity.pid, identity.tid), cookie,
                          &chain);
    } else if (record.type == PD_SWITCH || record.type == PD_SWITCH_CPU_WIDE) {
        if (!(record.misc & SWITCHES_OUT))
            end_wait(self, fk_perf_thread(machine, identity.pid, identity.tid), identity.time);
    } else {
        if (record.type == PD_EXIT)
            finish_thread(self, fk_perf_thread(machine, identity.pid, identity.tid));
        return fk_perf_follow(machine, record);
    }
    return !at->has_overrun;
}

bool fk_perf_handle_record(void *context, pd_record record, fk_log *log)
{
    pd_sampler *self = context;
    if (!(record.type == PD_SAMPLE ? handle_sample(self, record) : handle_other(self, record)))
        return fk_fail(log, "the recording is damaged: a %s is too short for its fields",
                       record.type == PD_SAMPLE ? "sample" : "record");
    return !self->locator->failure.error[0] || fk_fail(log, "%s", self->locator->failure.error);
}

void fk_perf_sampler_finish(pd_sampler *self)
{
    FK_EACH(pd_thread, thread, &self->locator->machine->threads) {
        end_wait(self, thread, self->last_time); /* it was still waiting when the recording ended */
        finish_thread(self, thread);
    }
    if (self->batch)
        send_batch(self);
    free(self->stack.frames.items);
    fk_map_free(&self->totals);
}
