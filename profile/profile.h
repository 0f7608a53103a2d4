/* The one model that every reader fills and every writer reads.
 *
 * A profile is a call tree and a list of stacks: the nodes at which samples end. Each metric has a
 * column, with a count for each stack. Its size follows the distinct stacks, not the input, unless
 * it was asked to keep its samples. No frame's text holds a ';' or a newline. */
#pragma once

#include "profile/diagnostics.h"
#include "profile/locations.h"
#include "profile/sample_log.h"
#include "profile/tree.h"

/* The empty name, which the root has. */
#define FK_EMPTY_NAME 0

typedef struct fk_column {
    FK_ARRAY(fk_count) counts; /* by stack; those past the end are 0 */
    fk_count total;
} fk_column;

typedef struct fk_metric {
    fk_metric_info info;
    fk_column column;
    fk_sample_log samples; /* on request: those that have a time or a thread */
} fk_metric;

/* The kernel's figures for a command that flamekit record ran, in nanoseconds and bytes. All zeros
 * for any other profile, and for a sum. */
typedef struct fk_run_facts {
    int64_t clock_time, processor_time;
    int64_t peak_memory; /* of its largest process */
} fk_run_facts;

struct fk_profile {
    fk_names names;
    fk_locations locations; /* on request, and where frames are told apart by their files */
    fk_tree tree;
    FK_ARRAY(fk_node_id) ends; /* of the stacks */

    /* At least one. The first is the main one, which is written and drawn. */
    FK_ARRAY(fk_metric) metrics;
    /* In a differential, the main metric before the change. */
    fk_column before;
    fk_count unscaled_before_total; /* if the counts before were normalised; otherwise 0 */

    /* On request. */
    fk_threads threads;
    fk_names tags;     /* see profile/samples.h */
    fk_table counters; /* of fk_counter */
    fk_extent extent;

    fk_diagnostics diagnostics;
    char format[32]; /* the name of the first input's, or of the one that it was saved from */
    fk_run_facts facts;
    int64_t recorded_at; /* the latest input, in seconds since 1970; 0 if unknown */

    /* The format's stacks start with their thread, so --by-thread adds nothing. */
    bool has_thread_roots;
    /* --by-thread starts stacks with the process, and then the thread. So does a flame chart. */
    bool roots_at_processes;
    /* What fk_starts_with_threads gave when the locations were dropped. */
    bool starts_with_threads;
    /* Stacks stay in the order they came, and only neighbours merge, as a flame chart needs. */
    bool is_timeline;
    bool is_differential;
    bool is_change; /* its two columns are what shrank and what grew, as one input gave them */
};

static inline size_t fk_stack_count(const fk_profile *profile)
{
    return profile->ends.count;
}

static inline fk_count fk_column_at(const fk_column *column, size_t stack)
{
    return stack < column->counts.count ? column->counts.items[stack] : 0;
}

static inline fk_metric *fk_main_metric(const fk_profile *profile)
{
    return &profile->metrics.items[0];
}

static inline fk_count fk_total(const fk_profile *profile)
{
    return fk_main_metric(profile)->column.total;
}

static inline fk_count fk_stack_value(const fk_profile *profile, size_t stack)
{
    return fk_column_at(&fk_main_metric(profile)->column, stack);
}

static inline fk_count fk_stack_before(const fk_profile *profile, size_t stack)
{
    return fk_column_at(&profile->before, stack);
}

/* Returns false for a stack that only the other metrics have. With a single metric, a stack whose
 * count is 0 is shown, since it was in the input. */
static inline bool fk_stack_is_shown(const fk_profile *profile, size_t stack)
{
    return profile->metrics.count == 1 || fk_stack_value(profile, stack);
}

static inline bool fk_has_locations(const fk_profile *profile)
{
    return profile->locations.names.count > 0;
}

static inline size_t fk_frame_count(const fk_profile *profile)
{
    return fk_has_locations(profile) ? profile->locations.names.count
                                     : fk_names_count(&profile->names);
}

/* The number of its text, among the names. */
static inline fk_name fk_frame_name(const fk_profile *profile, fk_name frame)
{
    return fk_has_locations(profile) ? profile->locations.names.items[frame] : frame;
}

static inline fk_text fk_frame_text(const fk_profile *profile, fk_name frame)
{
    return fk_name_text(&profile->names, fk_frame_name(profile, frame));
}

static inline fk_location fk_frame_location(const fk_profile *profile, fk_name frame)
{
    return fk_locations_get(&profile->locations, &profile->names, frame);
}

static inline bool fk_is_label(const fk_profile *profile, fk_name frame)
{
    return fk_locations_kinds(&profile->locations, frame) & FK_LABEL;
}

/* The frame that has only the name with this number. */
static inline fk_name fk_plain_frame(fk_profile *profile, fk_name name)
{
    return fk_has_locations(profile) ? fk_locations_plain(&profile->locations, name) : name;
}

/* The frame with this text, and these facts or NULL. It is added if there is none. */
static inline fk_name fk_profile_frame(fk_profile *profile, fk_text text, const fk_location *facts)
{
    return facts ? fk_locations_add(&profile->locations, &profile->names, text, facts)
                 : fk_plain_frame(profile, fk_intern(&profile->names, text));
}

/* Makes `text` fit to be a frame's: a ';' becomes ':', and a line break a space. */
fk_text fk_fit_frame_text(fk_buffer *text);

static inline fk_text fk_node_text(const fk_profile *profile, fk_node_id node)
{
    return fk_frame_text(profile, fk_tree_node(&profile->tree, node)->name);
}

/* An input was cut short, or had more lines that could not be read than records that could. */
static inline bool fk_is_partial(const fk_profile *profile)
{
    return fk_has_fault(&profile->diagnostics, FK_CUT_SHORT);
}

/* Whether every stack starts with a thread. */
bool fk_starts_with_threads(const fk_profile *profile);

/* NULL if it has none of that name. */
fk_metric *fk_find_metric(const fk_profile *profile, const char *name);

/* The number of the metric that has the name in `info`. It is added if there is none. */
size_t fk_profile_metric(fk_profile *profile, const fk_metric_info *info);

/* The number of the stack that ends at `node`. It is added if there is none. */
uint32_t fk_profile_stack(fk_profile *profile, fk_node_id node);

/* Fails if the total would pass FK_COUNT_MAX, and then leaves the total just above that. */
bool fk_column_add(fk_column *column, uint32_t stack, fk_count count);

/* Adds the counts and samples of another metric of the same profile. Fails in the same way. */
bool fk_metric_add(fk_metric *sum, const fk_metric *part);

/* Whether it adds up over time, and its log has a time for all of its total. */
bool fk_metric_is_timed(const fk_metric *metric);

/* The cause to give when a total does not fit. */
#define FK_TOTAL_TOO_LARGE "the counts add up to more than 2^63 - 1"

/* For each node, the counts of all the stacks that pass through it. To be released with free(). */
fk_count *fk_subtree_totals(const fk_profile *profile, const fk_column *column);

/* Frees the metric numbered `number`, which is not the only one. Later ones move up. */
void fk_profile_drop_metric(fk_profile *profile, size_t number);

/* Moves the tree, the stacks and all counts out of `profile` into the result, from which the caller
 * rebuilds them. The result has no names of its own. Release it with fk_profile_free. */
fk_profile *fk_profile_take_stacks(fk_profile *profile);
