#include "collapse/jfr/events.h"

#define SAMPLES(meaning) "samples", meaning, .colors = "java", .counts_samples = true
#define TIME(meaning) "nanoseconds", meaning, .unit = FK_NANOSECONDS, .colors = "java"
#define BYTES(meaning) "bytes", meaning, .unit = FK_BYTES, .colors = "mem"

const fk_metric_info fk_jfr_metrics[JFR_METRIC_COUNT] = {
    {"cpu", SAMPLES(FK_RUNNING)},
    {"cpu-time", TIME(FK_RUNNING)},
    {"wall", SAMPLES(FK_RUNNING_OR_WAITING)},
    {"alloc", BYTES(FK_ALLOCATED)},
    {"lock", TIME(FK_WAITING), .is_span = true},
    {"live", BYTES(FK_HELD)},
    {"malloc", BYTES(FK_ALLOCATED)},
    {"malloc-leaked", BYTES(FK_LEAKED)},
    {"native", SAMPLES(FK_WAITING)},
    {"old-objects", "allocations", FK_HELD, .countname = "objects", .colors = "mem",
     .counts_samples = true},
};

#define ALLOCATION_SAMPLE "jdk.ObjectAllocationSample"

static const jfr_kind kinds[] = {
    {"jdk.ExecutionSample", JFR_CPU},
    {"jdk.CPUTimeSample", JFR_CPU_TIME, JFR_PERIOD},
    {"profiler.WallClockSample", JFR_WALL, JFR_SAMPLES},
    {ALLOCATION_SAMPLE, JFR_ALLOC, JFR_WEIGHT, .lacks_tlab = true},
    {"jdk.ObjectAllocationInNewTLAB", JFR_ALLOC, JFR_TLAB_SIZE, ALLOCATION_SAMPLE},
    {"jdk.ObjectAllocationOutsideTLAB", JFR_ALLOC, JFR_SIZE, ALLOCATION_SAMPLE, true},
    {"jdk.JavaMonitorEnter", JFR_LOCK, JFR_DURATION},
    {"jdk.ThreadPark", JFR_LOCK, JFR_DURATION},
    {"profiler.LiveObject", JFR_LIVE, JFR_SIZE},
    {"profiler.Malloc", JFR_MALLOC, JFR_SIZE},
    {"profiler.Free", JFR_MALLOC_LEAKED},
    {"jdk.NativeMethodSample", JFR_NATIVE},
    {"jdk.OldObjectSample", JFR_OLD_OBJECTS},
};

const jfr_kind **fk_jfr_kinds(const jfr_chunk *chunk)
{
    const jfr_kind **by_type = fk_alloc_zeroed(chunk->types.count, sizeof *by_type);
    for (const jfr_kind *kind = kinds; kind < kinds + FK_COUNT_OF(kinds); kind++) {
        const jfr_type *type = fk_jfr_type_named(chunk, kind->name);
        const jfr_type *rival = kind->yields_to ? fk_jfr_type_named(chunk, kind->yields_to) : NULL;
        if (type && type->events && !(rival && rival->events))
            by_type[type - chunk->types.items] = kind;
    }
    return by_type;
}

static bool is_state(const jfr_chunk *chunk, jfr_value state, const char *name)
{
    fk_buffer *text = fk_cleared(&chunk->reader->scratch);
    fk_jfr_put_text(text, chunk, state);
    return fk_is(fk_buffer_text(text), name);
}

jfr_metric fk_jfr_metric_of(const jfr_chunk *chunk, const jfr_kind *kind, const jfr_record *event)
{
    /* async-profiler 3, and 4 with nobatch, write wall-clock samples as execution samples too.
     * Those of the processor have its state 0, which the JDK does not know. */
    jfr_value state = event->of[JFR_STATE];
    jfr_constant *known = kind->metric == JFR_CPU && state.number ? fk_jfr_constant(state) : NULL;
    if (known && known->kind != JFR_MEANS_STATE) {
        known->meaning = is_state(chunk, (jfr_value){state.field}, "STATE_DEFAULT");
        known->kind = JFR_MEANS_STATE;
    }
    return known && known->meaning ? JFR_WALL : kind->metric;
}

/* An fk_count only for its 128 bits. */
static fk_count nanoseconds_of(const jfr_chunk *chunk, fk_count ticks)
{
    return ticks * 1000000000 / chunk->ticks_per_second;
}

uint64_t fk_jfr_weight_of(const jfr_chunk *chunk, const jfr_kind *kind, const jfr_record *event)
{
    jfr_value weight = event->of[kind->weight];
    if (kind->weight == JFR_UNUSED)
        return 1;
    if (!weight.field)
        return UINT64_MAX;
    if (fk_jfr_metrics[kind->metric].unit != FK_NANOSECONDS)
        return weight.number;
    /* Two processors' clocks may disagree, which makes a short wait negative. */
    fk_count length = FK_MAX((int64_t)weight.number, 0);
    length = weight.field->nanoseconds ? length * weight.field->nanoseconds
                                       : nanoseconds_of(chunk, length);
    return (uint64_t)FK_MIN(length, (fk_count)UINT64_MAX);
}

int64_t fk_jfr_time_of(const jfr_chunk *chunk, const jfr_record *event)
{
    jfr_value start = event->of[JFR_START_TIME];
    fk_count time = chunk->start_nanoseconds +
                    nanoseconds_of(chunk, (fk_count)(int64_t)start.number - chunk->start_ticks);
    return start.field && fk_count_abs(time) < FK_MAX_TIME ? (int64_t)time : FK_NO_TIME;
}
