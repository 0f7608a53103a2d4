/* From heaptrack's traces to named stacks. */
#include "collapse/heaptrack/heaptrack.h"

/* The frames that one address stands for, leaf first, once they have been worked out. */
typedef struct address_frames {
    uint32_t first, count;
    bool starts_stack;
} address_frames;

typedef struct namer {
    fk_reader *reader;
    const ht_recording *recording;
    address_frames *addresses;
    fk_frames frames;
    bool *is_placed;            /* for each trace */
    FK_ARRAY(uint32_t) pending; /* traces */
} namer;

/* What lies below these is the same for every stack. */
static bool is_stop_name(fk_text function)
{
    static const char *const names[] = {"main", "__libc_start_main",
                                        "__static_initialization_and_destruction_0", NULL};
    return fk_any(fk_is, function, names);
}

static void push_call(const namer *self, const ht_address *address, uint32_t number)
{
    const fk_text *strings = self->recording->strings.items;
    ht_call call = self->recording->calls.items[address->first_call + number];
    fk_builder *builder = &self->reader->stacks;
    fk_text name = strings[call.function];
    builder->naming.is_leaf = number == 0;
    fk_push_location(builder, &(fk_location){{name, name, strings[call.file]},
                                             call.line,
                                             number + 1 < address->call_count ? FK_INLINED : 0,
                                             strings[address->module],
                                             .address = address->value});
}

static bool call_starts_stack(const namer *self, const ht_address *address, uint32_t number)
{
    const ht_recording *recording = self->recording;
    return is_stop_name(
        recording->strings.items[recording->calls.items[address->first_call + number].function]);
}

static const address_frames *frames_at(namer *self, uint32_t number)
{
    address_frames *known = &self->addresses[number];
    if (known->count)
        return known;

    const ht_address *address = &self->recording->addresses.items[number];
    if (self->reader->compat) { /* with inlined calls upside down */
        known->starts_stack = call_starts_stack(self, address, 0);
        for (uint32_t i = address->call_count; i-- > 0;)
            push_call(self, address, i);
    } else {
        for (uint32_t i = 0; i < address->call_count && !known->starts_stack; i++) {
            push_call(self, address, i);
            known->starts_stack = call_starts_stack(self, address, i);
        }
    }
    fk_frames *pushed = &self->reader->stacks.frames;
    known->first = (uint32_t)self->frames.count;
    known->count = (uint32_t)pushed->count;
    for (size_t i = 0; i < pushed->count; i++)
        FK_PUSH(self->frames, pushed->items[i]);
    pushed->count = 0;
    return known;
}

static fk_node_id node_of_trace(namer *self, uint32_t trace)
{
    ht_trace *traces = self->recording->traces.items, place = {.node = FK_ROOT, .depth = 0};
    for (; self->is_placed[trace] || traces[trace].address; trace = traces[trace].parent) {
        if (self->is_placed[trace]) {
            place = traces[trace];
            break;
        }
        FK_PUSH(self->pending, trace);
        if (frames_at(self, traces[trace].address)->starts_stack)
            break;
    }
    while (self->pending.count) {
        trace = self->pending.items[--self->pending.count];
        const address_frames *frames = &self->addresses[traces[trace].address];
        if (!fk_check_depth(&self->reader->stacks, place.depth + frames->count))
            continue;
        place.depth += frames->count;
        for (uint32_t i = frames->count; i-- > 0;)
            place.node = fk_tree_child(&self->reader->stacks.profile->tree, place.node,
                                       self->frames.items[frames->first + i]);
        traces[trace] = place;
        self->is_placed[trace] = true;
    }
    return place.node;
}

static void add_cost(namer *self, const ht_site *site, size_t metric, int64_t cost)
{
    fk_reader *reader = self->reader;
    if (metric == FK_NOWHERE || cost <= 0 || fk_has_failed(reader))
        return;
    fk_node_id node = node_of_trace(self, site->trace);
    if (node == FK_ROOT && !(reader->compat && site->trace))
        fk_push_frame(&reader->stacks, reader->compat ? FK_TEXT("??") : FK_TEXT("[unknown]"));
    reader->stacks.metric = metric;
    fk_add_count(&reader->stacks, fk_take_frames(&reader->stacks, node), fk_whole((uint64_t)cost));
}

/* From the last moment back, each takes what its site has counted since. */
static void add_moments(namer *self, ht_recording *recording, const size_t metrics[HT_COST_COUNT])
{
    for (size_t i = recording->moments.count; i-- > 0;) {
        const ht_moment *moment = &recording->moments.items[i];
        ht_site *site = &recording->sites.items[moment->site];
        fk_set_time(&self->reader->stacks, moment->time);
        add_cost(self, site, metrics[HT_ALLOCATIONS],
                 site->costs[HT_ALLOCATIONS] - moment->allocations);
        add_cost(self, site, metrics[HT_TEMPORARY], site->costs[HT_TEMPORARY] - moment->temporary);
        site->costs[HT_ALLOCATIONS] = moment->allocations;
        site->costs[HT_TEMPORARY] = moment->temporary;
    }
    fk_set_time(&self->reader->stacks, FK_NO_TIME);
}

void fk_heaptrack_add_stacks(fk_reader *reader, ht_recording *recording,
                             const size_t metrics[HT_COST_COUNT])
{
    namer self = {.reader = reader,
                  .recording = recording,
                  .addresses = fk_alloc_zeroed(recording->addresses.count, sizeof(address_frames)),
                  .is_placed = fk_alloc_zeroed(recording->traces.count, sizeof(bool))};
    add_moments(&self, recording, metrics);
    for (size_t i = 0; i < recording->sites.count; i++) {
        const ht_site *site = &recording->sites.items[i];
        for (ht_cost cost = HT_PEAK; cost < HT_COST_COUNT; cost++)
            add_cost(&self, site, metrics[cost], site->costs[cost]);
    }
    free(self.addresses);
    free(self.is_placed);
    free(self.frames.items);
    free(self.pending.items);
}
