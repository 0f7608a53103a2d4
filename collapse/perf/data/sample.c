#include "collapse/perf/data/sample.h"

enum { WORD = sizeof(uint64_t) };
enum { TIME_ENABLED = 1, TIME_RUNNING = 2, WITH_ID = 4, AS_GROUP = 8, WITH_LOST = 16 };
enum { BRANCHES_ARE_CALL_STACK = 1 << 11, WITH_HARDWARE_INDEX = 1 << 17, WITH_COUNTERS = 1 << 19 };

/* Each of these is a word long. */
static size_t size_of(uint64_t fields)
{
    return (size_t)__builtin_popcountll(fields) * WORD;
}

static uint64_t take_if(fk_cursor *at, uint64_t has_it)
{
    return has_it ? fk_take_u64(at) : 0;
}

static void take_ids(fk_cursor *at, pd_sample *sample)
{
    sample->pid = (int32_t)fk_take_u32(at);
    sample->tid = (int32_t)fk_take_u32(at);
}

/* Events may differ in their fields, but all have their id in the same place. */
static pd_event *event_of(const pd_recording *recording, const pd_record *record)
{
    uint64_t fields = recording->events.items[0].fields;
    if (recording->events.count == 1 || !(fields & (PD_ID | PD_IDENTIFIER)))
        return recording->events.items;
    fk_cursor at = record->body;
    if (record->type == PD_SAMPLE)
        fk_take_bytes(&at, fields & PD_IDENTIFIER
                               ? 0
                               : size_of(fields & (PD_IP | PD_TID | PD_TIME | PD_ADDR)));
    else
        fk_take_bytes(&at,
                      at.rest.length - WORD -
                          (fields & PD_IDENTIFIER ? 0 : size_of(fields & (PD_STREAM_ID | PD_CPU))));
    return fk_perf_event_by_id(recording, fk_take_u64(&at));
}

/* Takes a sample's fields as far as its time. */
static void take_start(fk_cursor *at, pd_sample *sample)
{
    uint64_t fields = sample->event->fields;
    take_if(at, fields & PD_IDENTIFIER);
    sample->ip = take_if(at, fields & PD_IP);
    if (fields & PD_TID)
        take_ids(at, sample);
    sample->time = take_if(at, fields & PD_TIME);
}

bool fk_perf_parse_identity(const pd_recording *recording, pd_record *record, pd_sample *sample)
{
    *sample = (pd_sample){.pid = -1, .tid = -1};
    if (!recording->events.count ||
        (record->type != PD_SAMPLE && !recording->events.items[0].marks_all_records))
        return true;
    fk_cursor at = record->body;
    sample->event = event_of(recording, record);
    if (record->type == PD_SAMPLE) {
        if (sample->event)
            take_start(&at, sample);
        return !at.has_overrun;
    }
    uint64_t fields = (sample->event ? sample->event : recording->events.items)->fields;
    size_t size =
        size_of(fields & (PD_TID | PD_TIME | PD_ID | PD_STREAM_ID | PD_CPU | PD_IDENTIFIER));
    record->body.rest = fk_take_bytes(&at, at.rest.length - size);
    if (fields & PD_TID)
        take_ids(&at, sample);
    sample->time = take_if(&at, fields & PD_TIME);
    return !at.has_overrun;
}

/* Only counters with ids can be told apart, so others are passed over. */
static fk_text take_counters(fk_cursor *at, uint64_t format)
{
    size_t times = size_of(format & (TIME_ENABLED | TIME_RUNNING));
    size_t each = WORD + size_of(format & (WITH_ID | WITH_LOST));
    uint64_t count = format & AS_GROUP ? fk_take_u64(at) : 1;
    fk_take_bytes(at, format & AS_GROUP ? times : 0);
    fk_text counters = fk_take_items(at, count, each + (format & AS_GROUP ? 0 : times));
    return fk_head(counters, format & WITH_ID ? counters.length : 0);
}

bool fk_perf_take_counter(const pd_event *event, fk_cursor *counters, uint64_t *id, uint64_t *total)
{
    uint64_t format = event->read_format;
    *total = fk_take_u64(counters);
    fk_take_bytes(counters,
                  format & AS_GROUP ? 0 : size_of(format & (TIME_ENABLED | TIME_RUNNING)));
    *id = fk_take_u64(counters);
    take_if(counters, format & WITH_LOST);
    return !counters->has_overrun;
}

static fk_text take_branches(fk_cursor *at, uint64_t flags)
{
    uint64_t count = fk_take_u64(at);
    take_if(at, flags & WITH_HARDWARE_INDEX);
    fk_text branches = fk_take_items(at, count, 3 * WORD);
    fk_take_items(at, flags & WITH_COUNTERS ? count : 0, WORD);
    return fk_head(branches, flags & BRANCHES_ARE_CALL_STACK ? branches.length : 0);
}

static void take_user_state(fk_cursor *at, pd_sample *sample)
{
    enum { ABI_64_BIT = 2 };
    const pd_event *event = sample->event;
    uint64_t abi = take_if(at, event->fields & PD_REGS_USER);
    fk_text registers = fk_take_bytes(at, abi ? size_of(event->user_registers) : 0);
    if (abi == ABI_64_BIT)
        sample->registers = registers;
    fk_text copy = fk_take_bytes(at, take_if(at, event->fields & PD_STACK_USER));
    uint64_t valid = take_if(at, copy.length);
    at->has_overrun |= valid > copy.length;
    sample->stack = fk_head(copy, valid);
    sample->is_stack_full = valid == copy.length;
}

/* From perf 6.16, a wait's thread, length and stack are in its raw data. The usual fields are of
 * whichever thread ran when it ended. */
static bool take_wait(fk_cursor raw, pd_sample *sample)
{
    take_ids(&raw, sample);
    sample->period = fk_take_u64(&raw);
    sample->callchain = fk_take_items(&raw, fk_take_u64(&raw), WORD);
    sample->ip = 0;
    return !raw.has_overrun;
}

bool fk_perf_parse_sample(const pd_recording *recording, pd_record record, pd_sample *sample)
{
    *sample = (pd_sample){.pid = -1, .tid = -1};
    if (!recording->events.count || !(sample->event = event_of(recording, &record)))
        return true;
    const pd_event *event = sample->event;
    fk_cursor *at = &record.body;
    take_start(at, sample);
    fk_take_bytes(at, size_of(event->fields & (PD_ADDR | PD_ID | PD_STREAM_ID | PD_CPU)));
    sample->period = event->fields & PD_PERIOD ? fk_take_u64(at) : event->period;
    if (event->fields & PD_READ)
        sample->counters = take_counters(at, event->read_format);
    sample->callchain = fk_take_items(at, take_if(at, event->fields & PD_CALLCHAIN), WORD);
    if (event->fields & PD_RAW) {
        fk_cursor raw = {fk_take_bytes(at, fk_take_u32(at)), at->is_big_endian};
        if (fk_perf_is_off_cpu(event) && !(event->fields & PD_CALLCHAIN) && !take_wait(raw, sample))
            return false;
    }
    if (event->fields & PD_BRANCH_STACK)
        sample->branches = take_branches(at, event->branch_flags);
    take_user_state(at, sample);
    return !at->has_overrun;
}
