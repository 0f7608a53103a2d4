/* What a perf.data file says about itself: its events, and the machine that it was made on.
 * tools/perf/Documentation/perf.data-file-format.txt in Linux describes the format. */
#pragma once

#include "core/arena.h"
#include "core/io/cursor.h"
#include "core/map.h"

/* The types of record. From PD_FIRST_OF_PERFS on they are perf's own, and not the kernel's. */
enum {
    PD_MMAP = 1,
    PD_LOST = 2,
    PD_COMM = 3,
    PD_EXIT = 4,
    PD_THROTTLE = 5,
    PD_FORK = 7,
    PD_SAMPLE = 9,
    PD_MMAP2 = 10,
    PD_LOST_SAMPLES = 13,
    PD_SWITCH = 14,
    PD_SWITCH_CPU_WIDE = 15,
    PD_KSYMBOL = 17,
    PD_CALLCHAIN_DEFERRED = 22,
    PD_FIRST_OF_PERFS = 64,
    PD_ATTRIBUTES = 64,
    PD_EVENT_TYPE = 65,
    PD_TRACING_DATA = 66,
    PD_BUILD_ID = 67,
    PD_FINISHED_ROUND = 68,
    PD_AUXTRACE = 71,
    PD_EVENT_UPDATE = 78,
    PD_FEATURE = 80,
    PD_COMPRESSED = 81,
    PD_COMPRESSED2 = 83,
};

#define PD_KERNEL_LABEL "[kernel.kallsyms]"

enum { PD_RECORD_HEADER_SIZE = 8 };

typedef struct pd_record {
    uint32_t type;
    uint16_t misc;
    fk_cursor body;
    uint64_t position; /* in its file; for one that was compressed, that of the record around it */
} pd_record;

/* Where the processor was, by the lowest bits of `misc`. */
enum { PD_MODE_MASK = 7, PD_KERNEL_MODE = 1, PD_USER_MODE = 2 };

/* The fields that an event's samples have. */
enum {
    PD_IP = 1 << 0,
    PD_TID = 1 << 1,
    PD_TIME = 1 << 2,
    PD_ADDR = 1 << 3,
    PD_READ = 1 << 4,
    PD_CALLCHAIN = 1 << 5,
    PD_ID = 1 << 6,
    PD_CPU = 1 << 7,
    PD_PERIOD = 1 << 8,
    PD_STREAM_ID = 1 << 9,
    PD_RAW = 1 << 10,
    PD_BRANCH_STACK = 1 << 11,
    PD_REGS_USER = 1 << 12,
    PD_STACK_USER = 1 << 13,
    PD_IDENTIFIER = 1 << 16,
};

typedef struct pd_event {
    fk_text name; /* see fk_perf_event_name */
    uint32_t type;
    uint64_t config;
    uint64_t period; /* of a sample that does not give its own */
    uint64_t fields, read_format, branch_flags, user_registers;
    bool excludes_user, excludes_kernel, is_inherited;
    bool marks_all_records; /* other records end in some of a sample's fields */
    bool logs_switches, has_monotonic_clock;
} pd_event;

/* All zeros knows nothing yet. */
typedef struct pd_recording {
    bool is_big_endian;
    FK_ARRAY(pd_event) events;
    fk_map event_numbers; /* of size_t, by id: an event has one for each processor or thread */
    fk_map build_ids;     /* of fk_text, by path */
    fk_text host, release, architecture;
    fk_arena texts;
} pd_recording;

/* Adds an event, from a struct perf_event_attr and a list of its ids. False if it is too short. */
bool fk_perf_add_event(pd_recording *recording, fk_text attributes, fk_text ids);

/* Whether the feature of this number is one that matters here. */
bool fk_perf_wants_feature(uint64_t number);

/* Takes in what a feature says. False if it is damaged. */
bool fk_perf_add_feature(pd_recording *recording, uint64_t number, fk_cursor at);

/* The same for the names of events, as perf wrote them before there was such a feature. */
bool fk_perf_add_event_types(pd_recording *recording, fk_cursor at);

/* The same for one of perf's own records, which is how a pipe carries all of the above. */
bool fk_perf_add_description(pd_recording *recording, pd_record record);

/* As the recording has it, or else as perf would spell it. Valid until the recording is freed. */
fk_text fk_perf_event_name(pd_recording *recording, pd_event *event);

/* NULL if none has that id. Valid until an event is added. */
pd_event *fk_perf_event_by_id(const pd_recording *recording, uint64_t id);

bool fk_perf_is_tracepoint(const pd_event *event);

/* The event of perf record --off-cpu, which perf writes itself. */
static inline bool fk_perf_is_off_cpu(const pd_event *event)
{
    return fk_starts_with(event->name, "offcpu-time");
}

void fk_perf_recording_free(pd_recording *recording);

/* Takes a string that is padded with NULs to `size` bytes, or to the end for SIZE_MAX. */
static inline fk_text fk_take_padded(fk_cursor *at, size_t size)
{
    fk_text bytes = fk_take_bytes(at, size == SIZE_MAX ? at->rest.length : size);
    return fk_take_until(&bytes, '\0');
}
