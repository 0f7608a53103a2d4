#include "collapse/perf/data/folding.h"

#include "collapse/perf/names.h"
#include "collapse/perf/options.h"

#include <inttypes.h>

const fk_metric_info fk_off_cpu_metric = {.name = "off-cpu",
                                          .measure = "off-cpu",
                                          .meaning = FK_WAITING,
                                          .unit = FK_NANOSECONDS,
                                          .colors = "io",
                                          .title = "Time off the processor",
                                          .is_span = true};

/* How far a stack had got, with one more of its locations. */
typedef struct step {
    uint32_t location;
    fk_node_id node;
    uint32_t depth;
    pd_unnamed unnamed;
} step;

/* A thread's stacks mostly start as its last one did, so that is kept, root first. */
typedef struct recent_thread {
    pd_who who;
    const fk_thread *thread;
    bool is_java;
    FK_ARRAY(step) steps; /* the first is the root's own */
} recent_thread;

enum { RECENT_THREADS = 64 };

struct pd_folder {
    fk_reader *reader;
    pd_health *health;
    fk_perf_event_chooser events;
    FK_ARRAY(pd_spelt_location) locations; /* by number */
    FK_ARRAY(pd_named) named[2];           /* likewise; Java's threads have names of their own */
    fk_frames names;
    recent_thread recent[RECENT_THREADS];
};

pd_folder *fk_perf_folder_new(fk_reader *reader, pd_health *health)
{
    pd_folder *self = fk_alloc(1, sizeof *self);
    *self = (pd_folder){reader, health, {reader, &((fk_perf_options *)reader->state)->events}};
    reader->stacks.has_thread_roots = reader->stacks.is_in_time_order = true;
    fk_start_perf_naming(reader);
    return self;
}

void fk_perf_folder_free(pd_folder *self)
{
    fk_share_events(&self->events);
    for (size_t i = 0; i < RECENT_THREADS; i++)
        free(self->recent[i].steps.items);
    free(self->locations.items);
    free(self->named[0].items);
    free(self->named[1].items);
    free(self->names.items);
    free(self);
}

/* As perf prints it: "main.c:12", or the module's name where there is no line. */
static void add_source_line(fk_reader *reader, const pd_code *code, const fk_location *at)
{
    fk_buffer text = {0};
    if (at->line)
        fk_put_format(&text, "%.*s:%u", FK_SHOW(fk_base_name(at->function.file)),
                      (unsigned)at->line);
    else if (!fk_starts_with(code->label, "["))
        fk_put(&text, fk_base_name(code->label));
    fk_add_to_last_name(reader, fk_buffer_text(&text));
    fk_buffer_free(&text);
}

static void push_function(fk_reader *reader, const pd_location *location,
                          const pd_function *function, bool is_java)
{
    const fk_perf_options *options = reader->state;
    const pd_code *code = location->code;
    fk_location at = function->at;
    at.address = location->address;
    char address[17] = "";
    if (options->addrs)
        snprintf(address, sizeof address, "%" PRIx64, location->address + location->is_return);
    fk_perf_frame frame = {fk_text_of(address),
                           at.function.name.length ? at.function.name : FK_TEXT("[unknown]"),
                           code->kind == PD_PROGRAM ? FK_TEXT("[bpf]") : code->label};
    if (function->is_final)
        fk_push_name(&reader->stacks, fk_spelt_frame(&reader->stacks, at.function.name, &at));
    else if (fk_push_perf_frame(reader, &frame, at, is_java) && options->srcline)
        add_source_line(reader, code, &at);
}

void fk_perf_push_location(fk_reader *reader, const pd_spelt_location *spelt, bool is_java)
{
    for (uint32_t i = 0; i < spelt->count; i++)
        push_function(reader, &spelt->location, spelt->functions[i], is_java);
}

pd_identity fk_perf_identify(fk_reader *reader, const pd_who *who)
{
    fk_text comm = {who->comm, strnlen(who->comm, sizeof who->comm)};
    fk_text process = {who->process, strnlen(who->process, sizeof who->process)};
    char pid[12], tid[12];
    snprintf(pid, sizeof pid, "%d", (int)who->pid);
    snprintf(tid, sizeof tid, "%d", (int)who->tid);
    fk_name root = fk_perf_root(reader, comm, fk_text_of(pid), fk_text_of(tid));
    return (pd_identity){fk_find_thread(&reader->stacks, (fk_thread){fk_text_of(tid), comm,
                                                                     fk_text_of(pid), process}),
                         root, fk_is_java_thread(comm)};
}

/* Moves the frames that were pushed from number `first` on to the names. */
static pd_named keep_pushed(pd_folder *self, size_t first)
{
    fk_frames *pushed = &self->reader->stacks.frames;
    pd_named kept = {(uint32_t)self->names.count, (uint32_t)(pushed->count - first), true};
    for (size_t i = first; i < pushed->count; i++)
        FK_PUSH(self->names, pushed->items[i]);
    pushed->count = first;
    return kept;
}

/* Where frames show no address, a function has the same ones at all its locations. */
static void push_shared_frames(pd_folder *self, const pd_spelt_location *spelt, bool is_java)
{
    fk_builder *stacks = &self->reader->stacks;
    for (uint32_t i = 0; i < spelt->count; i++) {
        pd_named *known = &spelt->functions[i]->frames[is_java];
        if (!known->is_named) {
            size_t first = stacks->frames.count;
            push_function(self->reader, &spelt->location, spelt->functions[i], is_java);
            *known = keep_pushed(self, first);
        }
        for (uint32_t n = 0; n < known->count; n++)
            fk_push_name(stacks, self->names.items[known->first + n]);
    }
}

static pd_named names_at(pd_folder *self, uint32_t number, bool is_java)
{
    while (self->named[is_java].count <= number)
        FK_PUSH(self->named[is_java], (pd_named){0});
    pd_named *known = &self->named[is_java].items[number];
    if (known->is_named)
        return *known;

    const fk_perf_options *options = self->reader->state;
    if (options->addrs || fk_wants_detail(&self->reader->stacks, FK_DETAIL_ALL))
        fk_perf_push_location(self->reader, &self->locations.items[number], is_java);
    else
        push_shared_frames(self, &self->locations.items[number], is_java);
    return *known = keep_pushed(self, 0);
}

static recent_thread *thread_of(pd_folder *self, const pd_who *who)
{
    recent_thread *recent = &self->recent[(uint32_t)who->tid % RECENT_THREADS];
    if (recent->steps.count && memcmp(&recent->who, who, sizeof *who) == 0)
        return recent;

    fk_tree *tree = &self->reader->stacks.profile->tree;
    pd_identity identity = fk_perf_identify(self->reader, who);
    recent->who = *who;
    recent->thread = identity.thread;
    recent->is_java = identity.is_java;
    recent->steps.count = 0;
    FK_PUSH(recent->steps, (step){.node = identity.root == FK_NO_NAME
                                              ? FK_ROOT
                                              : fk_tree_child(tree, FK_ROOT, identity.root)});
    return recent;
}

static step step_into(pd_folder *self, step from, uint32_t location, bool is_java)
{
    fk_builder *stacks = &self->reader->stacks;
    pd_named named = names_at(self, location, is_java);
    step to = {location, from.node, from.depth + named.count, from.unnamed};
    if (!fk_check_depth(stacks, to.depth))
        return from;
    for (uint32_t i = named.count; i-- > 0;)
        to.node =
            fk_tree_child(&stacks->profile->tree, to.node, self->names.items[named.first + i]);
    fk_perf_note_unnamed(&to.unnamed, self->locations.items[location].location.code);
    return to;
}

/* `frames` are leaf first. */
static const step *follow_stack(pd_folder *self, recent_thread *thread, const uint32_t *frames,
                                size_t count)
{
    size_t shared = 1;
    while (count && shared < thread->steps.count &&
           thread->steps.items[shared].location == frames[count - 1])
        shared++, count--;
    FK_RESERVE(thread->steps, shared + count);
    step *steps = thread->steps.items;
    for (; count; shared++)
        steps[shared] = step_into(self, steps[shared - 1], frames[--count], thread->is_java);
    thread->steps.count = shared;
    return &steps[shared - 1];
}

static void fold_entry(pd_folder *self, const pd_entry *entry, const uint32_t *frames)
{
    fk_builder *stacks = &self->reader->stacks;
    const fk_perf_options *options = self->reader->state;
    fk_set_time(stacks,
                entry->has_time && entry->time < FK_MAX_TIME ? (int64_t)entry->time : FK_NO_TIME);
    stacks->is_in_time_order &= stacks->time != FK_NO_TIME;
    size_t metric = entry->is_wait ? fk_add_metric(stacks, &fk_off_cpu_metric)
                                   : fk_choose_event(&self->events, entry->event,
                                                     entry->is_tracepoint, entry->weight > 0);
    recent_thread *thread = metric == FK_NOWHERE ? NULL : thread_of(self, &entry->who);
    if (!thread || (thread->thread && thread->thread->is_left_out))
        return;

    const step *end = follow_stack(self, thread, frames, entry->depth);
    bool counts_once = !entry->weight || (options->events.counts_samples && !entry->is_wait);
    stacks->metric = metric;
    stacks->thread = thread->thread;
    fk_add_count(stacks, end->node, counts_once ? FK_ONE : fk_whole(entry->weight));
    /* Health is of what is shown, and not of the other metrics. */
    if (entry->is_wait ? fk_asks_for_metric(stacks->request, fk_off_cpu_metric.name)
                       : self->events.was_kept)
        fk_perf_note_health(self->health, entry->flaw, &end->unnamed);
}

void fk_perf_fold_batch(void *context, void *item)
{
    pd_folder *self = context;
    pd_batch *batch = item;
    for (size_t i = 0; i < batch->locations.count; i++)
        FK_PUSH(self->locations, batch->locations.items[i]);
    const uint32_t *frames = batch->frames.items;
    for (size_t i = 0; i < batch->entries.count && !fk_has_failed(self->reader); i++) {
        fold_entry(self, &batch->entries.items[i], frames);
        frames += batch->entries.items[i].depth;
    }
    fk_perf_batch_free(batch);
}
