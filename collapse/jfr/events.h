/* Which of Flight Recorder's events count towards which metric, and by how much. */
#pragma once

#include "collapse/jfr/chunk.h"
#include "collapse/jfr/metadata.h"

/* A metric is a number: one of these, or a later one that the file's own metadata gave. */
enum {
    JFR_CPU,
    JFR_CPU_TIME,
    JFR_WALL,
    JFR_ALLOC,
    JFR_LOCK,
    JFR_LIVE,
    JFR_MALLOC,
    JFR_MALLOC_LEAKED,
    JFR_NATIVE,
    JFR_OLD_OBJECTS,
    JFR_PARK,
    JFR_KNOWN_METRICS
};

typedef struct jfr_metric {
    fk_metric_info info;
    bool is_asked_for, has_events;
    size_t number; /* the builder's, once it has events */
} jfr_metric;

/* A file's. All zeros has none yet. */
typedef struct jfr_metrics {
    FK_ARRAY(jfr_metric) list;
    uint32_t of_execution_samples; /* as the last settings have it */
} jfr_metrics;

typedef struct jfr_kind {
    const char *name; /* NULL for a type that does not count */
    uint32_t metric;
    jfr_role weight;       /* JFR_UNUSED if each event counts 1 */
    const char *yields_to; /* an event that counts the same thing, and is preferred */
    bool lacks_tlab;       /* it is an allocation that jfrconv marks as made outside one */
} jfr_kind;

#define JFR_ALLOCATION_SAMPLE "jdk.ObjectAllocationSample"

jfr_metrics fk_jfr_known_metrics(const fk_builder *builder);

/* The kind of each of the chunk's types. To be released with free(). */
jfr_kind *fk_jfr_kinds(const jfr_chunk *chunk, jfr_metrics *metrics);

/* The event's metric, which is mostly its kind's. */
uint32_t fk_jfr_metric_of(const jfr_chunk *chunk, const jfr_kind *kind, const jfr_record *event);

/* In the metric's unit. It is over INT64_MAX only in a damaged file. */
uint64_t fk_jfr_weight_of(const jfr_chunk *chunk, const jfr_kind *kind, const jfr_record *event);

/* Nanoseconds since 1970, or FK_NO_TIME. */
int64_t fk_jfr_time_of(const jfr_chunk *chunk, const jfr_record *event);
