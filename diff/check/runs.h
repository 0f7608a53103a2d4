/* The runs that a check compares, on one tree. */
#pragma once

#include "profile/profile.h"

enum { FK_BEFORE, FK_AFTER, FK_SIDES };

/* All zeros has none. */
typedef struct fk_runs {
    fk_profile *all;         /* with a metric for each run: those before, and then those after */
    size_t counts[FK_SIDES]; /* of runs */
    fk_metric_info info;     /* of what they all count */
    bool has_sampled;        /* one of them is not known to be exact */
    bool has_fractions;
    double
        sample_size; /* the most that one sample counts for, on average, in a run; 0 if unknown */
} fk_runs;

/* Adds the main metric of `run`, and frees it. All those before come first. It should have kept its
 * other metrics and its samples, which tell how many samples there were. Fails for a run that is
 * not whole, or not like the others; the error does not name it. */
bool fk_runs_add(fk_runs *runs, int side, fk_profile *run, fk_log *log);

/* After the last run: makes each function one frame, numbered as its name is. */
void fk_runs_finish(fk_runs *runs);

void fk_runs_free(fk_runs *runs);

static inline size_t fk_run_count(const fk_runs *runs)
{
    return runs->counts[FK_BEFORE] + runs->counts[FK_AFTER];
}

static inline int fk_side_of(const fk_runs *runs, size_t run)
{
    return run < runs->counts[FK_BEFORE] ? FK_BEFORE : FK_AFTER;
}

static inline const fk_column *fk_run_column(const fk_runs *runs, size_t run)
{
    return &runs->all->metrics.items[run].column;
}
