#include "collapse/perf/data/recording.h"

#include <inttypes.h>

enum { HARDWARE, SOFTWARE, TRACEPOINT };
enum { BUILD_IDS = 2, HOST = 3, RELEASE = 4, ARCHITECTURE = 6, EVENT_NAMES = 12 };

/* The attributes' flags are bit-fields, which a big-endian machine fills from the top. */
static bool has_flag(const pd_recording *recording, uint64_t flags, unsigned bit)
{
    return flags >> (recording->is_big_endian ? 63 - bit : bit) & 1;
}

bool fk_perf_add_event(pd_recording *recording, fk_text attributes, fk_text ids)
{
    enum { FIRST_VERSION_SIZE = 64, MONOTONIC = 1 };
    enum {
        INHERIT = 1,
        EXCLUDE_USER = 4,
        EXCLUDE_KERNEL = 5,
        FREQUENCY = 10,
        ID_ALL = 18,
        USE_CLOCK = 25,
        SWITCHES = 26
    };
    /* The structure has grown over the years. What an old one lacks reads as zeros. */
    fk_cursor at = {attributes, recording->is_big_endian};
    pd_event event = {.type = fk_take_u32(&at)};
    fk_take_u32(&at); /* the size */
    event.config = fk_take_u64(&at);
    event.period = fk_take_u64(&at);
    event.fields = fk_take_u64(&at);
    event.read_format = fk_take_u64(&at);
    uint64_t flags = fk_take_u64(&at);
    fk_take_bytes(&at, 24); /* wake-ups and breakpoints */
    event.branch_flags = fk_take_u64(&at);
    event.user_registers = fk_take_u64(&at);
    fk_take_u32(&at); /* the size of the stack's copy, which each sample repeats */
    event.has_monotonic_clock =
        fk_take_u32(&at) == MONOTONIC && has_flag(recording, flags, USE_CLOCK);
    event.period = has_flag(recording, flags, FREQUENCY) ? 0 : event.period;
    event.is_inherited = has_flag(recording, flags, INHERIT);
    event.excludes_user = has_flag(recording, flags, EXCLUDE_USER);
    event.excludes_kernel = has_flag(recording, flags, EXCLUDE_KERNEL);
    event.marks_all_records = has_flag(recording, flags, ID_ALL);
    event.logs_switches = has_flag(recording, flags, SWITCHES);

    for (at.rest = ids; at.rest.length >= sizeof(uint64_t);) {
        uint64_t id = fk_take_u64(&at);
        *FK_MAP_ENTRY(&recording->event_numbers, FK_KEY(id), size_t) = recording->events.count;
    }
    FK_PUSH(recording->events, event);
    return attributes.length >= FIRST_VERSION_SIZE;
}

pd_event *fk_perf_event_by_id(const pd_recording *recording, uint64_t id)
{
    /* What perf makes up itself, such as the mappings that were there at the start, has id 0. */
    if (recording->events.count == 1 || !id)
        return recording->events.items;
    const size_t *number = FK_MAP_FIND(&recording->event_numbers, FK_KEY(id), size_t);
    return number ? &recording->events.items[*number] : NULL;
}

bool fk_perf_is_tracepoint(const pd_event *event)
{
    return event->type == TRACEPOINT;
}

static fk_text take_string(pd_recording *recording, fk_cursor *at)
{
    return fk_arena_copy(&recording->texts, fk_take_padded(at, fk_take_u32(at)));
}

static void add_build_id(pd_recording *recording, uint16_t misc, fk_cursor *at)
{
    enum { ID_ROOM = 20, HAS_LENGTH = 1 << 15 };
    fk_take_u32(at); /* the machine's pid */
    fk_text id = fk_take_bytes(at, ID_ROOM);
    size_t length = fk_take_u8(at);
    fk_take_bytes(at, 3);
    fk_text path = fk_take_padded(at, SIZE_MAX);
    /* The kernel goes by the path of its vmlinux, if perf found one. */
    if ((misc & PD_MODE_MASK) == PD_KERNEL_MODE && fk_starts_with(fk_base_name(path), "vmlinux"))
        path = FK_TEXT(PD_KERNEL_LABEL);
    if ((misc & PD_MODE_MASK) <= PD_USER_MODE) /* and not a guest's */
        *FK_MAP_ENTRY(&recording->build_ids, path, fk_text) =
            fk_arena_copy(&recording->texts, fk_head(id, misc & HAS_LENGTH ? length : ID_ROOM));
}

static void add_build_ids(pd_recording *recording, fk_cursor *at)
{
    while (at->rest.length) {
        fk_take_u32(at);
        uint16_t misc = fk_take_u16(at);
        uint64_t size = fk_take_u16(at);
        fk_cursor entry = {fk_take_bytes(at, size - PD_RECORD_HEADER_SIZE), at->is_big_endian};
        add_build_id(recording, misc, &entry);
    }
}

/* The events are listed in the order of their attributes. */
static void add_event_names(pd_recording *recording, fk_cursor *at)
{
    uint32_t count = fk_take_u32(at), attributes_size = fk_take_u32(at);
    for (uint32_t i = 0; i < count && !at->has_overrun; i++) {
        fk_take_bytes(at, attributes_size);
        uint32_t id_count = fk_take_u32(at);
        fk_text name = take_string(recording, at);
        fk_cursor ids = {fk_take_items(at, id_count, sizeof(uint64_t)), at->is_big_endian};
        pd_event *event = i < recording->events.count ? &recording->events.items[i] : NULL;
        if (id_count && count != recording->events.count)
            event = fk_perf_event_by_id(recording, fk_take_u64(&ids));
        if (event)
            event->name = name;
    }
}

bool fk_perf_wants_feature(uint64_t number)
{
    return number == BUILD_IDS || number == HOST || number == RELEASE || number == ARCHITECTURE ||
           number == EVENT_NAMES;
}

bool fk_perf_add_feature(pd_recording *recording, uint64_t number, fk_cursor at)
{
    if (!at.rest.length)
        return true;
    if (number == BUILD_IDS)
        add_build_ids(recording, &at);
    else if (number == EVENT_NAMES)
        add_event_names(recording, &at);
    else if (number == HOST)
        recording->host = take_string(recording, &at);
    else if (number == RELEASE)
        recording->release = take_string(recording, &at);
    else if (number == ARCHITECTURE)
        recording->architecture = take_string(recording, &at);
    return !at.has_overrun;
}

/* Only a tracepoint's number is enough to tell its event by. */
bool fk_perf_add_event_types(pd_recording *recording, fk_cursor at)
{
    enum { NAME_ROOM = 64 };
    while (at.rest.length) {
        uint64_t config = fk_take_u64(&at);
        fk_text name = fk_take_padded(&at, FK_MIN(at.rest.length, NAME_ROOM));
        for (size_t i = 0; i < recording->events.count; i++) {
            pd_event *event = &recording->events.items[i];
            if (event->type == TRACEPOINT && event->config == config && !event->name.length)
                event->name = fk_arena_copy(&recording->texts, name);
        }
    }
    return !at.has_overrun;
}

static bool add_piped_event(pd_recording *recording, fk_cursor at)
{
    enum { FIRST_VERSION_SIZE = 64 };
    fk_cursor sizes = at;
    fk_take_u32(&sizes);
    uint32_t size = fk_take_u32(&sizes);
    fk_text attributes = fk_take_bytes(&at, size ? size : FIRST_VERSION_SIZE);
    return fk_perf_add_event(recording, attributes, at.rest);
}

static bool update_event(pd_recording *recording, fk_cursor at)
{
    enum { NAME = 2 };
    uint64_t what = fk_take_u64(&at);
    pd_event *event = fk_perf_event_by_id(recording, fk_take_u64(&at));
    if (event && what == NAME)
        event->name = fk_arena_copy(&recording->texts, fk_take_padded(&at, SIZE_MAX));
    return !at.has_overrun;
}

bool fk_perf_add_description(pd_recording *recording, pd_record record)
{
    switch (record.type) {
    case PD_ATTRIBUTES:
        return add_piped_event(recording, record.body);
    case PD_EVENT_TYPE:
        return fk_perf_add_event_types(recording, record.body);
    case PD_EVENT_UPDATE:
        return update_event(recording, record.body);
    case PD_BUILD_ID:
        add_build_id(recording, record.misc, &record.body);
        return !record.body.has_overrun;
    case PD_FEATURE: {
        uint64_t number = fk_take_u64(&record.body);
        return fk_perf_add_feature(recording, number, record.body);
    }
    default:
        return true;
    }
}

fk_text fk_perf_event_name(pd_recording *recording, pd_event *event)
{
    enum { KNOWN = 10 };
    static const char *const names[][KNOWN] = {
        [HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses", "branches",
                      "branch-misses", "bus-cycles", "stalled-cycles-frontend",
                      "stalled-cycles-backend", "ref-cycles"},
        [SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                      "cpu-migrations", "minor-faults", "major-faults", "alignment-faults",
                      "emulation-faults", "dummy"},
    };
    if (event->name.length)
        return event->name;
    /* On a hybrid processor, the upper half says which kind of core. */
    uint32_t number = (uint32_t)event->config;
    fk_buffer name = {0};
    if (event->type <= SOFTWARE && number < KNOWN)
        fk_put_string(&name, names[event->type][number]);
    else
        fk_put_format(&name, "%s-0x%" PRIx64, event->type == TRACEPOINT ? "tracepoint" : "raw",
                      event->config);
    if (event->excludes_user != event->excludes_kernel)
        fk_put_string(&name, event->excludes_user ? ":k" : ":u");
    event->name = fk_arena_copy(&recording->texts, fk_buffer_text(&name));
    fk_buffer_free(&name);
    return event->name;
}

void fk_perf_recording_free(pd_recording *recording)
{
    free(recording->events.items);
    fk_map_free(&recording->event_numbers);
    fk_map_free(&recording->build_ids);
    fk_arena_free(&recording->texts);
}
