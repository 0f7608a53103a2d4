/* A differential, summed up by function. */
#pragma once

#include "profile/functions.h"

typedef struct fk_change {
    fk_count before, after;
} fk_change;

typedef struct fk_function_row {
    fk_text name; /* without its mark, so that inlined and compiled copies are one function */
    fk_change self;
    fk_change total; /* of the stacks that hold it, however many times */
    bool is_new, is_removed;
} fk_function_row;

typedef struct fk_summary {
    fk_change overall;
    fk_count recorded_before; /* differs from overall.before if that was normalised */
    fk_metric_info info;
    FK_ARRAY(fk_function_row) functions;
    fk_functions all; /* which holds the names */
} fk_summary;

/* With `normalize`, the counts before are scaled, exactly, so that the overall totals are equal. */
void fk_summarise(fk_summary *summary, const fk_profile *profile, bool normalize);
void fk_summary_free(fk_summary *summary);

typedef enum fk_ranking { FK_BY_SELF, FK_BY_TOTAL } fk_ranking;

/* Puts first the functions that changed most, either way. */
void fk_rank_functions(fk_summary *summary, fk_ranking ranking);

/* A count to show. Normalising leaves endless decimals, which this rounds. */
fk_count fk_round_for_report(const fk_summary *summary, fk_count count);

static inline fk_count fk_growth(fk_change change)
{
    return change.after - change.before;
}

static inline fk_change fk_function_change(const fk_function_row *function, fk_ranking ranking)
{
    return ranking == FK_BY_SELF ? function->self : function->total;
}
