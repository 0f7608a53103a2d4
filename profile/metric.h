/* A metric is one thing that an input measures, such as cycles or leaked bytes. */
#pragma once

#include "core/log.h"
#include "core/unit.h"

/* The question that a metric answers. Metrics in one unit may still differ in this. */
typedef enum fk_meaning {
    FK_UNSTATED,
    FK_RUNNING,
    FK_WAITING,
    FK_RUNNING_OR_WAITING,
    FK_ALLOCATED,
    /* These are levels, which do not add up over time. */
    FK_HELD,
    FK_HELD_AT_PEAK,
    FK_LEAKED,
    FK_RESIDENT,
    FK_RESIDENT_AT_PEAK,
    FK_MEANING_COUNT
} fk_meaning;

/* "memory leaked" and so on, or "". Saved profiles hold these words, so they must not change. */
const char *fk_meaning_words(fk_meaning meaning);

/* What a reader states about a metric. All but the name may be zero or empty. */
typedef struct fk_metric_info {
    char name[128];   /* as --metric takes it */
    char measure[64]; /* what is counted: profiles that differ in this neither add nor compare */
    fk_meaning meaning;
    char event[64]; /* what set off each sample, if that is a perf event */

    /* Defaults for the flame graph options of the same names. */
    fk_unit unit;
    char countname[64];
    char title[64];
    const char *colors;

    /* For formats whose default is the best metric that has counts: this metric's rank, where 1 is
     * best. If files of one format have different defaults, all are read for the best of those. */
    unsigned rank;
    bool is_absent;  /* the file is one of several, and only lacks events of this metric */
    bool is_default; /* the first such metric is used without --metric, or else the first of all */
    bool is_asked_for; /* the format knows that --metric means this one, though the names differ */
    bool counts_samples; /* each sample counts 1, whatever it stands for */
    bool is_period;      /* each sample counts its period, whose unit --countname replaces */
    bool is_exact;       /* nothing was sampled, so the same work gives the same counts */
    bool is_span;        /* each sample is a stretch of time, as long as its value in `unit` */
    bool is_pooled;      /* its samples were added up, so their number is unknown */
    int64_t period;      /* if it counts samples: the nanoseconds between two, or 0 if unknown */
} fk_metric_info;

static inline bool fk_is_level(const fk_metric_info *info)
{
    return info->meaning >= FK_HELD;
}

static inline bool fk_is_resident(const fk_metric_info *info)
{
    return info->meaning >= FK_RESIDENT;
}

/* Copies `text` into one of the arrays above. If it is too long, it is cut and ends in a hash of
 * all of it, so that it stays unlike the others. */
#define FK_SET_FIELD(field, text) fk_set_field(field, sizeof(field), text)
void fk_set_field(char *field, size_t size, fk_text text);

/* What is to be done with two metrics. Each purpose has the requirements of the one before it, and
 * more. */
typedef enum fk_purpose {
    FK_TO_ADD,     /* the same measure and meaning, where both state them */
    FK_TO_COMPARE, /* a tracepoint only with itself */
    FK_TO_CHECK,   /* the same event and period, and never periods against samples */
} fk_purpose;

/* Fails if the two are not alike enough. The error speaks of `other` as "it". */
bool fk_check_alike(const fk_metric_info *info, const fk_metric_info *other, fk_purpose purpose,
                    fk_log *log);

/* The same, and on success `info` takes over what only `other` states. */
bool fk_metric_info_add(fk_metric_info *info, const fk_metric_info *other, fk_purpose purpose,
                        fk_log *log);
