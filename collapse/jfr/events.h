/* Which of Flight Recorder's events count towards which metric, and by how much. */
#pragma once

#include "collapse/jfr/chunk.h"
#include "collapse/jfr/metadata.h"
#include "collapse/jfr/values.h"

/* The default is the first that has events. */
typedef enum jfr_metric {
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
    JFR_METRIC_COUNT
} jfr_metric;

extern const fk_metric_info fk_jfr_metrics[JFR_METRIC_COUNT];

typedef struct jfr_kind {
    const char *name;
    jfr_metric metric;
    jfr_role weight;       /* JFR_UNUSED if each event counts 1 */
    const char *yields_to; /* an event that counts the same thing, and is preferred */
    bool lacks_tlab;       /* it is an allocation that jfrconv marks as made outside one */
} jfr_kind;

/* The kind of each of the chunk's types, or NULL for those that have no events or do not count. To
 * be released with free(). */
const jfr_kind **fk_jfr_kinds(const jfr_chunk *chunk);

/* The event's metric, which is mostly its kind's. */
jfr_metric fk_jfr_metric_of(const jfr_chunk *chunk, const jfr_kind *kind, const jfr_record *event);

/* In the metric's unit. It is over INT64_MAX only in a damaged file. */
uint64_t fk_jfr_weight_of(const jfr_chunk *chunk, const jfr_kind *kind, const jfr_record *event);

/* Nanoseconds since 1970, or FK_NO_TIME. */
int64_t fk_jfr_time_of(const jfr_chunk *chunk, const jfr_record *event);
